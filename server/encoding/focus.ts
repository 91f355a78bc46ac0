import type { Example } from '../records/example';
import { sentencesOf } from './sentences';
import type { Range, Tokenizer } from './tokenizer';
import { windowAround } from './window';

const IN_WORD = /[\p{L}\p{N}]{2}/u;

/**
 * The words that say where in its passage a row's answer lies, in at most `room` tokens: its
 * sentence. Nothing, where that would be the whole passage, or the answer alone does not fit.
 */
export function focusOf(example: Example, tokenizer: Tokenizer, room: number): string | undefined {
  const { passage, answer, answerStart } = example;
  if (!answer || answerStart === undefined) return undefined;
  const span = { start: answerStart, end: answerStart + answer.length };
  const held = sentencesOf(passage).filter(
    ({ start, end }) => start < span.end && end > span.start,
  );
  if (held.length === 0) return undefined;
  const { start, end } = apartFromTwins(passage, span, {
    start: Math.min(held[0]!.start, span.start),
    end: Math.max(held.at(-1)!.end, span.end),
  });
  const text = passage.slice(start, end);
  if (text.trim() === passage.trim()) return undefined;
  if (tokenizer.encode(text).length <= room) return text.trim();

  if (tokenizer.encode(answer).length >= room) return undefined;
  const within = { ...example, passage: text, answerStart: span.start - start };
  const window = windowAround(within, tokenizer, room);
  const cut = text.slice(window.start, window.end);
  return cut.includes(answer.trim()) ? cut : undefined;
}

/** Stops short of the places where a sentence has the answer's words again. */
function apartFromTwins(passage: string, span: Range, sentence: Range): Range {
  const answer = passage.slice(span.start, span.end);
  const splitsWord = (at: number): boolean => at > 0 && IN_WORD.test(passage.slice(at - 1, at + 1));
  let { start, end } = sentence;
  let at = passage.indexOf(answer, start);
  for (; at >= 0 && at + answer.length <= end; at = passage.indexOf(answer, at + 1)) {
    if (splitsWord(at) || splitsWord(at + answer.length)) continue;
    if (at + answer.length <= span.start) start = at + answer.length;
    if (at >= span.end) end = at;
  }
  return { start, end };
}
