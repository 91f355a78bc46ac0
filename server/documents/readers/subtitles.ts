// SRT and WebVTT.
import { decodeHTML } from 'entities';
import type { Block, Paragraph } from '../blocks';
import { Lines } from '../lines';
import { hasWords } from '../wording';

const TIME = String.raw`((?:\d+:){1,2}\d+(?:[.,]\d+)?)`;
export const TIMING = new RegExp(String.raw`^\s*${TIME} *--> *${TIME}`);
/** Tags, SubStation's styles, sounds such as "[Music]", and what marks a change of speaker. */
const NOT_SPOKEN =
  /<rt>[^<]*|<\/?(?:[biuc]|v|font|lang|ruby|rt)(?:[. ][^<>]*)?>|<\d[\d:.]+>|\{\\[^{}]*\}|\[\p{L}[\p{L} ,'_-]{2,}\]|\((?:laugh\w+|applause|music|inaudible)\)|[♪♫]/giu;
const NEW_SPEAKER = /^(?:>>+|- (?!\d)|-(?=\p{Lu}))\s*/u;

/** Speech has no paragraphs, so one ends at a sentence's end, after a pause or once it is long. */
const PAUSE_SECONDS = 2;
const LENGTH = { least: 200, enough: 700, most: 1500 };

interface Spoken {
  text: string;
  start: number;
  end: number;
  /** The seconds of silence before it. */
  pause: number;
}

export function subtitleBlocks(text: string): Block[] {
  const paragraphs: Paragraph[] = [];
  let previous = '';
  for (const { text: words, start, end, pause } of spokenIn(new Lines(text))) {
    const open = paragraphs.at(-1);
    const length = open?.text.length ?? 0;
    const rests = pause >= PAUSE_SECONDS && length >= LENGTH.least;
    const ended = /(?<!\b(?:Mrs?|Ms|Dr|St|\p{Lu})|\.)[.!?。！？]["'”’)]?$/u.test(
      previous.slice(-8),
    );
    if (!open || length >= LENGTH.most || (ended && (rests || length >= LENGTH.enough)))
      paragraphs.push({ kind: 'paragraph', text: words, start, end });
    else Object.assign(open, { text: `${open.text}\n${words}`, end });
    previous = words;
  }
  return paragraphs;
}

function* spokenIn(lines: Lines): Generator<Spoken> {
  let [isSpeech, silentFrom, pause, previous, opensCue] = [true, 0, 0, '', false];
  for (let at = 0; at < lines.count; at++) {
    const line = lines.textOf(at).trim();
    const [, from, to] = TIMING.exec(line) ?? [];
    if (from && to) {
      pause = Math.max(pause, secondsOf(from) - silentFrom);
      [isSpeech, opensCue, silentFrom] = [true, true, secondsOf(to)];
      continue;
    }
    const followsBlank = at === 0 || !lines.textOf(at - 1).trim();
    if (followsBlank && /^(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)/.test(line)) isSpeech = false;
    if (!isSpeech || isCueName(lines, at, followsBlank)) continue;
    const text = decodeHTML(line.replace(NOT_SPOKEN, '')).trim().replace(NEW_SPEAKER, '');
    if (!hasWords(text)) continue;
    // Captions that roll up start each cue with the last line of the one before.
    if (!opensCue || text !== previous) {
      yield { text, ...lines.placeOf(at, at + 1), pause };
      pause = 0;
    }
    [previous, opensCue] = [text, false];
  }
}

function isCueName(lines: Lines, at: number, followsBlank: boolean): boolean {
  const isNumber = /^\s*\d+\s*$/.test(lines.textOf(at));
  if (TIMING.test(lines.textOf(at + 1))) return isNumber || followsBlank;
  // Some files have a blank line after every line.
  return (
    isNumber && followsBlank && !lines.textOf(at + 1).trim() && TIMING.test(lines.textOf(at + 2))
  );
}

function secondsOf(time: string): number {
  return time.split(':').reduce((sum, part) => sum * 60 + Number(part.replace(',', '.')), 0);
}
