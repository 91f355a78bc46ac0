// The documents that an author names for a quiz whose questions have no passages.
import { readDataset } from '../../datasets/read';
import type { Passage } from '../../records/example';
import type { Dataset } from '../../records/read-options';
import { InputError } from '../../system/errors';
import { type Reporter, reportingTo, silent } from '../../system/reporter';
import { itemsAt } from './files';

const ROWS_SEEN = 20;

export async function lacksPassages({ path, read }: Dataset): Promise<boolean> {
  let [seen, bare] = [0, 0];
  for await (const { passage } of readDataset(path, { ...read, ...reportingTo(silent) })) {
    bare += Number(passage.trim() === '');
    if (++seen === ROWS_SEEN) break;
  }
  return bare > seen / 2;
}

export async function passagesAt(places: Dataset[], reporter: Reporter): Promise<Passage[]> {
  const passages: Passage[] = [];
  for (const place of places) {
    const before = passages.length;
    for await (const item of itemsAt(place, ['documents'], reporter)) {
      if ('passage' in item) passages.push(item.passage);
    }
    if (passages.length === before) {
      throw new InputError(`${place.path} has no prose. Name a document, or a folder of them.`);
    }
  }
  return passages;
}
