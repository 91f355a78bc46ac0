// An unfinished run's checkpoint. It is one file, so its tensors and its position always agree.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Learner, Weights } from '../backends/backend';
import type { Shapes } from '../backends/ops';
import { readHeader, safetensorsBytes } from '../models/safetensors';
import { checkedWeights } from '../models/weights';
import { Best, StoredCurve } from '../records/run-events';
import { replaceFile } from '../system/atomic';
import { InputError } from '../system/errors';
import { parseJson } from '../system/json-file';

const REMEDY = 'Restore the file, or delete it to go on from the first step.';

/** The Fisher and the anchor do not change during a task, and the gradient is clear. */
export const SAVED_SLOTS = ['weight', 'moment', 'variance'] as const;

/** Where the training loop is, just after a step. */
const Position = z.object({
  epoch: z.int().positive(),
  /** Counted from the first epoch on. */
  step: z.int().nonnegative(),
  /** The random state from which this epoch's rows were shuffled. */
  order: z.int(),
  summedLoss: z.number(),
  penalty: z.number(),
});
export type Position = z.infer<typeof Position>;

const Progress = z.object({
  /** Present while epochs are left. Only then does the file hold tensors. */
  position: Position.optional(),
  /** Present once they are over, and the task's folder has the best weights. */
  fit: Best.extend({ epochs: z.int() }).optional(),
  random: z.int(),
  testLossBefore: z.number().optional(),
  /** A reader's run records neither of these. */
  seconds: z.number().default(0),
  curve: StoredCurve.default({ points: [], epochs: [] }),
});
export type Progress = z.input<typeof Progress>;

export interface CheckpointPlace {
  /** Tells this run's checkpoint from another's. */
  name: string;
  /** The folder that holds it. */
  progress: string;
}

export interface Checkpoint extends z.output<typeof Progress> {
  read: (slot: (typeof SAVED_SLOTS)[number]) => Weights;
}

export function hasCheckpoint(place: CheckpointPlace): boolean {
  return existsSync(pathOf(place));
}

/** Where a run would go on from, in words. */
export async function resumingPoint(place: CheckpointPlace): Promise<string> {
  if (!hasCheckpoint(place)) return 'its first step, as it has no checkpoint';
  // Resuming says what is wrong with the file.
  const saved = await openSaved(place).catch(() => undefined);
  if (!saved) return 'a checkpoint that cannot be read';
  const { position } = saved.progress;
  return position ? `step ${position.step}, in epoch ${position.epoch}` : 'the end of its epochs';
}

export function writeCheckpoint(
  place: CheckpointPlace,
  shapes: Shapes,
  learner: Learner,
  progress: Progress,
): Promise<void> {
  const read = (key: string): Promise<Float32Array> => {
    const slot = SAVED_SLOTS.find((each) => key.startsWith(`${each}/`))!;
    return learner.read(slot).read(key.slice(slot.length + 1));
  };
  const metadata = { task: place.name, progress: JSON.stringify(progress) };
  return replaceFile(pathOf(place), safetensorsBytes(held(shapes, progress), { read }, metadata));
}

export async function readCheckpoint(
  place: CheckpointPlace,
  shapes: Shapes,
): Promise<Checkpoint | undefined> {
  if (!hasCheckpoint(place)) return undefined;
  const { tensors, progress } = await openSaved(place);
  const saved = checkedWeights(tensors, held(shapes, progress), pathOf(place), REMEDY);
  return { ...progress, read: (slot) => ({ read: (name) => saved.read(`${slot}/${name}`) }) };
}

async function openSaved(place: CheckpointPlace): Promise<{
  tensors: Parameters<typeof checkedWeights>[0];
  progress: z.output<typeof Progress>;
}> {
  const path = pathOf(place);
  const { tensors, metadata } = await readHeader(path, REMEDY);
  if (metadata.task !== place.name) {
    throw new InputError(`${path} is not a checkpoint of this task. ${REMEDY}`);
  }
  const progress = parseJson(metadata.progress ?? '', Progress, `The header of ${path}`, REMEDY);
  return { tensors, progress };
}

/** Gives a learner the weights and the optimiser of a checkpoint that has a position. */
export async function restore(learner: Learner, checkpoint: Checkpoint): Promise<void> {
  for (const slot of SAVED_SLOTS) await learner.write(slot, checkpoint.read(slot));
}

function held(shapes: Shapes, { position }: Progress): Shapes {
  const slots = position ? SAVED_SLOTS : [];
  return new Map(
    slots.flatMap((slot) => [...shapes].map(([name, shape]) => [`${slot}/${name}`, shape])),
  );
}

function pathOf(place: CheckpointPlace): string {
  return join(place.progress, 'checkpoint.safetensors');
}
