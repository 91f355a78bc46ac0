// Finds passages in their source as it is now. Saved offsets would not survive an edit above them.
import { stat } from 'node:fs/promises';
import { recognisedAt } from '../../datasets/detect';
import { readPlaced } from '../../datasets/read';
import { passagesIn, passagesOf } from '../../documents/passages';
import { STOP_WORDS } from '../../language/stop-words';
import type { Passage } from '../../records/example';
import { type Dataset, isProseLayout, isTextLayout } from '../../records/read-options';

/** A paragraph with this share of a passage's words, and the other way round, is its new form. */
const LEAST_LIKENESS = 0.5;
/** The new form is looked for in this many paragraphs, those nearest to where the passage was. */
const MOST_COMPARED = 500;

/** A paragraph, or a dataset's row. */
type Spot = Passage & Pick<Sought, 'rowId' | 'answer'>;

/** The passages of the file that was read last: an author stays in one for many questions. */
let held: { stamp: string; byText: Map<string, Spot[]> } | undefined;

export async function locate(file: SourceFile, sought: Sought[]): Promise<PassagePlace[]> {
  const stats = await stat(file.path).catch(() => undefined);
  if (!stats?.isFile()) return sought.map(() => ({ state: 'missing' }));
  const stamp = JSON.stringify([file, stats.mtimeMs, stats.size]);
  if (held?.stamp !== stamp) {
    const byText = new Map<string, Spot[]>();
    for (const passage of await passagesAt(file)) {
      if (!byText.get(passage.text)?.push(passage)) byText.set(passage.text, [passage]);
    }
    held = { stamp, byText };
  }
  const { byText } = held;
  const all = [...byText.values()].flat();
  return sought.map((each) => placeAmong(byText.get(each.texts[0]!) ?? all, each));
}

async function passagesAt({ path, read = {}, text }: SourceFile): Promise<Spot[]> {
  for await (const { layout, reading } of recognisedAt(path, read)) {
    if (layout && !isProseLayout(layout)) {
      const rows = [];
      for await (const { example, line } of readPlaced(path, read)) {
        const { id: rowId, passage, answer } = example;
        rows.push({ text: passage, rowId, answer, source: { file: path, line } });
      }
      return rows;
    }
    // A selection in any kind of text can be asked about, even one that no reader takes.
    return text === undefined || (layout && !isTextLayout(layout))
      ? passagesIn(reading, layout ?? 'text')
      : passagesOf(text, { layout: layout ?? 'text', file: path });
  }
  return [];
}

function placeAmong(passages: Spot[], { texts, line = 0, rowId, answer }: Sought): PassagePlace {
  const distance = ({ source }: Passage): number => Math.abs((source?.line ?? 0) - line);
  const unlikeness = (spot: Spot): number =>
    spot.rowId === undefined
      ? 0
      : 2 * Number(spot.rowId !== rowId) + Number(spot.answer !== answer);
  const nearest = (some: Spot[]): Spot[] =>
    some.sort((a, b) => unlikeness(a) - unlikeness(b) || distance(a) - distance(b));
  const rangeOf = ({ source }: Passage): Omit<PassagePlace, 'state'> => ({
    line: source?.line,
    start: source?.start,
    end: source?.end,
  });

  for (const text of texts) {
    // A passage may be just the selected part of its paragraph.
    const [same] = nearest(passages.filter((passage) => passage.text.includes(text)));
    if (same) return { state: 'same', ...rangeOf(same) };
  }
  const words = wordsOf(texts[0]!);
  const [best] = nearest([...passages])
    .slice(0, MOST_COMPARED)
    .map((passage) => ({ passage, likeness: likenessOf(words, wordsOf(passage.text)) }))
    .sort((a, b) => b.likeness - a.likeness);
  return best && best.likeness >= LEAST_LIKENESS
    ? { state: 'changed', now: best.passage.text, ...rangeOf(best.passage) }
    : { state: 'gone' };
}

/** Any two English paragraphs share their little words. */
function wordsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{sc=Han}]|[\p{L}\p{N}]+/gu);
  return new Set(words?.filter((word) => !STOP_WORDS.has(word)));
}

/** Dice's coefficient. */
function likenessOf(a: Set<string>, b: Set<string>): number {
  return (2 * [...a].filter((word) => b.has(word)).length) / Math.max(a.size + b.size, 1);
}

/** A file that passages came from. `text` is what an editor holds of it, saved or not. */
export interface SourceFile extends Dataset {
  text?: string;
}

/** Where a passage now lies in its file. Only prose has offsets, and only text has lines. */
export interface PassagePlace {
  /**
   * `changed`: the file has something much like it, which is `now`. `gone`: not even that.
   * `missing`: the file is not there.
   */
  state: 'same' | 'changed' | 'gone' | 'missing';
  now?: string;
  line?: number;
  start?: number;
  end?: number;
}

/** A passage to look for: as the author has it, then as it was taken if that differs. */
export interface Sought {
  texts: string[];
  line?: number;
  /** These tell a dataset's row from others on the same passage. */
  rowId?: string;
  answer?: string;
}
