import type { Example } from '../records/example';
import type { Range, Tokenizer } from './tokenizer';

/** A stretch of the passage that a window takes whole or not at all. */
interface Step extends Range {
  tokens: number;
}

/** A run with no space in it (Chinese, an address) may be cut if it takes more of the room. */
const LARGEST_WORD_SHARE = 0.1;
const WORD = /[\p{L}\p{N}]+/gu;

/**
 * The part of a passage that fits in `room` tokens, centred on the answer. The question plays no
 * part: it is unknown at generation time, and training must see the windows that generation will.
 */
export function windowAround(example: Example, tokenizer: Tokenizer, room: number): Range {
  const { passage } = example;
  const steps = stepsOf(passage, tokenizer, room);
  const focus = answerSpan(example) ?? bestOverlap(example, steps, room);
  // The halves of a cut word may encode differently from the whole, so count again.
  for (let budget = room; ;) {
    const window = grow(steps, focus, budget);
    const excess = tokenizer.encode(passage.slice(window.start, window.end)).length - room;
    if (excess <= 0) return window;
    budget -= excess;
  }
}

function stepsOf(passage: string, tokenizer: Tokenizer, room: number): Step[] {
  const steps: Step[] = [];
  for (const { 0: word, index } of passage.matchAll(/\S+/g)) {
    const tokens = tokenizer.encode(word).length;
    if (tokens <= Math.ceil(LARGEST_WORD_SHARE * room)) {
      steps.push({ start: index, end: index + word.length, tokens });
      continue;
    }
    for (const { start, end } of tokenizer.tokens(word)) {
      steps.push({ start: index + start, end: index + end, tokens: 1 });
    }
  }
  return steps;
}

function answerSpan({ passage, answer, answerStart, format }: Example): Range | undefined {
  // A "no" in the passage says nothing of where a yes/no question's evidence lies.
  if (!answer || (format === 'boolean' && answerStart === undefined)) return undefined;
  const start = answerStart ?? (format === 'extractive' ? passage.indexOf(answer) : -1);
  return start < 0 ? undefined : { start, end: start + answer.length };
}

/**
 * The tightest stretch that fits and holds the most of the answer's words. A word counts once, and
 * for less the more often the passage uses it. With none of them, the passage's start.
 */
function bestOverlap({ passage, answer, format }: Example, steps: Step[], room: number): Range {
  const wanted = new Set(format === 'boolean' ? [] : answer?.toLowerCase().match(WORD));
  const hits: (Range & { word: string; from: number; to: number })[] = [];
  const uses = new Map<string, number>();
  let passed = 0;
  let tokens = 0;
  const tokensUpTo = (offset: number): number => {
    while (steps[passed] && steps[passed]!.end <= offset) tokens += steps[passed++]!.tokens;
    return tokens;
  };
  for (const { 0: written, index: start } of passage.matchAll(WORD)) {
    const word = written.toLowerCase();
    if (!wanted.has(word)) continue;
    const end = start + written.length;
    hits.push({ start, end, word, from: tokensUpTo(start), to: tokensUpTo(end) });
    uses.set(word, (uses.get(word) ?? 0) + 1);
  }

  let best = { start: 0, end: 0, weight: 0 };
  hits.forEach((first, index) => {
    const seen = new Set<string>();
    let weight = 0;
    for (let last = index; last < hits.length && hits[last]!.to - first.from <= room; last++) {
      const { word, end } = hits[last]!;
      if (seen.has(word)) continue;
      seen.add(word);
      // Whole numbers, so that the same words in another order tie exactly.
      weight += Math.ceil(1e6 / uses.get(word)!);
      const tighter = end - first.start < best.end - best.start;
      if (weight > best.weight || (weight === best.weight && tighter)) {
        best = { start: first.start, end, weight };
      }
    }
  });
  return best;
}

/** Takes the focus, then widens on whichever side has had less, until the budget is spent. */
function grow(steps: Step[], focus: Range, budget: number): Range {
  let first = Math.max(
    0,
    steps.findIndex(({ end }) => end > focus.start),
  );
  let next = first;
  const fits = (step: Step | undefined): boolean => step !== undefined && step.tokens <= budget;
  while (fits(steps[next]) && steps[next]!.start < focus.end) budget -= steps[next++]!.tokens;

  for (let leftLead = 0; fits(steps[first - 1]) || fits(steps[next]);) {
    const leftwards = fits(steps[first - 1]) && (leftLead < 0 || !fits(steps[next]));
    const { tokens } = steps[leftwards ? --first : next++]!;
    budget -= tokens;
    leftLead += leftwards ? tokens : -tokens;
  }
  return first === next
    ? { start: focus.start, end: focus.start }
    : { start: steps[first]!.start, end: steps[next - 1]!.end };
}
