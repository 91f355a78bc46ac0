import * as z from 'zod';
import type { TaskSummary } from './task';

/** A chart has no room for more points than this. */
const MOST_POINTS = 400;

/** A training run, to be drawn. */
export interface Curve {
  /** Each is the mean of a stretch of steps that ends at `step`. */
  points: { step: number; loss: number; penalty: number }[];
  epochs: { epoch: number; step: number; loss: number; devLoss?: number }[];
}

/** Follows a run's events in bounded memory: when the points run out, neighbours merge. */
export class CurveRecorder {
  private stretches: { step: number; steps: number; loss: number; penalty: number }[];
  private stepsEach: number;
  private readonly epochs: Curve['epochs'];

  /** It may go on from the curve of an earlier sitting. */
  constructor({ points, epochs }: Curve = { points: [], epochs: [] }) {
    this.stretches = points.map(({ step, loss, penalty }, at) => {
      const steps = step - (points[at - 1]?.step ?? 0);
      return { step, steps, loss: loss * steps, penalty: penalty * steps };
    });
    this.stepsEach = points[0]?.step ?? 1;
    this.epochs = [...epochs];
  }

  add(event: TrainEvent): void {
    if (event.event === 'step') {
      this.extend({ step: event.step, steps: 1, loss: event.loss, penalty: event.penalty });
      if (this.stretches.length <= MOST_POINTS) return;
      this.stepsEach *= 2;
      for (const stretch of this.stretches.splice(0)) this.extend(stretch);
    } else if (event.event === 'epoch') {
      const { epoch, loss, devLoss } = event;
      this.epochs.push({ epoch, step: this.stretches.at(-1)?.step ?? 0, loss, devLoss });
    }
  }

  get curve(): Curve {
    const points = this.stretches.map(({ step, steps, loss, penalty }) => ({
      step,
      loss: loss / steps,
      penalty: penalty / steps,
    }));
    return { points, epochs: [...this.epochs] };
  }

  private extend(next: CurveRecorder['stretches'][number]): void {
    const last = this.stretches.at(-1);
    if (!last || last.steps >= this.stepsEach) {
      this.stretches.push(next);
      return;
    }
    last.step = next.step;
    for (const sum of ['steps', 'loss', 'penalty'] as const) last[sum] += next[sum];
  }
}

export type TrainEvent =
  | {
      event: 'start';
      task: string;
      model: string;
      device: string;
      rows: Omit<TaskSummary['rows'], 'kept'>;
      budget?: TaskSummary['budget'];
      maxEpochs: number;
      /** Present where the run goes on from a checkpoint: how far it had come. */
      resumed?: { step: number; curve: Curve };
      similarity: number;
      lambda: number;
    }
  | {
      event: 'step';
      epoch: number;
      step: number;
      loss: number;
      penalty: number;
      replayed: number;
      /** The most that the whole task still needs, at its pace so far. */
      secondsLeft?: number;
    }
  | {
      event: 'epoch';
      epoch: number;
      loss: number;
      penalty: number;
      devLoss?: number;
      best: boolean;
    }
  | ({ event: 'summary' } & TaskSummary);

export const StoredCurve = z.object({
  points: z.array(z.object({ step: z.int(), loss: z.number(), penalty: z.number() })),
  epochs: z.array(
    z.object({ epoch: z.int(), step: z.int(), loss: z.number(), devLoss: z.number().optional() }),
  ),
});

/** The epoch that a task's weights are from. */
export const Best = z.object({ bestEpoch: z.int(), devLoss: z.number().optional() });

export type Best = z.infer<typeof Best>;
