import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sentencesOf } from '../../server/encoding/sentences';

test.each([
  [' ', ['Dr. Ng met J. R. Okafor, e.g. at the\nmill in\n1861.', 'They talked.', 'Dvořák left.']],
  [' ', ['Water boils at 100 °C.', 'Ice melts at 32 °F.', 'See Fig. 3 for more.']],
  [' ', ['He said, “Go home.”', '"Why?" she asked.', 'See https://example.org/a.', 'Then go.']],
  ['\n', ['Bring these:', '- a pen', '- a map', '1. Open it.', '2) Shut it']],
  ['\r\n\r\n', ['A heading', 'Its text']],
])('sentences joined by %j come apart: %j', (gap, sentences) => {
  const text = ` ${sentences.join(gap)}\n`;
  expect(sentencesOf(text).map(({ start, end }) => text.slice(start, end))).toEqual(sentences);
});

test('sentences are trimmed, in order, and hold all but the space between them', () => {
  const units = [...' \n.?"’😀ř北\u00a0', 'It', ' rained. ', 'Dr.', '- ', '1. ', 'x'.repeat(60)];
  const texts = fc.string({ unit: fc.constantFrom(...units), maxLength: 40, size: 'max' });
  const property = fc.property(texts, (text) => {
    let passed = 0;
    for (const { start, end } of sentencesOf(text)) {
      expect(start).toBeGreaterThanOrEqual(passed);
      expect(text.slice(passed, start).trim()).toBe('');
      expect(text.slice(start, end)).toMatch(/^\S(.*\S)?$/s);
      passed = end;
    }
    expect(text.slice(passed).trim()).toBe('');
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});
