// Word's equations (OMML) on one line.
import { asTerm, fraction, type Part, root, textOfParts } from '../formulas';
import { shownIn, withPlainLetters } from '../symbols';
import { formatOf, isUnread } from './styles';
import { childOf, isOn, type Tree, valueOf } from './xml';

/** The parts of an equation, or of any structure in it. */
export function partsOf(node: Tree): Part[] {
  const properties = childOf(node, `${node.name}Pr`);
  const control = childOf(properties, 'ctrlPr');
  const inside = (name: string): string => lineOf(childOf(node, name));
  const all = (name: string, parent = node): Tree[] =>
    parent.children.filter((child) => child.name === name);
  const plain = (text: string): Part[] => [{ text }];
  const scripted = (text: string): Part[] => [{ text, shape: 'scripted' }];
  const scripts = (): string => script('_', inside('sub')) + script('^', inside('sup'));

  // A structure that is struck or deleted leaves no bar or bracket behind.
  if (childOf(control, 'del') ?? isUnread(formatOf(childOf(control, 'rPr'))))
    return node.children.flatMap(partsOf);

  switch (node.name) {
    case 'del':
    case 'moveFrom':
      return [];
    case 'r':
      return all('rPr').some((run) => isUnread(formatOf(run))) ? [] : contentOf(node);
    case 'f':
      return valueOf(properties, 'type') === 'noBar'
        ? plain(`${inside('num')} over ${inside('den')}`)
        : [{ text: fraction(inside('num'), inside('den')), shape: 'fraction' }];
    case 'rad':
      return scripted(root(isOn(properties, 'degHide') ? '' : inside('deg'), inside('e')));
    case 'sSup':
    case 'sSub':
    case 'sSubSup':
      return scripted(baseOf(childOf(node, 'e')) + scripts());
    case 'sPre':
      return scripted(`${scripts()} ${inside('e')}`);
    case 'limLow':
    case 'limUpp':
      return scripted(inside('e') + script(node.name === 'limLow' ? '_' : '^', inside('lim')));
    case 'nary':
      return plain(`${valueOf(properties, 'chr') ?? '∫'}${scripts()} ${inside('e')}`);
    case 'func': {
      const argument = inside('e');
      return scripted(`${inside('fName')}${argument.startsWith('(') ? '' : ' '}${argument}`);
    }
    case 'd': {
      const terms = all('e').map(lineOf);
      const between = terms.join(valueOf(properties, 'sepChr') ?? '|');
      const [open, close] = [valueOf(properties, 'begChr'), valueOf(properties, 'endChr')];
      return plain((open ?? '(') + between + (close ?? ')'));
    }
    case 'acc':
      return plain(asTerm(inside('e')) + (valueOf(properties, 'chr') ?? '\u0302'));
    case 'bar': {
      const mark = valueOf(properties, 'pos') === 'top' ? '\u0305' : '\u0332';
      return plain(inside('e').replace(/\S/gu, `$&${mark}`));
    }
    case 'm': {
      const rows = all('mr').map((row) => all('e', row).map(lineOf).join(', '));
      return plain(rows.join('; '));
    }
    case 'eqArr':
      // Its "&" only lines the equations up.
      return plain(all('e').map(lineOf).join('; ').replaceAll('&', ''));
    case 'oMathPara':
      return plain(all('oMath').map(lineOf).join('; '));
    case 'phant':
      return isOn(properties, 'show') === false ? [] : plain(inside('e'));
    default:
      return node.children.flatMap(partsOf);
  }
}

function contentOf(run: Tree): Part[] {
  return run.children.flatMap((child) => {
    if (child.name === 'sym') return { text: symbolOf(child) };
    if (child.name !== 't') return partsOf(child);
    // These are operators that are not printed, such as the "times" of 2x.
    return { text: withPlainLetters(child.text).replace(/[\u200b\u2061-\u2064]/g, '') };
  });
}

export function symbolOf({ attribute }: Pick<Tree, 'attribute'>): string {
  const sign = String.fromCharCode(parseInt(attribute('char') ?? '20', 16));
  return shownIn(attribute('font') ?? '', sign);
}

function lineOf(node: Tree | undefined): string {
  return textOfParts(node ? partsOf(node) : []).trim();
}

/** A power of a fraction or of a root covers all of it. */
function baseOf(node: Tree | undefined): string {
  const parts = node ? partsOf(node) : [];
  const text = textOfParts(parts).trim();
  return parts.at(-1)?.shape ? `(${text})` : text;
}

function script(mark: '^' | '_', text: string): string {
  if (mark === '^' && /^[∘°]$/.test(text)) return '°';
  if (/^[′″‴'*]*$/.test(text)) return text;
  const isWhole = /^(?:[+−-]?(?:[\d.]*|\p{L}+|∞)|\d+[+−-])$/u.test(text);
  return mark + (isWhole && (mark === '_' || !/\p{L}{2}/u.test(text)) ? text : asTerm(text));
}
