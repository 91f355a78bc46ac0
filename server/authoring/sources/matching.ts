// Finds a passage by its text. Saved offsets would not survive an edit above it.
import { findAnswer } from '../../language/span';
import { STOP_WORDS } from '../../language/stop-words';
import type { Review } from '../../project/reviews/state';
import type { Spot } from './spots';

/** A paragraph with this share of a passage's words, and the other way round, is its new form. */
const LEAST_LIKENESS = 0.5;
/** The new form is looked for in this many paragraphs, those nearest to where the passage was. */
const MOST_COMPARED = 500;

/** A passage to look for: as the author has it, then as it was taken if that differs. */
export interface Sought {
  texts: string[];
  line?: number;
  /** These tell a dataset's row from others on the same passage. */
  rowId?: string;
  answer?: string;
}

export function soughtOf({ record, suggestion, rowId }: Review): Sought {
  return {
    texts: [record.passage, suggestion?.passage].filter((text) => text !== undefined),
    line: record.source?.line,
    rowId,
    answer: (suggestion ?? record).answer,
  };
}

const indexes = new WeakMap<Spot[], Map<string, Spot[]>>();

/** The spot whose whole text the passage is. */
export function twinAmong(spots: Spot[], sought: Sought): Spot | undefined {
  if (!indexes.has(spots)) {
    const byText = new Map<string, Spot[]>();
    for (const spot of spots) if (!byText.get(spot.text)?.push(spot)) byText.set(spot.text, [spot]);
    indexes.set(spots, byText);
  }
  const twins = sought.texts.map((text) => indexes.get(spots)!.get(text)).find(Boolean);
  return twins && nearestFirst(twins, sought)[0];
}

/** A passage may be just the selected part of its paragraph. */
export function holderAmong(spots: Spot[], sought: Sought): Spot | undefined {
  const holds = ({ text }: Spot): boolean =>
    sought.texts.some((part) => text.includes(part) && findAnswer(text, part));
  return nearestFirst(spots.filter(holds), sought)[0];
}

/** The passage as an edit has left it. */
export function newFormAmong(
  spots: Spot[],
  sought: Sought,
  least = LEAST_LIKENESS,
): Spot | undefined {
  const words = wordsOf(sought.texts[0]!);
  const [best] = nearestFirst(spots, sought)
    .slice(0, MOST_COMPARED)
    .map((spot) => ({ spot, likeness: likenessOf(words, wordsIn(spot)) }))
    .sort((a, b) => b.likeness - a.likeness);
  return best && best.likeness >= least ? best.spot : undefined;
}

function nearestFirst(spots: Spot[], { line = 0, rowId, answer }: Sought): Spot[] {
  const distance = ({ source }: Spot): number => Math.abs((source?.line ?? 0) - line);
  const unlikeness = ({ row }: Spot): number =>
    row ? 2 * Number(row.id !== rowId) + Number(row.answer !== answer) : 0;
  return spots.toSorted((a, b) => unlikeness(a) - unlikeness(b) || distance(a) - distance(b));
}

const wordSets = new WeakMap<Spot, Set<string>>();

function wordsIn(spot: Spot): Set<string> {
  if (!wordSets.has(spot)) wordSets.set(spot, wordsOf(spot.text));
  return wordSets.get(spot)!;
}

/** Any two English paragraphs share their little words. */
export function wordsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{sc=Han}]|[\p{L}\p{N}]+/gu);
  return new Set(words?.filter((word) => !STOP_WORDS.has(word)));
}

/** Dice's coefficient. */
export function likenessOf(a: Set<string>, b: Set<string>): number {
  return (2 * [...a].filter((word) => b.has(word)).length) / Math.max(a.size + b.size, 1);
}
