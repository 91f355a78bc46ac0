// What each printed paragraph is: a heading, an item, code, or the rest of an earlier one.
import type { Block, Paragraph, Table } from '../blocks';
import { isCaption, withCaptions } from '../captions';
import { UNREAD_EQUATION } from '../formulas';
import { withGuessedHeadings } from '../readers/plain';
import { endsSentence, unwrapped } from '../wording';
import type { Unwrapper } from './hyphens';
import { isSameSize, type PrintedParagraph } from './paragraphs';
import type { Line } from './pieces';

/** How most of a document is set. */
export interface Body {
  size: number;
  font: string;
  unwrapper: Unwrapper;
}

/** The most figures' labels, captions and tables that may stand inside a sentence. */
const LONGEST_INTERRUPTION = 60;
const LONGEST_HEADING = 150;
/** Below any heading that is larger than the text. */
const BOLD_LEVEL = 1000;

export function blocksOf(printed: (PrintedParagraph | Table)[], body: Body): Block[] {
  const blocks: Block[] = [];
  const captions = new Set<Block>();
  const whole = resumed(withoutScattered(printed, body), body);
  for (const [at, paragraph] of whole.entries()) {
    let block = paragraph.kind === 'table' ? paragraph : blockOf(paragraph, body);
    const [last, next] = [blocks.at(-1), whole[at + 1]];
    // The name of a table or of a chart's axis is set as a small heading is.
    if (block?.kind === 'heading' && block.level === BOLD_LEVEL && next && isFigure(next, body)) {
      block = { kind: 'paragraph', text: block.text };
      captions.add(block);
    }
    const isTitle =
      block?.kind === 'paragraph' && block.text.length < 80 && !endsSentence(block.text);
    if (block && isTitle && next?.kind === 'table') captions.add(block);
    if (block?.kind === 'list' && last?.kind === 'list') last.items.push(block.items[0]!);
    else if (block?.kind === 'paragraph' && last?.kind === 'paragraph' && isFact(last.text))
      last.text += `. ${block.text}`;
    else if (block) blocks.push(block);
  }
  // A heading that only its place gives away is below those that are set as headings.
  const headings = new Set(blocks.filter(({ kind }) => kind === 'heading'));
  const mayBeOne = ({ text }: Paragraph): boolean =>
    headings.size < 3 || /^\p{Lu}[\p{L} ]+$/u.test(text);
  return withGuessedHeadings(withCaptions(blocks, captions), mayBeOne).map((block) =>
    block.kind === 'heading' && !headings.has(block)
      ? { ...block, level: BOLD_LEVEL + block.level }
      : block,
  );
}

function isFigure(block: PrintedParagraph | Table, body: Body): boolean {
  return block.kind === 'table' || isCaption(block.lines[0]!.text) || isLabel(block.lines, body);
}

/** "Key date: 1881" stands as a heading does, but is something to ask about. */
function isFact(text: string): boolean {
  return text.length < 60 && /^[^\d:]+: .*\d/.test(text) && !endsSentence(text);
}

function textOf({ lines, marker = '' }: PrintedParagraph, { unwrapper }: Body): string {
  const ended = lines.map(({ text }, at) => unwrapper.ended(text, lines[at + 1]?.text ?? ''));
  return unwrapped(ended.join('').slice(marker.length));
}

function blockOf(paragraph: PrintedParagraph, body: Body): Block | undefined {
  const { lines, marker } = paragraph;
  const text = textOf(paragraph, body);
  if (isCode(lines, body)) return { kind: 'gap' };
  const level = levelOf(paragraph, body);
  if (level !== undefined) {
    // A number that stands apart from a heading counts it, and is no part of its name.
    const [first, second] = lines[0]!.pieces;
    const isCounted = second && /^\d{1,2}$/.test(first!.text) && !marker;
    return { kind: 'heading', level, text: isCounted ? text.replace(/^\d+ /, '') : text };
  }
  if (marker !== undefined) return { kind: 'list', items: [text] };
  return isLabel(lines, body) ? undefined : { kind: 'paragraph', text };
}

function levelOf({ lines, marker }: PrintedParagraph, body: Body): number | undefined {
  const text = lines.length > 3 ? '' : lines.map((line) => line.text).join(' ');
  const { size, pieces } = lines[0]!;
  if (text.length > LONGEST_HEADING || !/\p{L}{2}/u.test(text) || /[.,;]$|=/.test(text))
    return undefined;
  if (isCaption(text) || (marker && !/\d/.test(marker))) return undefined;
  if (size > body.size * 1.12) return BOLD_LEVEL - Math.round(size);
  const isSetOff = size > body.size * 0.95 && pieces.every(({ font }) => font !== body.font);
  const isName = /^[\d. ]*\p{Lu}/u.test(text) && text.length < 80 && !endsSentence(text);
  return isSetOff && isName && !isFact(text) ? BOLD_LEVEL : undefined;
}

function isCode(lines: Line[], body: Body): boolean {
  const isTyped = ({ pieces }: Line): boolean => pieces.every(({ font }) => font === 'monospace');
  const hasSigns = lines.some(({ text }) => /[={}<>$#_|\\]|\w\(|\s--?[a-z]|::/.test(text));
  return body.font !== 'monospace' && lines.every(isTyped) && hasSigns;
}

/** The figures and names that are scattered over a chart. */
function isLabel(lines: Line[], body: Body): boolean {
  const isBrief = ({ text, size }: Line): boolean =>
    !/\p{L}{2}|=/u.test(text) ||
    (size < body.size * 0.9 && text.split(' ').length < 4 && !endsSentence(text));
  return lines.every(isBrief);
}

/** A displayed formula has a relation, and hardly a word. */
function isFormula({ text }: Line): boolean {
  if (text === UNREAD_EQUATION) return true;
  return /[=≈≤≥<>∝→]/.test(text) && (text.match(/\p{L}{4,}/gu)?.length ?? 0) < 2;
}

/** Sums and large brackets scatter a formula over many baselines, and a part of it would be false. */
function withoutScattered(
  printed: (PrintedParagraph | Table)[],
  body: Body,
): (PrintedParagraph | Table)[] {
  const isScrap = (block?: PrintedParagraph | Table): block is PrintedParagraph =>
    block?.kind === 'printed' &&
    block.lines.every(
      (line) => !/\p{L}{5}/u.test(line.text) && line.text.split(/\p{L}{2,} /u).length < 3,
    );
  const kept: (PrintedParagraph | Table)[] = [];
  for (let from = 0, to = 1; from < printed.length; from = to++) {
    const first = printed[from]!;
    while (isScrap(first) && isScrap(printed[to])) to++;
    const lines = printed
      .slice(from, to)
      .filter(isScrap)
      .flatMap((block) => block.lines);
    const isScattered =
      lines.some(isFormula) &&
      lines.some(({ y, page }, at) => page === lines[at - 1]?.page && y < lines[at - 1]!.y);
    if (!isScattered) for (const block of printed.slice(from, to)) kept.push(block);
    else
      kept.push({
        kind: 'printed',
        edge: 0,
        lines: [{ ...lines.find(isFormula)!, size: body.size, text: UNREAD_EQUATION }],
      });
  }
  return kept;
}

/** Joins a sentence that a figure, a table or a formula interrupts. The former then follow it. */
function resumed(printed: (PrintedParagraph | Table)[], body: Body): (PrintedParagraph | Table)[] {
  const joined: (PrintedParagraph | Table)[] = [];
  let open: PrintedParagraph | undefined;
  let passed = 0;
  for (const block of printed) {
    if (block.kind === 'printed' && !isCode(block.lines, body)) {
      const [last, first] = [open?.lines.at(-1), block.lines[0]!];
      const fits =
        last &&
        isSameSize(last, first) &&
        block.marker === undefined &&
        passed < LONGEST_INTERRUPTION;
      if (open && fits && resumes(last, block.lines, passed > 0)) {
        for (const line of block.lines) open.lines.push(line);
        passed = 0;
        continue;
      }
      const isAside = first.size < body.size * 0.93 || isFigure(block, body);
      if (!isAside) [open, passed] = [levelOf(block, body) ? undefined : block, -1];
    } else if (block.kind === 'printed') open = undefined;
    passed++;
    joined.push(block);
  }
  return joined;
}

function resumes(last: Line, lines: Line[], isInterrupted: boolean): boolean {
  const first = lines[0]!;
  if (lines.every(isFormula)) return true;
  const isValue = lines.length === 1 && !/\p{L}{2}/u.test(first.text) && !isInterrupted;
  if (isValue && /[:\p{Ll}]$/u.test(last.text)) return true;
  if (/^\p{Ll}/u.test(first.text)) return !/[.!?]$/.test(last.text);
  const isCut = last.text.length > 30 && /(?:\p{L}[-,]| \p{Ll}+)$/u.test(last.text);
  const hasTurned = first.page !== last.page || first.y < last.y;
  return isInterrupted && isCut && hasTurned && lines.length > 1 && !isCaption(first.text);
}
