import { inDigits, MONTHS, SIGN_WORDS } from '../../language/numbers';
import { STOP_WORDS } from '../../language/stop-words';
import { unitOf } from '../../language/units';

export interface Amount {
  kind: 'amount';
  /** The value, with its minus sign. */
  key: string;
  units: string[];
  /** A sign such as "<", also where words said it. */
  bound?: string;
  /** A reader may leave "over" out of "over 300" and mean the same. A sign is part of the number. */
  boundInWords: boolean;
  /** The value at the other end of its range. */
  rangeWith?: string;
}

export interface Word {
  kind: 'name' | 'title' | 'content' | 'function' | 'negation';
  /** The stem, in lower case. */
  key: string;
}

/** A word or a quantity of an answer, in the form in which two answers are compared. */
export type Term = (Amount | Word) & { negated: boolean };

interface Piece {
  /** As written, for a word. */
  text: string;
  /** What stands between it and the piece before. */
  gap: string;
  amount?: Amount;
}

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));
const NEGATIONS = setOf('no not never none neither nor nobody nothing nowhere without non');
const TITLES = setOf(`mr mrs ms miss dr doctor professor prof sir lady lord king queen prince
  princess president emperor pope general captain saint st senator`);
/** Function words that can be the whole difference between two answers. */
const CONTRASTS = setOf(`more less most least all some few many before after during above below
  inside outside over under up down always sometimes`);
const CLAUSE_WORDS = setOf('and but because so while although');
const DAYS = setOf('monday tuesday wednesday thursday friday saturday sunday');

const BOUNDS = new Map(
  Object.entries(SIGN_WORDS).flatMap(([sign, phrases]) =>
    phrases.map((phrase) => [phrase, sign] as const),
  ),
);
const AMOUNT = [
  String.raw`(?:\b(?<phrase>${[...BOUNDS.keys()].join('|')}) |(?<sign>[<>≤≥±√]) ?)?`,
  String.raw`(?<lead>[−\p{Sc}]{0,2})(?<value>\d+(?:[.:]\d+)*(?:e[+\-]\d+)?)`,
  String.raw`(?:(?:st|nd|rd|th)\b|(?<decade>(?<=\d{3}0)'?s\b))?`,
].join('');
/** With the signs that tell C++ from C#, and Na+ from Na-. */
const WORD = String.raw`\p{Unified_Ideograph}|\p{L}(?:(?!\p{Unified_Ideograph})[\p{L}\p{M}\d])*(?:'s\b|[+#]+|[\-−](?=$|[.,]))?`;
const PIECE = new RegExp(`${AMOUNT}|${WORD}`, 'giu');
const UNIT =
  /^[ -]?(?:per |an? |\/)?(?<shape>square |sq |cubic )?(?<name>[%°\p{Sc}]|\p{L}+)(?:\^(?<raised>−?\d)|(?<plain>[23])\b)?/u;
const ROMAN = /^(?=.)(xl|l?x{0,3})(ix|iv|v?i{0,3})$/i;

/** An answer's terms in order, without its articles. */
export function termsOf(answer: string): Term[] {
  const pieces = piecesOf(inDigits(inFull(answer)));
  let negated = false;
  return pieces.flatMap((piece, at): Term[] => {
    const term = piece.amount ?? romanNumeral(pieces, at) ?? wordOf(pieces, at);
    if (/[,;:.(]/.test(piece.gap) || CLAUSE_WORDS.has(piece.text)) negated = false;
    if (term?.kind === 'negation') negated = true;
    return term ? [{ ...term, negated }] : [];
  });
}

function inFull(answer: string): string {
  return answer
    .replaceAll('’', "'")
    .replace(/\b(?:cannot|can't)\b/gi, 'can not')
    .replace(/n't\b/gi, ' not')
    .replace(/\bnot only\b|\bno\. ?(?=\d)/gi, '')
    .replace(/\bper cent\b/gi, '%')
    .replace(/(?<=\d ?)mph\b/g, 'mi/h')
    .replace(/(?<!\p{L})\p{L}(?:\.\p{L})+(?!\p{L})\.?/gu, (dotted) => dotted.replaceAll('.', ''))
    .replace(/\b(AD|CE) (\d+)/g, '$2 $1')
    .replace(/(?<=\d):00\b/g, '')
    .replaceAll('<=', '≤')
    .replaceAll('>=', '≥');
}

function piecesOf(text: string): Piece[] {
  const pieces: Piece[] = [];
  let end = 0;
  for (const { 0: written, index, groups = {} } of text.matchAll(PIECE)) {
    if (index < end) continue;
    const gap = text.slice(end, index);
    end = index + written.length;
    if (groups.value === undefined) {
      pieces.push({ text: written, gap });
      continue;
    }
    const { units, length } = unitsAt(text.slice(end));
    end += length;
    pieces.push({ text: '', gap, amount: amountOf(groups, units) });
  }
  pieces.forEach((_, at) => joinRange(pieces, at));
  return pieces;
}

function amountOf(
  { phrase, sign, lead = '', value = '', decade }: Partial<Record<string, string>>,
  units: string[],
): Amount {
  const currency = lead.replaceAll('−', '');
  const bound = sign ?? BOUNDS.get(phrase?.toLowerCase() ?? '');
  // A time or a version is no decimal, and a long serial number would lose its last digits.
  const isDecimal = Number.isFinite(Number(value)) && !/^\d{16,}$/.test(value);
  const digits = isDecimal ? String(Number(value)) : value.replace(/\b0(?=\d)/g, '');
  return {
    kind: 'amount',
    key: `${lead.includes('−') ? '−' : ''}${digits}${decade ? 's' : ''}`,
    units: currency ? [unitOf(currency) ?? currency, ...units] : units,
    bound: bound === '~' ? undefined : bound,
    boundInWords: phrase !== undefined,
  };
}

/** The units with which a text starts: "km/h" has two, and "square metres" is "metre^2". */
function unitsAt(text: string): { units: string[]; length: number } {
  const match = UNIT.exec(text);
  const { shape, name = '', raised, plain }: Partial<Record<string, string>> = match?.groups ?? {};
  const unit = unitOf(name);
  if (!match || !unit) return { units: [], length: 0 };
  const power = raised ?? plain ?? (shape && (shape === 'cubic ' ? '3' : '2'));
  const { units, length } = unitsAt(text.slice(match[0].length));
  return { units: [power ? `${unit}^${power}` : unit, ...units], length: match[0].length + length };
}

/** Ties together the ends of "5–10 m", "5 to 10 m" or "between 5 and 10 m", which starts `at`. */
function joinRange(pieces: Piece[], at: number): void {
  const [from, next] = [pieces[at]?.amount, pieces[at + 1]];
  if (!from || !next) return;
  const between = next.text === 'and' && pieces[at - 1]?.text.toLowerCase() === 'between';
  const dashed = /^ ?[~\p{Pd}]+ ?$/u.test(next.gap) ? next : undefined;
  const to = (between || next.text === 'to' ? pieces[at + 2] : dashed)?.amount;
  if (!to) return;
  [from.rangeWith, to.rangeWith] = [to.key, from.key];
  if (from.units.length === 0) from.units = to.units;
}

function romanNumeral(pieces: Piece[], at: number): Amount | undefined {
  const { text, gap } = pieces[at]!;
  if (!ROMAN.test(text) || /^l$/i.test(text)) return undefined;
  // One letter is a numeral only after what it numbers: "World War I", but not "when I left".
  const before = pieces[at - 1]?.text.toLowerCase();
  const follows = before && gap === ' ' && !STOP_WORDS.has(before);
  if (text.length === 1 && pieces.length > 1 && !follows) return undefined;
  const digits = Array.from(text.toLowerCase(), (digit) => [1, 5, 10, 50]['ivxl'.indexOf(digit)]!);
  const value = digits.reduce(
    (sum, digit, place) => sum + (digit < (digits[place + 1] ?? 0) ? -digit : digit),
    0,
  );
  return amountOf({ value: String(value) }, []);
}

function wordOf(pieces: Piece[], at: number): Word | undefined {
  const { text } = pieces[at]!;
  const word = text.toLowerCase().replace(/'s$/, '').replace('−', '-');
  const month = MONTHS.find((name) =>
    [name, name.slice(0, 3)].includes(word.replace(/^sept$/, 'sep')),
  );
  const dated = [pieces[at - 1], pieces[at + 1]].some((piece) => piece?.amount);
  if (month && (dated || text !== word || word.length > 3)) return { kind: 'name', key: month };
  if (NEGATIONS.has(word)) return { kind: 'negation', key: 'not' };
  if (TITLES.has(word) && /^\p{Lu}/u.test(pieces[at + 1]?.text ?? '')) {
    return { kind: 'title', key: word };
  }
  const key = stemOf(word);
  if (DAYS.has(word) || isName(pieces, at)) return { kind: 'name', key };
  if (/^(?:an?|the)$/.test(word)) return undefined;
  return { kind: STOP_WORDS.has(word) && !CONTRASTS.has(word) ? 'function' : 'content', key };
}

/** A capital marks a name, unless all that it does is to start a sentence. */
function isName(pieces: Piece[], at: number): boolean {
  const { text, gap } = pieces[at]!;
  if (/.[\p{Lu}\d]/u.test(text)) return true;
  if (!/^\p{Lu}/u.test(text) || text === 'I') return false;
  const starts = at === 0 || /[.!?:] /.test(gap);
  if (text.length === 1) return !starts || text !== 'A' || pieces[at + 1]?.gap !== ' ';
  if (STOP_WORDS.has(text.toLowerCase())) return false;
  if (!starts || text.endsWith("'s")) return true;
  // It stands alone, or is the first word of "Brack Museum", "Tom and Ann" or "Apollo 11".
  const [next, third] = [pieces[at + 1], pieces[at + 2]];
  if (!next) return true;
  if (next.amount) return !third && next.amount.units.length === 0;
  return /^\p{Lu}/u.test(/^(?:and|of)$/.test(next.text) ? (third?.text ?? '') : next.text);
}

/** Light stemming: "carries", "carried" and "carrying" meet, as do "close" and "closed". */
function stemOf(word: string): string {
  return word
    .normalize('NFD')
    .replace(/(?<=\p{sc=Latin})\p{M}+/gu, '')
    .replace(/(?<=..[^siu])s$/, '')
    .replace(/(?<=[aeiouy].*[^e])ed$|(?<=[aeiouy].+)ing$|(?<=...)e$/, '')
    .replace(/(?<=..)y$/, 'i')
    .replace(/(?<=..)([bdglmnprt])\1$/, '$1');
}
