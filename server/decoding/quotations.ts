import type { Range, Tokenizer } from '../encoding/tokenizer';
import { STOP_WORDS } from '../language/stop-words';
import { type Atom, atomsOf, type Fidelity, signedIn } from './signs';

/** A place where a text quotes a quantity or a piece of code otherwise than the passage has it. */
export interface Quotation extends Range {
  /** The passage's own characters. None, where it cannot be told what the model meant. */
  meant?: string;
}

/** Atoms `first` to `last` of a text. */
interface Place {
  text: string;
  atoms: Atom[];
  first: number;
  last: number;
}

/** A place in the passage that a wording may come from. */
interface Source extends Place {
  fidelity: Fidelity;
}

/** As in "no more than 10 m". */
const MOST_ATOMS = 6;
const CLAUSE_WORD = /^(?:and|or|but|while|whereas)$/;
/** A noun straight after one of these has no article, as in "What does name stand for?". */
const BEFORE_A_MENTION = /^(?:does|did|is|was|of|for|with)$/;

export function quotationsIn(text: string, passage: string, tokenizer: Tokenizer): Quotation[] {
  const sources = sourcesByWording(passage, tokenizer);
  if (sources.size === 0) return [];
  const atoms = atomsOf(text);
  const words = new Set(atoms.map((atom) => atom.text.toLowerCase()));
  const sourcesOf = (place: Place): Source[] => sources.get(keyOf(textOf(place))) ?? [];
  /** How many of the text's words lead up to the place's likeliest source. */
  const supportOf = (place: Place): number =>
    Math.max(
      ...sourcesOf(place).map(
        (source) =>
          clauseOf({ ...source, atoms: source.atoms.slice(0, source.last + 1) }).filter((word) =>
            words.has(word),
          ).length,
      ),
    );
  const quotations: Quotation[] = [];
  for (let first = 0; first < atoms.length; first++) {
    // Of two that are as well supported, the longer is meant.
    const [place] = placesFrom(text, atoms, first)
      .filter((one) => sourcesOf(one).length > 0)
      .sort((a, b) => supportOf(b) - supportOf(a) || b.last - a.last);
    if (!place) continue;
    const quotation = quotationAt(place, sourcesOf(place));
    if (quotation) quotations.push(quotation);
    first = place.last;
  }
  return quotations;
}

function sourcesByWording(passage: string, tokenizer: Tokenizer): Map<string, Source[]> {
  const atoms = atomsOf(passage);
  const sources = new Map<string, Source[]>();
  // The first fidelity that a wording is given at a place stands.
  const add = (key: string, source: Source): void => {
    const known = sources.get(key) ?? [];
    if (!known.some(({ first }) => first === source.first)) sources.set(key, [...known, source]);
  };
  for (const { first, last, wordings } of signedIn(passage, atoms, tokenizer)) {
    const place = { text: passage, atoms, first, last };
    add(keyOf(textOf(place)), { ...place, fidelity: 'faithful' });
    for (const [wording, fidelity] of wordings) add(keyOf(wording), { ...place, fidelity });
  }
  if (sources.size === 0) return sources;
  // The passage may also have a wording as it stands: 18 beside −18.
  for (const place of atoms.flatMap((_, first) => placesFrom(passage, atoms, first))) {
    const key = keyOf(textOf(place));
    for (const bare of [key, key.replace(/^\p{Sc}/u, '')]) {
      if (sources.has(bare)) add(bare, { ...place, fidelity: 'faithful' });
    }
  }
  return sources;
}

function placesFrom(text: string, atoms: Atom[], first: number): Place[] {
  return atoms
    .slice(first, first + MOST_ATOMS)
    .map((_, more) => ({ text, atoms, first, last: first + more }));
}

function rangeOf({ atoms, first, last }: Place): Range {
  return { start: atoms[first]!.start, end: atoms[last]!.end };
}

function textOf(place: Place): string {
  const { start, end } = rangeOf(place);
  return place.text.slice(start, end);
}

/** A space counts only between digits. */
function keyOf(wording: string): string {
  return wording
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/(?<!\d) | (?!\d)/g, '');
}

function quotationAt(place: Place, all: Source[]): Quotation | undefined {
  const possible = all.filter((source) => source.fidelity !== 'common' || isMention(place, source));
  const sources = likeliest(place, possible);
  const kinds = new Set(sources.map(({ fidelity }) => fidelity));
  // Where the model could see the sign, or wrote a common word, it is taken at its word.
  if (sources.length === 0 || (kinds.has('faithful') && !kinds.has('damaged'))) return undefined;
  const [meant, ...rivals] = new Set(sources.map(textOf));
  if (rivals.length === 0 && !kinds.has('wrong')) return { ...rangeOf(place), meant };
  return kinds.has('damaged') || kinds.has('wrong') ? rangeOf(place) : undefined;
}

function wordAt({ atoms }: Place, at: number): string {
  return atoms[at]?.text.toLowerCase() ?? '';
}

/** Whether the two go on with the same unit or noun, or lie between the same two words. */
function isAligned(place: Place, source: Source): boolean {
  const [before, after] = [wordAt(place, place.first - 1), wordAt(place, place.last + 1)];
  if (after === '' || after !== wordAt(source, source.last + 1)) return false;
  return !STOP_WORDS.has(after) || (before !== '' && before === wordAt(source, source.first - 1));
}

/** Whether a common word stands for the passage's code, and not for itself. */
function isMention(place: Place, source: Source): boolean {
  const before = wordAt(place, place.first - 1);
  if (place.atoms.length === 1 || isAligned(place, source)) return true;
  if (STOP_WORDS.has(textOf(place).toLowerCase()) || before === '') return false;
  return (
    BEFORE_A_MENTION.test(before) ||
    (!STOP_WORDS.has(before) && before === wordAt(source, source.first - 1))
  );
}

/** The sources that the neighbouring words do not rule out. */
function likeliest(place: Place, sources: Source[]): Source[] {
  const aligned = sources.filter((source) => isAligned(place, source));
  let left = aligned.length > 0 ? aligned : sources;
  for (const words of [clauseOf(place), place.atoms.map((_, at) => wordAt(place, at))]) {
    const clues = left.map(
      (source) => new Set(clauseOf(source).filter((word) => words.includes(word))),
    );
    // A source is ruled out by one that has all of its clues, and more.
    left = left.filter((_, at) => {
      const own = [...clues[at]!];
      return !clues.some((more) => more.size > own.length && own.every((word) => more.has(word)));
    });
  }
  return left;
}

/** The content words around a place, up to the ends of its clause. */
function clauseOf(place: Place): string[] {
  const { text, atoms, first, last } = place;
  const opens = (at: number): boolean =>
    CLAUSE_WORD.test(wordAt(place, at)) ||
    /[.,;!?]\S*\s/.test(text.slice(atoms[at - 1]!.end, atoms[at]!.start));
  let [from, to] = [first, last + 1];
  while (from > 0 && !opens(from)) from--;
  while (to < atoms.length && !opens(to)) to++;
  return [...atoms.slice(from, first), ...atoms.slice(last + 1, to)]
    .map((atom) => atom.text.toLowerCase())
    .filter((word) => !STOP_WORDS.has(word));
}
