import { passagesOf, type ProseOptions } from '../../documents/passages';
import { documentLayoutOf } from '../../documents/recognise';
import { extensionOf } from '../../files/folder';
import type { ProseRequest } from '../../generation/request';
import type { Passage } from '../../records/example';
import { InputError } from '../../system/errors';
import type { Selection } from './subject';

/** A selection of at most this many words is an answer. */
export const MOST_ANSWER_WORDS = 8;

interface SelectedProse extends Pick<ProseRequest, 'passages' | 'answer'> {
  /** Beside an answer: the paragraphs around its own, in which to look for distractors. */
  around?: Passage[];
  /** The whole document. */
  all: Passage[];
}

/** What a selection asks for: questions on its passages, or on a few words in their paragraph. */
export function proseOf(given: Selection): SelectedProse {
  const selection = { ...given, layout: layoutOf(given) };
  const { text, start, end, layout, paragraphs, file } = selection;
  const located = (passage: Passage): Passage =>
    file ? passage : { ...passage, source: undefined };
  // The whole document is parsed, since only it tells prose from the inside of a code block.
  const all = passagesOf(text, { layout, file });
  // A cursor at either end of a paragraph is in it.
  const slack = Number(start === end);
  const touched = all.filter(
    ({ source }) => source!.start! < end + slack && source!.end! > start - slack,
  );

  const paragraph = touched.length === 1 && !paragraphs ? touched[0]! : undefined;
  const answer = paragraph && answerIn(paragraph, selection);
  if (answer) {
    const at = all.indexOf(paragraph);
    const around = [1, -1, 2, -2].flatMap((step) => all[at + step] ?? []).map(located);
    return { passages: [located(paragraph)], answer, around, all };
  }

  const passages = touched
    .flatMap((passage) => (paragraphs ? passage : clipped(passage, selection)))
    .map(located);
  if (passages.length === 0) {
    throw new InputError(
      `${start === end ? 'The cursor is in' : 'The selection holds'} no prose: headings, code and ` +
        'front matter are left out. Select a passage, or a few words of one as the answer.',
    );
  }
  return { passages, all };
}

/** The editor takes subtitles for plain text, and LaTeX or MDX too without an extension for them. */
function layoutOf({ layout, file, text }: Selection): Selection['layout'] {
  return layout === 'text' && file ? (documentLayoutOf(extensionOf(file), text) ?? layout) : layout;
}

/** A piece of a notebook is no notebook. */
function passagesOfPiece(piece: string, { layout, ...options }: ProseOptions): Passage[] {
  return passagesOf(piece, { ...options, layout: layout === 'notebook' ? 'markdown' : layout });
}

function answerIn(
  paragraph: Passage,
  { text, start, end, layout }: Selection,
): ProseRequest['answer'] {
  const selected = text.slice(start, end).trim().replace(/\s+/g, ' ');
  if (selected.split(' ').length > MOST_ANSWER_WORDS) return undefined;
  // As it stands if it can be: alone, "1931." would be read as the start of a list.
  const words = [
    selected,
    passagesOfPiece(selected, { layout })[0]?.text,
    selected.replace(/[*_`[\]]/g, ''),
  ].find((candidate) => candidate && paragraph.text.includes(candidate));
  if (!words || words === paragraph.text || !/[\p{L}\p{N}]/u.test(words)) return undefined;

  // Markup shifts every offset, but the selected occurrence keeps its rank among the others.
  const before = text.slice(paragraph.source!.start, Math.max(start, paragraph.source!.start!));
  const plainBefore = passagesOfPiece(`${before}x`, { layout })[0]?.text.slice(0, -1) ?? '';
  const rank = occurrences(words, plainBefore).length;
  const places = occurrences(words, paragraph.text);
  return { text: words, start: places[rank] ?? places.at(-1) };
}

/** The selected part of a paragraph. */
function clipped(paragraph: Passage, { text, start, end, layout, file }: Selection): Passage[] {
  const whole = paragraph.source!;
  const [from, to] = [Math.max(start, whole.start!), Math.min(end, whole.end!)];
  if (from === whole.start && to === whole.end) return [paragraph];
  const line = text.slice(0, from).split(/\r\n?|\n/).length;
  const parts = passagesOfPiece(text.slice(from, to), { layout, file, offset: from });
  // Alone, a piece may be cut inside a tag, or lack a command that is defined elsewhere.
  const isFaithful = parts.every((part) => paragraph.text.includes(part.text.replace(/\.$/, '')));
  if (!isFaithful && layout !== 'text' && layout !== 'markdown') return [paragraph];
  return parts.map((part) => ({
    text: part.text,
    topic: paragraph.topic,
    source: { ...part.source!, line },
  }));
}

export function occurrences(words: string, text: string): number[] {
  const places = [];
  for (let at = text.indexOf(words); at >= 0; at = text.indexOf(words, at + 1)) places.push(at);
  return places;
}
