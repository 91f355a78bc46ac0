import { mkdirSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { locateModel } from '../../server/models/hub/locate';
import { SMALL_MODEL } from '../../server/records/options';
import { silent } from '../../server/system/reporter';

/** Links flan-t5-small into another hub cache. A tiny model's questions are checked by its starter. */
export async function lendSmallModel(cache: string) {
  const { folder } = await locateModel(SMALL_MODEL, { weights: true, reporter: silent });
  const home = join(folder, '../..');
  mkdirSync(cache, { recursive: true });
  symlinkSync(home, join(cache, basename(home)), 'junction');
  return cache;
}
