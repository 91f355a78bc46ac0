import type { Learner, Pair } from '../backends/backend';
import type { Best, TrainEvent } from '../records/run-events';
import { ExpectedError, StoppedError } from '../system/errors';
import { Random } from '../system/random';
import type { Reporter } from '../system/reporter';
import type { Position } from './checkpoints';
import { meanLoss, targetTokens } from './losses';
import type { Settings } from './settings';

export interface Lesson {
  train: readonly Pair[];
  /** Kept examples of earlier tasks, mixed in with the rest (Eq. 5). */
  replay: readonly Pair[];
  dev: readonly Pair[];
  /** Those of `replay` that the author has taken out by now. They keep their place in the order. */
  withdrawn?: () => Promise<ReadonlySet<Pair>>;
  /** λ, in the units of the learner's Fisher. */
  penaltyWeight: number;
}

export type FitEvent = Extract<TrainEvent, { event: 'step' | 'epoch' }>;

export interface Observer {
  reporter: Reporter;
  onEvent: (event: FitEvent) => void;
  /** Called when the learner holds the best weights so far. */
  saveBest: (best: Best) => Promise<void>;
  /** Called after each step, and again if the run is stopped before the next. */
  reached?: (position: Position) => Promise<void>;
}

export interface Fit extends Best {
  epochs: number;
}

export type StepSettings = Pick<Settings, 'learningRate' | 'weightDecay' | 'maxNorm'>;

export interface FitSettings
  extends StepSettings, Pick<Settings, 'epochs' | 'patience' | 'batchSize'> {
  /** The factor on the learning rate, by how much of the run is done, from 0 to 1. Absent: 1. */
  schedule?: (done: number) => number;
  /** Where to go on from. The learner and the random state must be as they were there. */
  from?: Position & { best?: Best };
}

/** The one training loop. Every strategy is a choice of its lesson. */
export async function fit(
  learner: Learner,
  { train, replay, dev, withdrawn, penaltyWeight }: Lesson,
  settings: FitSettings,
  random: Random,
  { reporter, onEvent, saveBest, reached }: Observer,
): Promise<Fit> {
  const { epochs, patience, batchSize, schedule = () => 1, from } = settings;
  const replayed = new Set(replay);
  const total = Math.ceil((train.length + replay.length) / batchSize);
  let best = from?.best ?? { bestEpoch: 0 };

  for (let epoch = from?.epoch ?? 1; ; epoch++) {
    const resumed = epoch === from?.epoch ? from : undefined;
    const order = resumed?.order ?? random.state;
    const rows = (resumed ? Random.at(order) : random).shuffled([...train, ...replay]);
    const activity = `Training, epoch ${epoch} of ${patience ? 'at most ' : ''}${epochs}`;
    const before = (epoch - 1) * total;
    let { summedLoss, penalty } = resumed ?? { summedLoss: 0, penalty: 0 };
    for (let done = resumed ? resumed.step - before : 0; done < total; done++) {
      reporter.progress({ activity, done, total, unit: 'steps' });
      const left = await withdrawn?.();
      const due = rows.slice(done * batchSize, (done + 1) * batchSize);
      const batch = due.filter((pair) => !left?.has(pair));
      if (batch.length === 0) continue;
      const step = before + done + 1;
      const learningRate = settings.learningRate * schedule((step - 0.5) / (epochs * total));
      const now = { ...settings, learningRate };
      const result = await trainStep(learner, batch, now, penaltyWeight, random);
      summedLoss += result.loss * targetTokens(batch);
      penalty = result.penalty;
      const fromReplay = batch.filter((pair) => replayed.has(pair)).length;
      onEvent({ event: 'step', epoch, step, ...result, replayed: fromReplay });
      await reached?.({ epoch, step, order, summedLoss, penalty });
    }

    const devLoss = await meanLoss(learner, dev, reporter, 'Checking the dev rows').catch(
      async (error: unknown) => {
        const end = { epoch, step: before + total, order, summedLoss, penalty };
        if (error instanceof StoppedError) await reached?.(end);
        throw error;
      },
    );
    requireFinite(devLoss ?? 0);
    const isBest = patience ? devLoss! < (best.devLoss ?? Infinity) : epoch === epochs;
    if (isBest) {
      best = { bestEpoch: epoch, devLoss };
      await saveBest(best);
    }
    const loss = summedLoss / targetTokens(rows);
    onEvent({ event: 'epoch', epoch, loss, penalty, devLoss, best: epoch === best.bestEpoch });
    if (epoch === epochs || epoch - best.bestEpoch === patience) return { epochs: epoch, ...best };
  }
}

/** One update. Its loss is per target token of the whole batch, however that was cut up. */
export async function trainStep(
  learner: Learner,
  batch: readonly Pair[],
  { learningRate, weightDecay, maxNorm }: StepSettings,
  penaltyWeight: number,
  dropout?: Random,
): Promise<{ loss: number; penalty: number }> {
  const gradientScale = 1 / targetTokens(batch);
  const loss = gradientScale * (await learner.accumulate(batch, dropout));
  const update = { gradientScale, penaltyWeight, learningRate, weightDecay, maxNorm };
  const { norm, penalty } = await learner.update(update);
  requireFinite(loss + norm);
  return { loss, penalty };
}

/** Going on with the same run would end the same way. */
export class DivergedError extends ExpectedError {}

export function requireFinite(loss: number): void {
  if (Number.isFinite(loss)) return;
  throw new DivergedError(
    'The loss turned into NaN or infinity, so training stopped. The last good model is still in ' +
      'place. Try a lower learning rate or λ, and check that the weights are sound.',
  );
}
