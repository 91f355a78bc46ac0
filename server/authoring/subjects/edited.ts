// Asking about documents that have been edited since the set's questions were written.
import { resolve } from 'node:path';
import { partsOf } from '../../generation/shards';
import type { Format } from '../../records/example';
import { InputError } from '../../system/errors';
import { newFormAmong, twinAmong } from '../sources/matching';
import type { Spot } from '../sources/spots';
import { standingOf } from '../sources/standing';
import type { Asker } from './asker';
import type { Held, Subject } from './subject';

/** The questions on a paragraph count for its new form too, as long as their answers stand. */
export function carriedOver(known: Held[], spots: Spot[]): Held[] {
  const byFile = new Map<string | undefined, Spot[]>();
  for (const spot of spots) {
    const file = spot.source && resolve(spot.source.file);
    if (file && !byFile.get(file)?.push(spot)) byFile.set(file, [spot]);
  }
  return known.flatMap((held) => {
    const [beside = [], sought] = [byFile.get(held.file), { texts: [held.passage] }];
    const now = twinAmong(beside, sought) ? undefined : newFormAmong(beside, sought);
    const stands = now && standingOf(held, now.text).verdict !== 'fallen';
    return stands ? { ...held, passage: now.text } : [];
  });
}

export async function askAboutEdits(
  asker: Asker,
  { replacements, added }: Extract<Subject, { kind: 'edits' }>,
  formats: Format[],
): Promise<void> {
  for (const { spot, format, answer } of replacements) {
    try {
      if (answer) await asker.answer([spot], answer, [format], spot.row);
      if (answer) continue;
    } catch (error) {
      // The new words may not suit the format.
      if (!(error instanceof InputError)) throw error;
    }
    await asker.prose({ passages: [spot], formats: [format], count: 1 }, rowsOf([spot]));
  }
  for (const part of partsOf({ passages: added, formats, count: added.length }))
    await asker.prose({ count: added.length, ...part }, rowsOf(added));
}

function rowsOf(spots: Spot[]): NonNullable<Spot['row']>[] {
  return spots.flatMap(({ row }) => row ?? []);
}
