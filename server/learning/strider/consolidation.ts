import { createHash } from 'node:crypto';
import type { Learner, Pair } from '../../backends/backend';
import { PRESET_SETTINGS } from '../../models/presets';
import type { Trainee } from '../../models/tuning';
import { readFisher, writeFisher } from '../../project/tasks/next-task';
import type { TaskFolder } from '../../project/tasks/task-folder';
import type { PresetName } from '../../records/options';
import type { Reporter } from '../../system/reporter';
import { estimateFisher, meanOf } from './ewc';

/** What the tasks so far have left to be protected. */
export interface Past {
  project: string;
  trainee: Trainee;
  /** The folder of the latest task. */
  last: TaskFolder;
  kept: readonly Pair[];
}

/**
 * Fills the learner's `fisher` slot. The Fisher is taken when it is needed, and not after the last
 * task, as the author may have edited its rows since. It is saved until the next task is learned.
 */
export async function takeFisher(
  learner: Learner,
  { project, trainee, last, kept }: Past,
  reporter: Reporter,
): Promise<void> {
  const { shapes } = trainee.network;
  const ids = kept.map(({ inputIds, targetIds }) => [inputIds, targetIds]);
  const fingerprint = createHash('sha256')
    .update(JSON.stringify([last.name, ids]))
    .digest('hex');
  const saved = await readFisher(project, shapes);
  if (saved?.fingerprint === fingerprint) return learner.write('fisher', saved.fisher);
  await estimateFisher(learner, kept, reporter);
  await writeFisher(project, shapes, { fingerprint, fisher: learner.read('fisher') });
}

/** Readies the penalty of Eq. 6, anchored at the learner's weights, and returns its weight. */
export async function consolidate(
  learner: Learner,
  past: Past,
  preset: PresetName,
  lambda: number,
  reporter: Reporter,
): Promise<number> {
  await takeFisher(learner, past, reporter);
  await learner.write('anchor', learner.read('weight'));
  if (!PRESET_SETTINGS[preset].normaliseFisher) return lambda;
  const mean = await meanOf(past.trainee.network, learner.read('fisher'));
  return mean === 0 ? 0 : lambda / mean;
}
