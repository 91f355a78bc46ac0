// Choosing words of a passage from the keyboard.

/** UTF-16 offsets. `focus` is the end that moves. */
export interface Span {
  anchor: number;
  focus: number;
}

export type Stride = 'word' | 'sentence';

/**
 * The selection after an arrow key: the next word, or the first word of the next sentence. With
 * `extend`, it reaches to there from the word at which it began.
 */
export function moved(text: string, span: Span, by: Stride, step: 1 | -1, extend: boolean): Span {
  const words = wordsIn(text);
  if (words.length === 0) return span;
  const wordAt = (offset: number): number =>
    Math.max(
      words.findLastIndex(({ start }) => start <= offset),
      0,
    );
  const forward = span.focus > span.anchor;
  const anchor = wordAt(forward ? span.anchor : span.anchor - 1);
  const focus = wordAt(forward ? span.focus - 1 : span.focus);

  const from = extend ? focus : (step > 0 ? Math.max : Math.min)(anchor, focus);
  const stops = words.flatMap(({ opens }, at) => (by === 'word' || opens ? [at] : []));
  const to = (step > 0 ? stops.find((at) => at > from) : stops.findLast((at) => at < from)) ?? from;
  const [first, last] = [words[extend ? anchor : to]!, words[to]!];
  return first.start <= last.start
    ? { anchor: first.start, focus: last.end }
    : { anchor: first.end, focus: last.start };
}

/** The first word that ends after `offset`. */
export function wordFrom(text: string, offset: number): Span | undefined {
  const word = wordsIn(text).find(({ end }) => end > offset);
  return word && { anchor: word.start, focus: word.end };
}

function wordsIn(text: string): { start: number; end: number; opens: boolean }[] {
  const words = new Intl.Segmenter(undefined, { granularity: 'word' });
  const sentences = new Intl.Segmenter(undefined, { granularity: 'sentence' }).segment(text);
  return [...sentences].flatMap((sentence) =>
    [...words.segment(sentence.segment)]
      .filter(({ isWordLike }) => isWordLike)
      .map(({ index, segment }, at) => {
        const start = sentence.index + index;
        return { start, end: start + segment.length, opens: at === 0 };
      }),
  );
}
