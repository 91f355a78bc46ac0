/* eslint-disable @typescript-eslint/unbound-method -- wink's selectors are plain functions. */
import model from 'wink-eng-lite-web-model';
import winkNLP, { type WinkMethods } from 'wink-nlp';
import type { Range } from './tokenizer';

/** A blank line, or the line end before a list item. Any other line end is a hard wrap. */
const BLOCK_END = /\n(?=[ \t\r]*(?:\n|[-*•] |\d{1,2}[.)] ))/g;
/** What the splitter takes for a sentence's end and is none: `"Why?" she asked`, "Fig. 3". */
const FALSE_END = /(?<=[!?]["”)]+ +)\p{Ll}|(?<=\b(?:[Ff]igs?|[Ee]qs?|Ch|Sec|pp?)\. +)\d/uy;

let splitter: WinkMethods | undefined;
/** A dataset's rows on one passage come together. */
let last: { text: string; sentences: Range[] } | undefined;

/** The sentences of a text, in order. Together they hold all of it but the space between them. */
export function sentencesOf(text: string): Range[] {
  if (last?.text !== text) last = { text, sentences: split(text) };
  return last.sentences.map((sentence) => ({ ...sentence }));
}

function split(text: string): Range[] {
  const blocks = [0, ...[...text.matchAll(BLOCK_END)].map(({ index }) => index)];
  const starts = blocks.flatMap((from, index) => [
    from,
    ...laterStarts(plainText(text.slice(from, blocks[index + 1]))).map((start) => from + start),
  ]);
  return starts.flatMap((from, index) => {
    const stretch = text.slice(from, starts[index + 1]);
    const start = from + stretch.length - stretch.trimStart().length;
    const end = from + stretch.trimEnd().length;
    return start < end ? { start, end } : [];
  });
}

/** Where a block's sentences begin, after its first. */
function laterStarts(block: string): number[] {
  splitter ??= winkNLP(model, ['sbd']);
  const document = splitter.readDoc(block);
  const spans = document.sentences().out(splitter.its.span) as unknown as [number, number][];
  let cursor = 0;
  const ends = document
    .tokens()
    .out()
    .map((token) => {
      const start = block.indexOf(token, cursor);
      if (start >= 0) cursor = start + token.length;
      return cursor;
    });
  return spans
    .slice(1)
    .map(([first]) => ends[first - 1]!)
    .filter((end) => {
      FALSE_END.lastIndex = end + block.slice(end).search(/\S|$/);
      return !FALSE_END.test(block);
    });
}

/**
 * A block as the splitter reads best, unit for unit so that offsets carry over. It breaks words at
 * letters such as "ř", takes the "C." of "°C." for an initial and a list's "1." for a sentence, reads
 * past a stop after an address or before a single quote, and is slow on very long unbroken runs.
 */
function plainText(block: string): string {
  return block
    .replace(/\s/g, ' ')
    .replace(/https?:\/\/\S+|\S{100,}/g, (run) => 'word'.padEnd(run.length - 1) + run.slice(-1))
    .replace(/(?!\p{ASCII})[\p{LC}\p{M}]/gu, (letter) => {
      const base = /^[a-z]/i.exec(letter.normalize('NFD'))?.[0];
      return (base ?? (/\p{Lu}/u.test(letter) ? 'X' : 'x')).repeat(letter.length);
    })
    .replace(/’/g, "'")
    .replace(/(?<=[.!?])'(?= )/g, '"')
    .replace(/^( *\d{1,2})\.(?= )/, '$1)')
    .replace(/(?<=°[CF])\.(?= +\p{Lu})/gu, '!');
}
