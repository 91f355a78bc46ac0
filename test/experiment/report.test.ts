import { describe, expect, test } from 'vitest';
import { strategyReports } from '../../server/experiment/report';
import type { Run } from '../../server/experiment/results';
import { firstTrend, forgetting, mean, seenTrend } from '../../server/metrics/continual';
import { countRows } from '../../server/metrics/score';

test('M_seen, M_first and forgetting match a worked example', () => {
  const matrix = [[20], [14, 30], [8, 33, 10]];
  expect(seenTrend(matrix)).toEqual([20, 22, 17]);
  expect(mean(seenTrend(matrix))).toBeCloseTo(59 / 3, 10);
  expect(mean(firstTrend(matrix))).toBe(14);
  // The first task fell by 12 from its best, and the second rose by 3.
  expect(forgetting(matrix)).toBe(4.5);
});

describe('a report', () => {
  /** Of 40 rows, the first few are right and the rest wholly wrong, so every measure is that share. */
  function runOf(strategy: Run['strategy'], seed: number, percents: number[][]): Run {
    const scored = (percent: number) => {
      const written = Array.from({ length: 40 }, (_, row) =>
        row < 0.4 * percent ? 'Who built it?' : 'q q q q',
      );
      return {
        loss: 1 - percent / 100,
        rows: countRows(
          written,
          written.map(() => ['who built it ?']),
        ),
      };
    };
    const stages = percents.map((row) => ({
      seconds: 5,
      lambda: 0,
      keptBytes: 7,
      scores: row.map(scored),
    }));
    return { strategy, seed, device: 'cpu', modelBytes: 100, stages };
  }
  const [strider, finetune, dedicated] = strategyReports([
    runOf('strider', 0, [[50], [40, 60]]),
    runOf('strider', 1, [[70], [60, 80]]),
    runOf('finetune', 0, [[50], [10, 60]]),
    runOf('dedicated', 0, [[50], [0, 70]]),
  ]);
  const near = (value: number) => expect.closeTo(value, 8);

  test('averages over the seeds', () => {
    expect(strider).toMatchObject({
      seeds: [0, 1],
      seen: { bleu4: near(60), rougeL: near(60) },
      first: { bleu1: near(55) },
      last: [{ bleu4: near(50), loss: near(0.5) }, { bleu4: near(70) }],
      forgetting: near(10),
      seconds: 10,
      storedBytes: 114,
    });
  });

  test('compares the same seeds on the same resampled rows', () => {
    const { first, last } = finetune!.behindStrider!;
    expect(first.value).toBeCloseTo(15, 8);
    // 12 of 40 rows differ: the share's standard error is 7.2 points, and M_first halves it.
    expect(first.interval).toEqual([
      expect.closeTo(15 - 7.1, -0.5),
      expect.closeTo(15 + 7.1, -0.5),
    ]);
    expect(last[1]).toEqual({ value: 0, interval: [0, 0] });
  });

  test('scores each dedicated model on its own task, and stores them all', () => {
    expect(dedicated).toMatchObject({
      last: [{ bleu4: near(50) }, { bleu4: near(70) }],
      forgetting: 0,
      storedBytes: 200,
    });
    expect(finetune!.storedBytes).toBe(100);
  });
});
