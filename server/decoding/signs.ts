import type { Range, Tokenizer } from '../encoding/tokenizer';
import { MINUS } from '../language/minus';
import { SIGN_WORDS } from '../language/numbers';
import { STOP_WORDS } from '../language/stop-words';
import { spellingsOf } from '../language/units';

/** A quantity or a word, with the signs that belong to it. */
export interface Atom extends Range {
  text: string;
}

/**
 * How a wording stands to what the passage has:
 * - `faithful` says the same, as "under 5" does for "<5";
 * - `damaged` is what the tokenizer leaves, as "106" of "10⁶";
 * - `common` is damaged too, but a word in its own right, as "name" of "{name}";
 * - `wrong` is the model's own doing, as "18" for "-18", so that what it meant is not known.
 */
export type Fidelity = 'faithful' | 'damaged' | 'common' | 'wrong';

/** Atoms `first` to `last` of a passage, whose signs a model may lose, and how it may write them. */
export interface Signed {
  first: number;
  last: number;
  wordings: Wording[];
}

type Wording = [text: string, fidelity: Fidelity];

const NUMERAL = String.raw`(?:(?<![\p{L}\p{N}.])\.)?[\p{Nd}¼-¾⅐-⅞](?:[\p{Nd}¼-¾⅐-⅞⁰¹²³⁴-⁹⁻]|[.,:/⁄]\p{Nd})*`;
const QUANTITY = [
  String.raw`(?:(?<![\-=])[<>≤≥≠~∼≈±√]=? ?)?(?:${MINUS})?\p{Sc}?(?:${MINUS})?${NUMERAL}`,
  String.raw`(?:(?: ?[±×÷·−] ?|[~∼‐‑]|\^[\-−]?| (?=[¼-¾⅐-⅞]|\d/\d))${NUMERAL})*[‰¢]?`,
].join('');
const WORD = [
  String.raw`(?:[{\\]+(?=\d)|(?:[<{\\]+|\p{sc=Greek}-|(?<!\S)-)?(?=\p{L}))`,
  String.raw`(?:\^[\-−]|[\p{L}\p{M}\p{N}_<>{}\\^~≤≥≈±×⁺⁻+]|(?<=\d)\.\d)+`,
  String.raw`(?:-(?:\p{sc=Greek}|(?![\p{L}\p{N}])))?`,
].join('');
const ATOM = new RegExp(`${QUANTITY}|${WORD}`, 'gu');
const IS_QUANTITY = new RegExp(`^${QUANTITY}$`, 'u');
const GREEK_UNIT = /^\p{L}?[\p{sc=Greek}µÅ][\p{L}²³]{0,3}$/u;
const LEADING_SIGN = /^([<>≤≥~∼≈\-‐‑‒–−]=?) ?(.+)/;
const SIGN_KINDS: Record<string, string> = { '<=': '≤', '>=': '≥', '∼': '~', '≈': '~' };

export function atomsOf(text: string): Atom[] {
  return [...text.matchAll(ATOM)].map(({ 0: atom, index }) => ({
    text: atom,
    start: index,
    end: index + atom.length,
  }));
}

export function signedIn(passage: string, atoms: Atom[], tokenizer: Tokenizer): Signed[] {
  return atoms
    .flatMap(({ text, start, end }, at): Signed[] => {
      if (/^[\p{L}\p{M}]+$/u.test(text)) return [];
      if (!IS_QUANTITY.test(text)) {
        return [{ first: at, last: at, wordings: wordingsOfCode(text, tokenizer) }];
      }
      const next = atoms[at + 1];
      const pieces = next ? piecesBefore(text, next.text, tokenizer) : [];
      const number = { first: at, last: at, wordings: [...wordingsOf(text, tokenizer), ...pieces] };
      if (!next || !GREEK_UNIT.test(next.text) || passage.slice(end, next.start).trim()) {
        return [number];
      }
      const wordings = [
        ...wordingsOf(passage.slice(start, next.end), tokenizer),
        ...unitWordings(text, next.text, tokenizer),
      ];
      return [number, { first: at, last: at + 1, wordings }];
    })
    .filter(({ wordings }) => wordings.length > 0);
}

function as(fidelity: Fidelity, texts: readonly string[]): Wording[] {
  return texts.map((text) => [text, fidelity]);
}

/** What the model sees of a text, cut at each sign that it does not: "1½" is "11" and "2". */
function seenParts(text: string, tokenizer: Tokenizer): string[] {
  const normal = text.normalize('NFKC').replace(/\s/g, ' ');
  return tokenizer
    .unknown(normal)
    .reduce((parts, sign) => parts.flatMap((part) => part.split(sign)), [normal])
    .filter((part) => part.trim() !== '');
}

function isSeenWhole(text: string, tokenizer: Tokenizer): boolean {
  return seenParts(text, tokenizer).join('') === text.replace(/\s/g, ' ');
}

/** A model may close the gap that an unknown token leaves, or fill it with a sign that it knows. */
function damagedForms(quantity: string, tokenizer: Tokenizer): Wording[] {
  if (isSeenWhole(quantity, tokenizer)) return [];
  const parts = seenParts(quantity, tokenizer);
  const filled = (fillers: string[]): string[] => fillers.map((filler) => parts.join(filler));
  return [
    ...as('damaged', filled(['', ' ', '-', '–', '/', 'x'])),
    ...as('wrong', filled(['.', ','])),
  ];
}

function wordingsOf(quantity: string, tokenizer: Tokenizer): Wording[] {
  const own = damagedForms(quantity, tokenizer);
  const [, written, rest] = LEADING_SIGN.exec(quantity) ?? [];
  if (written === undefined || rest === undefined) return own;

  const sign = /[-‐‑‒–]/.test(written) ? '−' : (SIGN_KINDS[written] ?? written);
  const whole = isSeenWhole(rest, tokenizer);
  const body = seenParts(rest, tokenizer).join('');
  const worded = (signs: string[]): string[] =>
    signs.flatMap((one) => SIGN_WORDS[one] ?? []).map((words) => `${words} ${body}`);
  const opposite = /[<≤]/.test(sign) ? ['>', '≥', '~'] : /[>≥]/.test(sign) ? ['<', '≤', '~'] : [];
  // "Over 5" is near enough to "≥5" to be mended, and "under 5" is not.
  const near = { '≤': ['<'], '≥': ['>'], '<': ['≤'], '>': ['≥'] }[sign] ?? [];
  return [
    ...own,
    ...as(whole ? 'faithful' : 'damaged', worded([sign])),
    ...as('damaged', sign === '−' ? [`-${body}`, `–${body}`] : worded(near)),
    ...as('wrong', [
      ...worded(opposite),
      body,
      body.replace(/\p{Sc}/u, ''),
      `-${body}`,
      `>${body}`,
    ]),
  ];
}

/** A power or a fraction that is cut short: "10 litres" for "10^6 litres", or "12 cups" for "1½ cups". */
function piecesBefore(quantity: string, word: string, tokenizer: Tokenizer): Wording[] {
  if (!/[\^\p{No}]/u.test(quantity) || STOP_WORDS.has(word)) return [];
  const parts = seenParts(quantity, tokenizer);
  const pieces = [...(parts.length > 1 ? parts : []), ...(quantity.match(/[\d.,]+/g) ?? [])];
  if (/\d[¼-¾⅐-⅞]$/.test(quantity)) pieces.push(quantity.normalize('NFKC').replace(/\d⁄/, ''));
  return pieces.map((piece) => [`${piece} ${word}`, 'wrong']);
}

/** "10 μm" is "10 micrometres", and never "10 metres". */
function unitWordings(number: string, unit: string, tokenizer: Tokenizer): Wording[] {
  const seen = seenParts(number, tokenizer).join('');
  const named = (symbol: string): string[] => spellingsOf(symbol).map((name) => `${seen} ${name}`);
  return [
    ...as(seen === number ? 'faithful' : 'damaged', named(unit.normalize('NFKC'))),
    ...as('wrong', named(seenParts(unit, tokenizer).join(''))),
  ];
}

function wordingsOfCode(word: string, tokenizer: Tokenizer): Wording[] {
  if (isSeenWhole(word, tokenizer)) return [];
  const parts = seenParts(word, tokenizer);
  return [parts.join(''), parts.join('').replaceAll('>', '')].map((form) => {
    const plain = /^\p{L}+$/u.test(form) && (parts.length === 1 || form.length < 4);
    return [form, plain ? 'common' : 'damaged'];
  });
}
