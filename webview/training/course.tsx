// How a task's training went, or is going.
import type { VNode } from 'preact';
import type { Curve, TaskSummary } from '../../server/protocol';
import { figure } from '../parts';
import { Chart, type Line } from './chart';

type Facts = Pick<TaskSummary, 'similarity' | 'lambda' | 'device' | 'budget'> & {
  rows: Omit<TaskSummary['rows'], 'kept'>;
};

export function Figures({ facts }: { facts: Facts }): VNode {
  const { rows, budget, similarity, lambda, device } = facts;
  const sampled = budget && budget.available > rows.train;
  const figures: [term: string, value: string, hint?: string][] = [
    [
      'Training rows',
      figure(rows.train),
      sampled ? `of ${figure(budget.available)}, to fit ${budget.minutes} min` : undefined,
    ],
    ['Held out', `${figure(rows.dev)} + ${figure(rows.test)}`, 'dev + test'],
    ['Replayed', figure(rows.replayed), 'from earlier tasks'],
    ['Similarity', similarity.toFixed(3), 'to earlier tasks'],
    ['λ', String(Number(lambda.toPrecision(3))), "the penalty's weight"],
    ['Device', device],
  ];
  return (
    <dl class="figures">
      {figures.map(([term, value, hint]) => (
        <div key={term}>
          <dt>{term}</dt>
          <dd>
            <span class="count">{value}</span> <span class="quiet">{hint}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Curves({ curve: { points, epochs } }: { curve: Curve }): VNode | null {
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return null;
  const byStep = new Map(points.map((point) => [point.step, point]));
  const checks = new Map(
    epochs.flatMap(({ step, devLoss }) => (devLoss === undefined ? [] : [[step, devLoss]])),
  );
  const steps = [...new Set([...byStep.keys(), ...checks.keys()])].sort((a, b) => a - b);
  const along = (read: (step: number) => number | undefined): Line['values'] =>
    steps.map((step) => read(step) ?? null);

  const losses: Line[] = [
    {
      label: 'Loss',
      colour: '--vscode-charts-blue',
      values: along((step) => byStep.get(step)?.loss),
    },
  ];
  const dev = [...checks.values()].at(-1);
  if (dev !== undefined) {
    const values = along((step) => checks.get(step));
    losses.push({
      label: 'Validation loss',
      colour: '--vscode-charts-green',
      values,
      dotted: true,
    });
  }
  const penalty = {
    label: 'Penalty',
    colour: '--vscode-charts-purple',
    values: along((step) => byStep.get(step)?.penalty),
  };
  const course = `From ${first.loss.toFixed(2)} to ${last.loss.toFixed(2)} by step ${figure(last.step)}.`;
  const validation = dev === undefined ? '' : ` The validation loss was last ${dev.toFixed(2)}.`;
  const held = `${last.penalty.toPrecision(2)} at step ${figure(last.step)}. It grows as the weights that earlier tasks need move.`;
  return (
    <section class="curves">
      <h2>Loss</h2>
      <p class="quiet">{course + validation}</p>
      <Chart
        description={`Loss. ${course}${validation}`}
        steps={steps}
        lines={losses}
        height={180}
      />
      {points.some((point) => point.penalty > 0) && (
        <>
          <h2>Penalty</h2>
          <p class="quiet">{held}</p>
          <Chart description={`Penalty. ${held}`} steps={steps} lines={[penalty]} height={120} />
        </>
      )}
    </section>
  );
}
