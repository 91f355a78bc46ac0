import { expect, test } from 'vitest';
import { moved, type Span, wordFrom } from '../../webview/review/words';

const TEXT = "It cost 3.5 francs. 😀 Dvořák didn't pay, ever.";

/** `>` and `<` move by a word, `v` and `^` by a sentence, and `+` holds Shift from then on. */
function selectedAfter(keys: string, text = TEXT): string {
  let span: Span = wordFrom(text, 0)!;
  let extend = false;
  for (const key of keys) {
    if (key === '+') extend = true;
    else
      span = moved(
        text,
        span,
        '<>'.includes(key) ? 'word' : 'sentence',
        '>v'.includes(key) ? 1 : -1,
        extend,
      );
  }
  return text.substring(span.anchor, span.focus);
}

test.each([
  ['<', 'It'],
  ['>>', '3.5'],
  ['>>+>', '3.5 francs'],
  ['>>+><', '3.5'],
  ['>>+><<', 'cost 3.5'],
  ['v+>', "Dvořák didn't"],
  ['v>>^', 'Dvořák'],
  ['v>>>>>', 'ever'],
])('the keys %s select "%s"', (keys, words) => {
  expect(selectedAfter(keys)).toBe(words);
});

test('text without spaces has words too', () => {
  expect(selectedAfter('>', '北京是首都。')).toBe('是');
});
