import fc from 'fast-check';
import sinon from 'sinon';
import { describe, expect, onTestFinished, test } from 'vitest';
import { countdown } from '../../server/learning/planning/effort';
import { bootstrapInterval, setbacksOf } from '../../server/learning/results/intervals';
import { CurveRecorder } from '../../server/records/run-events';
import { Random } from '../../server/system/random';

describe('a bootstrap interval', () => {
  test('is the mean give or take 1.96 standard errors, on many rows', () => {
    const random = new Random(3);
    const values = Array.from({ length: 900 }, () => random.fraction());
    const mean = values.reduce((sum, value) => sum + value) / 900;
    const margin = (1.96 * Math.sqrt(1 / 12)) / 30;
    const [low, high] = bootstrapInterval(values)!;
    expect((mean - low) / margin).toBeCloseTo(1, 0.7);
    expect((high - mean) / margin).toBeCloseTo(1, 0.7);
  });

  test('weighs rows, and needs ten of them', () => {
    const lengths = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
    expect(
      bootstrapInterval(
        lengths.map((length) => 2 * length),
        lengths,
      ),
    ).toEqual([2, 2]);
    expect(bootstrapInterval(lengths.slice(1))).toBeUndefined();
  });
});

test.each([
  [{ loss: 2.19, rougeL: 36 }, []],
  [{ loss: 1, rougeL: 90 }, []],
  [{ loss: 2.21, rougeL: 40 }, ['loss']],
  [{ loss: 2, rougeL: 34 }, ['rougeL']],
  [{}, []],
])('scores of %o are a setback in %o', (now, measures) => {
  const task = { task: 'bridge', rows: 30, samples: [] };
  const intervals = { loss: [1.8, 2.2] as [number, number], rougeL: [35, 45] as [number, number] };
  const setbacks = setbacksOf([{ ...task, loss: 2, rougeL: 40, intervals }], [{ ...task, ...now }]);
  expect(setbacks.map(({ measure }) => measure)).toEqual(measures);
});

test('a curve stays small, and each point is the mean of the steps since the last', () => {
  const property = fc.property(fc.integer({ min: 1, max: 5000 }), (steps) => {
    const recorder = new CurveRecorder();
    for (let step = 1; step <= steps; step++)
      recorder.add({ event: 'step', epoch: 1, step, loss: step, penalty: 2, replayed: 0 });
    const { points } = recorder.curve;
    expect(points.length).toBeLessThanOrEqual(400);
    expect(points.length).toBeGreaterThanOrEqual(Math.min(steps, 200));
    expect(points.at(-1)!.step).toBe(steps);
    const means = points.map(({ step }, at) => ((points[at - 1]?.step ?? 0) + 1 + step) / 2);
    expect(points.map(({ loss, penalty }) => [loss, penalty])).toEqual(
      means.map((mean) => [mean, 2]),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('the time left counts the steps to come and the scoring after them', () => {
  const clock = sinon.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => clock.restore());
  const left = countdown(
    { opening: 9, epoch: 100, closing: 50, stepsPerEpoch: 10, memoryBytes: 0 },
    3,
  );
  clock.tick(60_000);
  expect(left(1)).toBeUndefined();
  clock.tick(8000);
  expect(left(5)).toBe(2 * (25 + 5));
});
