import { fraction, type Part, root, textOfParts } from '../../formulas';
import type { Macros } from './macros';
import { printed } from './symbols';
import { Cursor, type Node, parsed } from './syntax';

/** These change only how their argument looks. */
const STYLE =
  /^(?:text(?:rm|it|bf|sf|tt|normal)?|math(?:rm|it|bf|sf|tt|rel|op)|mbox|bm|boldsymbol|operatorname|ensuremath)$/;
const SILENT =
  /^(?:left|right|[bB]igg?[lr]?|displaystyle|textstyle|rm|it|bf|nonumber|notag|xspace)$/;
const FUNCTION = /^(?:sin|cos|tan|log|ln|exp|min|max|det)$/;

/** A formula in plain signs, as "3 × 10^8". Where one of its commands has none, it stays as typed. */
export function formulaText(source: string, macros: Macros): string {
  const typed = source.replace(/\\label\{[^{}]*\}|(?<!\\)%.*/g, '').trim();
  return (
    plainMath(parsed(typed.replaceAll('$', '\\$').replaceAll('\\\\$', '\\$')), macros) ??
    `$${typed}$`
  );
}

export function plainMath(formula: Node[], macros: Macros): string | undefined {
  const unknown: string[] = [];
  const read = (nodes: Node[]): string => {
    const cursor = new Cursor(nodes);
    const parts: Part[] = [];
    for (let node; (node = cursor.next());) parts.push(partOf(node, cursor));
    return textOfParts(parts);
  };
  const partOf = (node: Node, cursor: Cursor): Part => {
    const { kind, text, children } = node;
    const argument = (): string => read(cursor.argument()).trim();
    if (children) return { text: read(children) };
    if (kind === 'sign' && /[\^_]/.test(text)) return scripted(text, argument());
    if (kind !== 'command')
      return { text: kind === 'sign' ? text.replace('&', '').replace('~', ' ') : text };
    let expanded = '';
    if (macros.expand(node, cursor, (nodes) => (expanded = read(nodes)))) return { text: expanded };
    if (/^[dt]?frac$/.test(text))
      return { text: fraction(argument(), argument()), shape: 'fraction' };
    if (text === 'sqrt')
      return { text: root(read(cursor.option() ?? []), argument()), shape: 'scripted' };
    if (STYLE.test(text)) return { text: read(cursor.argument()) };
    if (FUNCTION.test(text)) return { text, shape: 'scripted' };
    const sign = SILENT.test(text) ? '' : text === '\\' ? '; ' : printed(text, cursor);
    if (sign === undefined) unknown.push(text);
    return { text: sign ?? '' };
  };
  const text = read(formula);
  return unknown.length === 0 ? text.trim().replace(/^([~±]) /, '$1') : undefined;
}

function scripted(sign: string, script: string): Part {
  if (/^[∘′]$/.test(script)) return { text: script.replace('∘', '°') };
  const isSimple = /^(?:[−+-]?[\d.]*[+-]?|\p{L}+)$/u.test(script);
  return { text: sign + (isSimple ? script : `(${script})`), shape: 'scripted' };
}
