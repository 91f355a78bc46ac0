// A source file as it is now.
import { stat } from 'node:fs/promises';
import { recognisedAt } from '../../datasets/detect';
import { readPlaced } from '../../datasets/read';
import { passagesIn, passagesOf } from '../../documents/passages';
import { passageOf } from '../../generation/request';
import type { Example, Passage } from '../../records/example';
import { type Dataset, isProseLayout, isTextLayout } from '../../records/read-options';

/** The files that were read last are kept, up to this many passages. */
const MOST_KEPT = 100_000;

/** A file that passages came from. `text` is what an editor holds of it, saved or not. */
export interface SourceFile extends Dataset {
  text?: string;
}

/** A paragraph, or a dataset's row. */
export interface Spot extends Passage {
  row?: Example;
}

const kept = new Map<string, { stamp: string; spots: Spot[] }>();

/** Nothing, if the file is not there. */
export async function spotsAt(file: SourceFile): Promise<Spot[] | undefined> {
  const stats = await stat(file.path).catch(() => undefined);
  if (!stats?.isFile()) return undefined;
  const stamp = JSON.stringify([file, stats.mtimeMs, stats.ctimeMs, stats.size]);
  const held = kept.get(file.path);
  if (held?.stamp === stamp) return held.spots;
  const spots = await read(file);
  const size = [...kept.values()].reduce((sum, each) => sum + each.spots.length, spots.length);
  if (size > MOST_KEPT) kept.clear();
  kept.set(file.path, { stamp, spots });
  return spots;
}

async function read({ path, read = {}, text }: SourceFile): Promise<Spot[]> {
  for await (const { layout, reading } of recognisedAt(path, read)) {
    if (layout && !isProseLayout(layout)) {
      const rows = [];
      for await (const { example, line } of readPlaced(path, { ...read, columns: true })) {
        rows.push({ ...passageOf(example), source: { file: path, line }, row: example });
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
