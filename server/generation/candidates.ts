import type { Run, Sentence, Word } from './sentences';

export type AnswerKind = 'name' | 'number' | 'date' | 'phrase' | 'clause';

export interface Candidate extends Run {
  kind: AnswerKind;
}

const ENTITY_KINDS: Partial<Record<string, AnswerKind>> = {
  DATE: 'date',
  TIME: 'date',
  CARDINAL: 'number',
  DURATION: 'number',
  MONEY: 'number',
  PERCENT: 'number',
};

// A sentence is spelled with one letter a word (see `letterOf`), so that its grammar is a pattern.
const NAME = /P(?:P|-[Pn]|l+P|od?P|sP)*/g;
const NOUN_GROUP = '(?:[aPn#]|[aPn#v]-[aPn#v]|(?<=[Pn])s|(?<=d)v){0,6}[Pn](?!-)';
const PHRASE = new RegExp(`d?${NOUN_GROUP}`, 'g');
const OF_PHRASE = new RegExp(`d?${NOUN_GROUP}od?${NOUN_GROUP}`, 'g');
const LIST = new RegExp(`d?${NOUN_GROUP}(?:(?:,d?${NOUN_GROUP}){1,3},?)?&d?${NOUN_GROUP}`, 'g');
/** A reason, a purpose or a means, up to the next punctuation. */
const CLAUSE = /(?:b[^,.]|(?<=[nP])tv)[^,.]{2,13}(?=[,.]|$)/g;

const NAME_LINKS = new Set([
  'de',
  'du',
  'da',
  'del',
  'della',
  'van',
  'von',
  'der',
  'la',
  'al',
  'bin',
]);
const CLAUSE_OPENER = /^(because|due to|so that|in order to|unless|if|by \w+ing)\b/i;
const YEARS = /^(1\d|20)\d\d([–-]\d{2,4})?$/;
const RELATIVE_DATE = /^(today|tonight|tomorrow|yesterday|now)$/i;
const UNIT =
  /^(%|°?[CF]|°|[kcm]?m|[km]?g|mph|miles?|(kilo|centi)?met(er|re)s?|feet|ft|inches|tons|tonnes|acres|degrees)$/;

/** Every run of a sentence's words that could be an answer. Runs may overlap. */
export function candidatesIn({ words, entities }: Sentence): Candidate[] {
  const amounts = entities.flatMap((entity) => amountOf(entity, words) ?? []);
  const letters = words.map((_, index) => letterOf(words, index));
  for (const { kind, from, to } of amounts) {
    // The capitals of "March" and "°C" make no names.
    if (kind === 'date' || letters.slice(from, to).includes('P')) letters.fill('x', from, to);
  }

  const spelled = letters.join('');
  const matching = (pattern: RegExp, kind: AnswerKind): Candidate[] =>
    [...spelled.matchAll(pattern)].map(({ 0: run, index }) => {
      return { from: index, to: index + run.length, kind };
    });
  const isCommon = ({ from, to }: Run): boolean => /n[^P]*$/.test(spelled.slice(from, to));
  return [
    ...amounts,
    ...matching(NAME, 'name'),
    ...[...matching(PHRASE, 'phrase'), ...matching(OF_PHRASE, 'phrase')].filter(isCommon),
    ...matching(LIST, 'phrase'),
    ...matching(CLAUSE, 'clause'),
  ];
}

function amountOf(entity: Sentence['entities'][number], words: Word[]): Candidate | undefined {
  const kind = ENTITY_KINDS[entity.type];
  if (!kind || entity.to <= entity.from) return undefined;
  const run = widen(entity, words);
  const own = words.slice(run.from, run.to);
  const text = own.map((word) => word.text).join('');
  // A footnote's "[3]", "today" and "past years" are tagged as amounts, but are not facts.
  if (/[[_]$/.test(words[run.from - 1]?.text ?? '') || RELATIVE_DATE.test(text)) return undefined;
  if (kind === 'number' && !own.some(({ tag, text }) => tag === 'NUM' || /\d/.test(text))) {
    return undefined;
  }
  const isYear = YEARS.test(text) && !/^\p{Ll}+s$/u.test(nounAt(words, run.to));
  return { ...run, kind: isYear ? 'date' : kind };
}

function nounAt(words: Word[], index: number): string {
  return words[index]?.tag === 'NOUN' ? words[index].text : '';
}

/** An amount takes in what is written against it ("24–10", "B52") and its unit ("6.2 m"). */
function widen({ from, to }: Run, words: Word[]): Run {
  const joined = (left?: Word, right?: Word): boolean =>
    left !== undefined &&
    left.end === right?.start &&
    [left, right].every(({ text }) => /^[\p{L}\p{N}\p{Sc}–/-]/u.test(text));
  while (joined(words[from - 1], words[from])) from--;
  while (joined(words[to - 1], words[to])) to++;
  while (UNIT.test(words[to]?.text ?? '')) to++;
  return { from, to };
}

/**
 * P name, l link within a name, n noun, a adjective, # number, d article, v verb, s possessive,
 * o "of", t "to", b opener of a clause, & "and", - hyphen, `,` comma, `.` other break, x the rest.
 */
function letterOf(words: Word[], index: number): string {
  const { text, tag, start, end } = words[index]!;
  const lower = text.toLowerCase();
  const next = words[index + 1];
  if (CLAUSE_OPENER.test(`${text} ${next?.text ?? ''} ${words[index + 2]?.text ?? ''}`)) return 'b';
  if (text === '-' && words[index - 1]?.end === start && next?.start === end) return '-';
  if (/^['’]s$/.test(text) && tag === 'PART') return 's';
  if (text === ',') return ',';
  if (!/[\p{L}\p{N}%\p{Sc}]/u.test(text)) return '.';
  if (RELATIVE_DATE.test(text)) return 'x';
  if (NAME_LINKS.has(text)) return 'l';
  if (lower === 'of') return 'o';
  if (lower === 'to') return next?.text.endsWith('ing') ? 'x' : 't';
  if (lower === 'and' || lower === 'or') return '&';
  // "Elizabeth I", "Vitamin A".
  if (/^[IA]\.?$/.test(text) && index > 0 && isName(words, index - 1)) return 'P';
  if (['the', 'a', 'an'].includes(lower)) return 'd';
  if (isName(words, index)) return 'P';
  if (tag === 'NOUN' || tag === 'PROPN') return 'n';
  return tag === 'ADJ' ? 'a' : tag === 'NUM' ? '#' : tag === 'VERB' ? 'v' : 'x';
}

/** Inside a sentence a capital is surer than the tagger, which takes "New" in "New York" for a noun. */
function isName(words: Word[], index: number): boolean {
  const { text, tag } = words[index]!;
  if (!/^\p{Lu}/u.test(text)) return false;
  if (!['PROPN', 'NOUN', 'ADJ', 'VERB', 'X'].includes(tag)) return false;
  if (index > 0) return true;
  const next = words[1];
  if (next && /^\p{Lu}/u.test(next.text)) return tag !== 'VERB';
  return tag === 'PROPN';
}
