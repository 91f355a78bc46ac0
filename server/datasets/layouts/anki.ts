// Anki's "Notes in Plain Text": settings that open with #, then a note a row.
import { textOfHtml } from '../../documents/readers/html';
import type { Reading } from '../../files/reading';
import { splitNamed } from '../../files/split-names';
import { headOf } from '../../files/text';
import { delimitedCells, sampleOf } from '../containers/delimited';
import type { Fields, Row } from '../row';
import { widthOf } from './header';

const SETTING =
  /^#(separator|html|tags|columns|notetype|deck|if matches|(?:tags|deck|guid|notetype) column):(.*)/i;

const SEPARATORS = new Map(
  Object.entries({ tab: '\t', comma: ',', semicolon: ';', space: ' ', pipe: '|', colon: ':' }),
);

const CLOZE = /\{\{c(\d+)::((?:(?!\{\{|\}\}).)*)\}\}/gs;

export function hasAnkiSettings(head: string): boolean {
  return SETTING.test(head.trimStart());
}

/** Older exports have no settings: only questions, a tab, and their answers. */
export function looksLikeCards(head: string): boolean {
  const sample = sampleOf(head, '\t');
  const asking = sample.filter(([front = '']) => /\?(<[^<>]*>|\s)*$|\{\{c\d/.test(front));
  return (
    asking.length > sample.length / 2 && sample.every((cells) => [2, 3].includes(widthOf(cells)))
  );
}

export async function* ankiRows(reading: Reading): AsyncGenerator<Row> {
  const head = await headOf(reading);
  const lines = head.split('\n');
  const top = lines.findIndex((line) => line.trim() !== '' && !line.trimStart().startsWith('#'));
  const settings = new Map(
    lines.slice(0, top).flatMap((line) => {
      const [, name, value] = SETTING.exec(line.trimStart()) ?? [];
      return name ? [[name.toLowerCase(), value!.trim() || value!.charAt(0)] as const] : [];
    }),
  );
  const named = settings.get('separator');
  const separator = named
    ? (SEPARATORS.get(named.toLowerCase()) ?? named)
    : (['\t', '|', ';'].find((mark) => lines[top]?.includes(mark)) ?? ',');
  const isHtml = !/false/i.test(settings.get('html') ?? '');
  const placeOf = (name: string): number => Number(settings.get(`${name} column`)) - 1;
  const places = ['guid', 'deck', 'tags', 'notetype'].map(placeOf);

  for await (const { cells, line } of delimitedCells(reading, separator)) {
    if (line <= top || top < 0) continue;
    const [guid, deck, tagged = ''] = places.map((at) => cells[at]);
    const [front = '', back = '', ...more] = cells.filter((_, at) => !places.includes(at));
    const textOf = isHtml ? wordsOf : (text: string): string => text;
    const tags = tagged.split(/\s+/).filter(Boolean);
    const splitTag = tags.find((tag) => tag.startsWith('split::') && splitNamed(tag.slice(7)));
    const others = tags.filter((tag) => tag !== splitTag);
    const own = {
      // Our own export adds a mark of the file to the row's id.
      id: guid?.replace(/@[\da-f]{8}$/, ''),
      split: splitTag?.slice(7),
      deck,
      tags: others.length > 0 ? others : undefined,
      ...Object.fromEntries(more.map((cell, at) => [`field_${at + 3}`, textOf(cell)])),
    };
    const question = textOf(front);
    const clozes = clozesIn(question).map((card) => ({ ...card, extra: textOf(back) }));
    const cards = clozes.length > 0 ? clozes : [{ question, ...backOf(back, textOf) }];
    if (question.trim() === '') {
      reading.skip(line, 'the front of the note has no text. Add some.');
    } else if (clozes.length === 0 && back.trim() === '') {
      reading.skip(line, 'the note has no back. Add one, or check the line #separator.');
    } else {
      for (const card of cards) yield { fields: { passage: '', ...card, ...own }, line };
    }
  }
}

/** Anki's editor ends a line with `<br>`, and its older versions with a `<div>`. */
function wordsOf(html: string): string {
  // A sign stands in for each line's end, which HTML's text would lose.
  const marked = html.replace(/\[sound:[^[\]]*\]/g, '').replace(/<br\s*\/?>|(?=<div>)/gi, '␤');
  const lines = textOfHtml(marked).replaceAll('\u00a0', ' ').split('␤');
  return lines
    .map((line) => line.trim())
    .join('\n')
    .trim();
}

/** Our own export follows the answer with other answers, and quotes the passage. */
function backOf(back: string, textOf: (html: string) => string): Fields {
  const [answered = '', quotation = ''] = back.split('<blockquote><small>');
  const [text, ...answers] = answered.split('<br>or ').map(textOf);
  const near = textOf(quotation.split('<b>')[0]!).length;
  return { passage: textOf(quotation), answer: { text, near }, answers };
}

/** A card for each number among a note's gaps, as Anki makes. */
function clozesIn(text: string): Fields[] {
  const wordsIn = (gap: string): string => gap.split('::')[0]!;
  const gaps = [...text.matchAll(CLOZE)];
  return [...new Set(gaps.map(([, number]) => number))].map((asked) => ({
    question: text.replace(CLOZE, (_, number: string, gap: string) =>
      number === asked ? '_____' : wordsIn(gap),
    ),
    answer: gaps.flatMap(([, number, gap]) => (number === asked ? wordsIn(gap!) : [])).join(', '),
  }));
}
