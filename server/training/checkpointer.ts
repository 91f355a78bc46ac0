import type { Learner } from '../backends/backend';
import { type Network, weightBytes } from '../backends/ops';
import type { Resumable } from '../records/training-requests';
import { freeDiskBytes } from '../system/capacity';
import type { Reporter } from '../system/reporter';
import { sizeText } from '../system/size-text';
import { type CheckpointPlace, type Progress, SAVED_SLOTS, writeCheckpoint } from './checkpoints';
import { DEFAULTS } from './settings';
import { throwIfStopped } from './stopping';

/** Unless the author sets their interval, checkpoints take at most this share of a run. */
const CHECKPOINT_SHARE = 0.05;

export type Save = (stage: Pick<Progress, 'position' | 'fit'>) => Promise<void>;

/**
 * Saves a position when one is due, or the run is to stop, and the disk has room. The end of the epochs
 * is always saved.
 */
export function checkpointer(
  place: CheckpointPlace,
  network: Network,
  learner: Learner,
  { checkpointSeconds, stop, reporter }: Resumable & { reporter: Reporter },
  state: () => Omit<Progress, 'position' | 'fit'>,
): Save {
  // A checkpoint must leave room for the best weights.
  const room = (SAVED_SLOTS.length + 2) * weightBytes(network);
  const now = (): number => performance.now() / 1000;
  let due = now() + (checkpointSeconds ?? DEFAULTS.checkpointSeconds);
  let warned = false;
  return async (stage) => {
    const began = now();
    if (stage.position && began < due && !stop?.aborted) return;
    if (!stage.position || (await freeDiskBytes(place.progress)) >= room) {
      const total = SAVED_SLOTS.length * weightBytes(network);
      if (stop?.aborted)
        reporter.progress({ activity: 'Saving a checkpoint', done: 0, total, unit: 'bytes' });
      await writeCheckpoint(place, network.shapes, learner, { ...stage, ...state() });
    } else if (!warned) {
      warned = true;
      reporter.warn(
        `Checkpoints need ${sizeText(room)} free in ${place.progress}. Until there is that much, ` +
          'a stop loses the training since the last one.',
      );
    }
    throwIfStopped(stop);
    const affordable = (now() - began) / CHECKPOINT_SHARE;
    due = now() + (checkpointSeconds ?? Math.max(DEFAULTS.checkpointSeconds, affordable));
  };
}
