// From runs to figures. A strategy's figures are means over its seeds.
import { percentileInterval, RESAMPLES } from '../learning/results/intervals';
import { bleu } from '../metrics/bleu';
import { firstTrend, forgetting, type Matrix, mean, seenTrend } from '../metrics/continual';
import { scoreRows } from '../metrics/score';
import { type Measure, MEASURES, type TextScores } from '../records/measures';
import { STRATEGIES, type StrategyName } from '../records/strategies';
import type { Interval } from '../records/task';
import { Random } from '../system/random';
import type { Run, RunId, Stage } from './results';

export interface StrategyReport {
  strategy: StrategyName;
  seeds: number[];
  seen: TextScores;
  first: TextScores;
  /** On each task: the last model's, or under `dedicated`, the task's own model's. */
  last: (TextScores & { loss: number })[];
  /** Of BLEU-4, as the rest are. */
  seenTrend: number[];
  firstTrend: number[];
  forgetting: number;
  seconds: number;
  /** The models and rows that it must keep to go on. */
  storedBytes: number;
  /** STRIDER's BLEU-4 less this strategy's, on the seeds that both have run. */
  behindStrider?: { seen: Difference; first: Difference; last: Difference[] };
}

export interface Difference {
  value: number;
  /** 95%, from resampling each task's test rows, the same ones on both sides. */
  interval: Interval;
}

export interface Report {
  model: string;
  devices: string[];
  tasks: { name: string; rows: Record<'train' | 'dev' | 'test', number> }[];
  strategies: StrategyReport[];
  /** The plan's runs that have no result yet. */
  missing: RunId[];
}

type Scored = Stage['scores'][number];

export function strategyReports(runs: readonly Run[]): StrategyReport[] {
  const of = (strategy: StrategyName): Run[] => runs.filter((run) => run.strategy === strategy);
  return [...new Set(runs.map(({ strategy }) => strategy))].map((strategy) => ({
    ...reportOf(of(strategy)),
    behindStrider: strategy === 'strider' ? undefined : differences(of('strider'), of(strategy)),
  }));
}

function reportOf(runs: Run[]): StrategyReport {
  const { strategy } = runs[0]!;
  const scores = new Map(
    runs.flatMap(({ stages }) =>
      stages.flatMap((stage) => stage.scores.map((one) => [one, scoreRows(one.rows)] as const)),
    ),
  );
  const matrix = (measure: Measure): Matrix => matrixOf(runs, (one) => scores.get(one)![measure]);
  const each = (figure: (matrix: Matrix) => number): TextScores =>
    Object.fromEntries(MEASURES.map((measure) => [measure, figure(matrix(measure))])) as TextScores;
  const losses = matrixOf(runs, ({ loss }) => loss);
  return {
    strategy,
    seeds: runs.map(({ seed }) => seed),
    seen: each((one) => mean(seenTrend(one))),
    first: each((one) => mean(firstTrend(one))),
    last: losses.at(-1)!.map((loss, task) => ({ ...each((one) => one.at(-1)![task]!), loss })),
    seenTrend: seenTrend(matrix('bleu4')),
    firstTrend: firstTrend(matrix('bleu4')),
    forgetting: forgetting(matrix('bleu4')),
    seconds: mean(runs.map(({ stages }) => stages.reduce((sum, one) => sum + one.seconds, 0))),
    storedBytes: mean(runs.map(storedBytes)),
  };
}

/** A dedicated run answers for each task with the model that learned it, at every later stage. */
function matrixOf(runs: Run[], figure: (scored: Scored, task: number) => number): Matrix {
  const scoredAt = ({ strategy, stages }: Run, stage: number, task: number): Scored =>
    stages[strategy === 'dedicated' ? task : stage]!.scores[task]!;
  return runs[0]!.stages.map(({ scores }, stage) =>
    scores.map((_, task) => mean(runs.map((run) => figure(scoredAt(run, stage, task), task)))),
  );
}

function storedBytes({ strategy, modelBytes, stages }: Run): number {
  const { replay, penalty } = STRATEGIES[strategy];
  const rows = replay || penalty !== 'none' ? stages.map(({ keptBytes }) => keptBytes) : [];
  const models = strategy === 'dedicated' ? stages.length : 1;
  return rows.reduce((sum, bytes) => sum + bytes, models * modelBytes);
}

function differences(strider: Run[], rival: Run[]): StrategyReport['behindStrider'] {
  const paired = (runs: Run[], others: Run[]): Run[] =>
    runs.filter((run) => others.some(({ seed }) => seed === run.seed));
  const sides = [paired(strider, rival), paired(rival, strider)] as const;
  if (sides[0].length === 0) return undefined;

  /** M_seen, M_first and the last scores, on these rows of each task. */
  const gaps = (picks: number[][]): number[] => {
    const [ours, theirs] = sides.map((runs) => {
      const matrix = matrixOf(
        runs,
        ({ rows }, task) => 100 * bleu(picks[task]!.map((row) => rows[row]!.bleu))[3]!,
      );
      return [mean(seenTrend(matrix)), mean(firstTrend(matrix)), ...matrix.at(-1)!];
    });
    return ours!.map((figure, at) => figure - theirs![at]!);
  };
  const all = sides[0][0]!.stages.at(-1)!.scores.map(({ rows }) => [...rows.keys()]);
  const random = new Random(0);
  const resampled = Array.from({ length: RESAMPLES }, () =>
    gaps(all.map((rows) => rows.map(() => random.below(rows.length)))),
  );
  const [seen, first, ...last] = gaps(all).map((value, at) => ({
    value,
    interval: percentileInterval(resampled.map((figures) => figures[at]!)),
  }));
  return { seen: seen!, first: first!, last };
}
