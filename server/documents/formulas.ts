// What is printed on several levels, on one line with the same value.
import { type Run, textOfRuns } from './runs';

/** What stands where an equation could not be read, so that its sentence shows the loss. */
export const UNREAD_EQUATION = '[equation]';

/** A number, a name or a bracket, with any root, power or index: "2.5", "√2", "x^2", "(a+b)". */
const TERM =
  /^[√∛∜]?(?:\d[\d.,]*|[∂Δd]?\p{L}\p{M}*|[∞…]|\([^()]*\))(?:[_^](?:[−-]?[\p{L}\d.]+|\([^()]*\))|[′!%])*$/u;

/** In brackets, unless it is one term already. */
export function asTerm(text: string): string {
  return TERM.test(text) ? text : `(${text})`;
}

export function fraction(top: string, bottom: string): string {
  const isWord = (text: string): boolean => /^\p{L}{4,}$/u.test(text);
  const isProduct = /^[−-]?[\p{L}\d.]+$/u.test(top);
  return `${isProduct ? top : asTerm(top)}/${isWord(bottom) ? bottom : asTerm(bottom)}`;
}

export function root(degree: string, base: string): string {
  const sign = ['√', '√', '√', '∛', '∜'][Number(degree)];
  if (sign) return sign + (/[_^]/.test(base) ? `(${base})` : asTerm(base));
  return `${asTerm(base)}^(${fraction('1', degree)})`;
}

/** A piece of a line. One that was printed on several levels has lost what kept it apart. */
export interface Part extends Run {
  shape?: 'fraction' | 'scripted';
}

export function textOfParts(all: Part[]): string {
  const parts = all.filter(({ text }) => text);
  return textOfRuns(
    parts.map((part, at) => ({
      text: setApart(part, parts[at - 1]?.text.slice(-4) ?? '', parts[at + 1]?.text ?? ''),
      position: part.position,
    })),
  );
}

/** A part's text where it stands: 2 and 1/2 are not 21/2, nor are 1/2 and x the inverse of 2x. */
function setApart({ text, shape }: Part, before: string, after: string): string {
  if (!shape) return text;
  if (shape === 'scripted') {
    const gap = /\d$/.test(before) && /^\d/.test(text) ? ' ' : '';
    return gap + text + (/^[\p{L}\p{N}]/u.test(after) ? ' ' : '');
  }
  const isMixed = /\d$/.test(before) && /^\d+\/\d+$/.test(text);
  if (isMixed) return ` ${text}${/^[\p{L}\p{N}]/u.test(after) ? ' ' : ''}`;
  const touches = /(?:[\p{L}\p{N})√]|[/÷] ?)$/u.test(before) || /^[\p{L}\p{N}(√]/u.test(after);
  return touches ? `(${text})` : text;
}
