// An unfinished task's checkpoint. It is one file, so its tensors and its position always agree.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Learner, Weights } from '../backends/backend';
import type { Shapes } from '../backends/ops';
import { InputError } from '../errors';
import { parseJson } from '../json-file';
import { checkedWeights } from '../models/checkpoint';
import { readHeader, safetensorsBytes } from '../models/safetensors';
import { replaceFile } from './atomic';
import { Best, StoredCurve, type TaskFolder } from './task-folder';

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
  seconds: z.number(),
  curve: StoredCurve,
});
export type Progress = z.infer<typeof Progress>;

export interface Checkpoint extends Progress {
  read: (slot: (typeof SAVED_SLOTS)[number]) => Weights;
}

export function hasCheckpoint(folder: TaskFolder): boolean {
  return existsSync(pathOf(folder));
}

export function writeCheckpoint(
  folder: TaskFolder,
  shapes: Shapes,
  learner: Learner,
  progress: Progress,
): Promise<void> {
  const read = (key: string): Promise<Float32Array> => {
    const slot = SAVED_SLOTS.find((each) => key.startsWith(`${each}/`))!;
    return learner.read(slot).read(key.slice(slot.length + 1));
  };
  const metadata = { task: folder.name, progress: JSON.stringify(progress) };
  return replaceFile(pathOf(folder), safetensorsBytes(held(shapes, progress), { read }, metadata));
}

export async function readCheckpoint(
  folder: TaskFolder,
  shapes: Shapes,
): Promise<Checkpoint | undefined> {
  const path = pathOf(folder);
  if (!existsSync(path)) return undefined;
  const remedy = 'Restore the file, or delete it to resume the task from its first step.';
  const { tensors, metadata } = await readHeader(path, remedy);
  if (metadata.task !== folder.name) {
    throw new InputError(`${path} is not a checkpoint of this task. ${remedy}`);
  }
  const progress = parseJson(metadata.progress ?? '', Progress, `The header of ${path}`, remedy);
  const saved = checkedWeights(tensors, held(shapes, progress), path, remedy);
  return { ...progress, read: (slot) => ({ read: (name) => saved.read(`${slot}/${name}`) }) };
}

function held(shapes: Shapes, { position }: Progress): Shapes {
  const slots = position ? SAVED_SLOTS : [];
  return new Map(
    slots.flatMap((slot) => [...shapes].map(([name, shape]) => [`${slot}/${name}`, shape])),
  );
}

function pathOf(folder: TaskFolder): string {
  return join(folder.progress, 'checkpoint.safetensors');
}
