import { expect, test } from 'vitest';
import { changeOf, scoreText } from '../../webview/training/scores';

test.each([
  ['loss', 1.804, 1.886, '0.09'],
  ['loss', 1.806, 1.814, '0.00'],
  ['rougeL', 30.04, 30.16, '0.2'],
] as const)(
  'a change of %s from %d to %d is that of the figures shown',
  (measure, from, to, shown) => {
    expect(scoreText(measure, changeOf(measure, from, to))).toBe(shown);
  },
);
