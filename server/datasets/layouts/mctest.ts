import { firstExisting } from '../../files/folder';
import { Reading } from '../../files/reading';
import { type Line, linesOf } from '../../files/text';
import { tabbedCells } from '../containers/delimited';
import type { Row } from '../row';

/** A story's id, properties and text come first; then each question and its four options. */
const [STORY_CELLS, QUESTION_CELLS] = [3, 5];

export function looksLikeMcTest(head: string): boolean {
  return /^([^\t\n]*\t){3}"?(one|multiple): /im.test(head);
}

/** MCTest: a story and its questions a line, with the keys on the same line of the `.ans` file. */
export async function* mcTestRows(reading: Reading): AsyncGenerator<Row> {
  const keys = await keysFor(reading);
  let stories = 0;
  for await (const { text, line } of linesOf(reading)) {
    if (text.trim() === '') continue;
    const cells = tabbedCells(text).map(unescaped);
    const storyKeys = keys?.[stories++]?.text.trim().split(/\s+/);
    const count = (cells.length - STORY_CELLS) / QUESTION_CELLS;
    if (!Number.isInteger(count) || count < 1) {
      reading.skip(
        line,
        `this line has ${cells.length} cells. A story with four questions has 23.`,
      );
    } else if (keys && storyKeys?.length !== count) {
      reading.skip(line, `the .ans file lacks this story's ${count} keys. Give each story a line.`);
    } else {
      const qas = Array.from({ length: count }, (_, at) => {
        const start = STORY_CELLS + at * QUESTION_CELLS;
        const [question, ...options] = cells.slice(start, start + QUESTION_CELLS);
        return {
          question: question!.replace(/^(one|multiple):/i, ''),
          options: { label: ['A', 'B', 'C', 'D'], text: options },
          answer: storyKeys?.[at],
        };
      });
      yield { fields: { id: cells[0], passage: cells[2], format: 'multichoice', qas }, line };
    }
  }
  if (keys && keys.length > stories) {
    reading.warn(
      `it has ${stories} stories, and keys for ${keys.length}. Check that they line up.`,
    );
  }
}

async function keysFor(reading: Reading): Promise<Line[] | undefined> {
  const stem = reading.file.replace(/\.\w+(\.gz)?$/i, '');
  const file = await firstExisting(`${stem}.ans`, `${stem}.ANS`);
  if (!file) {
    reading.warn(`its rows have no answers, because ${stem}.ans is not beside it.`);
    return undefined;
  }
  const keys: Line[] = [];
  for await (const line of linesOf(new Reading(file))) if (line.text.trim()) keys.push(line);
  return keys;
}

/** A single `\newline` is only a hard wrap; two make a paragraph. */
function unescaped(cell: string): string {
  return cell
    .replaceAll('\\tab', ' ')
    .split(/(?:\\newline *){2,}/)
    .map((paragraph) => paragraph.replaceAll('\\newline', ' ').replace(/ +/g, ' ').trim())
    .join('\n');
}
