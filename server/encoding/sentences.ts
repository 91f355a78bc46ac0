/* eslint-disable @typescript-eslint/unbound-method -- wink's selectors are plain functions. */
import winkNLP, { type WinkMethods } from 'wink-nlp';
import { english } from '../language/english';
import type { Range } from './tokenizer';

/** A blank line, or the line end before a list item. Any other line end is a hard wrap. */
const BLOCK_END = /\n(?=[ \t\r]*(?:\n|[-*•] |\d{1,2}[.)] ))/g;
/** A stop between a whole word and a capital. Most prose has no other, and needs no splitter. */
const SURE_END = /(?<= \p{Ll}{4,}[.!?])\s(?=\s*\p{Lu})/gu;
const INNER_STOP = /[.!?]\s*\S/;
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
  const ends = [...text.matchAll(BLOCK_END), ...text.matchAll(SURE_END)];
  const blocks = [0, ...ends.map(({ index }) => index).sort((a, b) => a - b)];
  const starts = blocks.flatMap((from, index) => [
    from,
    ...laterStarts(text.slice(from, blocks[index + 1])).map((start) => from + start),
  ]);
  return starts.flatMap((from, index) => {
    const stretch = text.slice(from, starts[index + 1]);
    const start = from + stretch.length - stretch.trimStart().length;
    const end = from + stretch.trimEnd().length;
    return start < end ? { start, end } : [];
  });
}

/** Where a block's sentences begin, after its first. */
function laterStarts(text: string): number[] {
  if (!INNER_STOP.test(text)) return [];
  const block = plainText(text);
  splitter ??= winkNLP(english(), ['sbd']);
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
