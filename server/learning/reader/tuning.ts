import { hasQuestion, type ReaderModel, reportLeftOut } from '../../answering/reader';
import type { Backend, Pair } from '../../backends/backend';
import { weightBytes } from '../../backends/ops';
import { writeModel } from '../../models/model-folder';
import type { ReaderKind } from '../../records/check';
import type { Example } from '../../records/example';
import type { Resumable } from '../../records/training-requests';
import { requireDisk, requireMemory } from '../../system/capacity';
import { Random } from '../../system/random';
import { leaveOut, type Reporter } from '../../system/reporter';
import { checkpointer } from '../../training/checkpointer';
import { type CheckpointPlace, readCheckpoint, restore } from '../../training/checkpoints';
import { fit, type FitEvent, type FitSettings } from '../../training/loop';

export interface Tuning extends Resumable {
  epochs?: number;
  learningRate?: number;
  batchSize?: number;
  seed?: number;
}

export const RECIPES: Record<ReaderKind, Required<Omit<Tuning, 'seed' | keyof Resumable>>> = {
  seq2seq: { epochs: 2, learningRate: 3e-4, batchSize: 16 },
  mlm: { epochs: 2, learningRate: 1e-4, batchSize: 8 },
};

/** The share of a run over which the learning rate rises. It then falls to nothing. */
const WARM_UP = 0.1;

export function recipeOf(kind: ReaderKind, tuning: Tuning): FitSettings {
  return {
    epochs: tuning.epochs ?? RECIPES[kind].epochs,
    learningRate: tuning.learningRate ?? RECIPES[kind].learningRate,
    batchSize: tuning.batchSize ?? RECIPES[kind].batchSize,
    weightDecay: 0.01,
    maxNorm: 1,
    schedule: (done) => Math.min(done / WARM_UP, (1 - done) / (1 - WARM_UP)),
  };
}

/** What the rows teach a model, and how many of them do. The others are reported. */
export function lessonsOf(
  model: ReaderModel,
  rows: readonly Example[],
  reporter: Reporter,
  strict?: boolean,
): { pairs: Pair[]; rows: number } {
  const lessons = rows.filter(hasQuestion).flatMap((row) => {
    const lesson = model.refusal(row) ?? model.lesson(row, row.answer!);
    if (typeof lesson !== 'string') return [lesson];
    leaveOut(row, lesson, reporter, strict);
    return [];
  });
  reportLeftOut(lessons.length, rows.length, 'learn', reporter);
  return { pairs: lessons.flat(), rows: lessons.length };
}

export interface Tuner {
  backend: Backend;
  tuning: Tuning;
  reporter: Reporter;
  onEvent: (event: FitEvent) => void;
  /** Where the run is saved as it goes, and taken up from. Absent: nowhere. */
  checkpoints?: CheckpointPlace;
}

/** Trains a model with the one training loop, and writes the result to `folder`. */
export async function tune(
  model: ReaderModel,
  train: readonly Pair[],
  folder: string,
  { backend, tuning, reporter, onEvent, checkpoints }: Tuner,
): Promise<void> {
  const { kind, network, weights } = model;
  const longest = train.reduce(
    (most, { inputIds, targetIds }) => Math.max(most, inputIds.length, targetIds.length),
    0,
  );
  const bytes = weightBytes(network);
  // Weights, gradients and two moments.
  requireMemory({ stateBytes: 4 * bytes }, backend.device, reporter);
  await requireDisk(folder, bytes, 'Training');
  const from = checkpoints && (await readCheckpoint(checkpoints, network.shapes));
  const learner = await backend.learner(network, weights, {
    longest,
    updates: from?.position?.step,
  });
  try {
    if (from) {
      reporter.note?.(`Going on from step ${from.position!.step} of the run that was stopped.`);
      await restore(learner, from);
    }
    const lesson = { train, replay: [], dev: [], penaltyWeight: 0 };
    const saveBest = (): Promise<void> => writeModel(folder, model, learner.read('weight'));
    const random = from ? Random.at(from.random) : new Random(tuning.seed ?? 0);
    const save =
      checkpoints &&
      checkpointer(checkpoints, network, learner, { ...tuning, reporter }, () => ({
        random: random.state,
      }));
    await fit(learner, lesson, { ...recipeOf(kind, tuning), from: from?.position }, random, {
      reporter,
      onEvent,
      saveBest,
      reached: save && ((position) => save({ position })),
    });
  } finally {
    await learner.dispose();
  }
}
