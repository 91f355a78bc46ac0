import { asTerm, fraction, root, textOfParts } from '../../formulas';

/** An element of MathML as one line, from the lines of its children: "(a+b)/2", "x^2", "√2". */
export function formulaOf(name: string, parts: string[]): string {
  const [first = '', second = '', third = ''] = parts;
  switch (name) {
    case 'annotation':
    case 'annotation-xml':
    case 'mphantom':
      return '';
    case 'mspace':
      return ' ';
    case 'mfrac':
      return fraction(first.trim(), second.trim());
    case 'msqrt':
      return root('', parts.join(''));
    case 'mroot':
      return root(second, first);
    case 'msup':
      return first + raised(second);
    case 'msub':
      return first + lowered(first, second);
    case 'msubsup':
    case 'munderover':
      return first + lowered(first, second) + raised(third);
    case 'munder':
    case 'mover':
      return /[\p{L}\p{N}]/u.test(second) ? `${first} (${second.trim()}) ` : first;
    case 'mfenced':
      return `(${parts.join(', ')})`;
    case 'mtable':
      return parts.filter((row) => row.trim()).join('; ');
    case 'mtr':
      return parts.join(' ');
    default:
      return textOfParts(
        parts.map((text) => ({
          text,
          shape: /^[^/]+\/[^/]+$/.test(text)
            ? 'fraction'
            : text.includes('^')
              ? 'scripted'
              : undefined,
        })),
      );
  }
}

function raised(text: string): string {
  if (/^[+−–°′″∘-]*$/.test(text)) return text.replace('∘', '°');
  return `^${/^(?:[−–-]?\d+|\d+[+−–-])$/.test(text) ? text : asTerm(text)}`;
}

function lowered(base: string, text: string): string {
  return /^\d*$/.test(text) && !/\d$/.test(base)
    ? text
    : `_${/^\p{L}+$/u.test(text) ? text : asTerm(text)}`;
}
