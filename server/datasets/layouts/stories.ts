import { basename, dirname, join, resolve, sep } from 'node:path';
import { firstExisting } from '../../files/folder';
import { Reading } from '../../files/reading';
import { quoted } from '../../system/errors';
import type { Fields, Row } from '../row';
import { plainName } from '../rows/columns';
import { tableRows } from './table';

// Two datasets keep their questions in one table and their passages in another.

/** NarrativeQA: `qaps.csv`, with each document's summary from `summaries.csv` as the passage. */
export async function* narrativeQaRows(reading: Reading): AsyncGenerator<Row> {
  const folder = dirname(reading.file);
  const places = [
    join(folder, 'summaries.csv'),
    join(folder, 'third_party/wikipedia/summaries.csv'),
  ];
  const summaries = await passagesIn(places, 'document_id', 'summary', reading);
  for await (const { fields, line } of tableRows(reading)) {
    const document = cellOf(fields, 'document_id');
    const passage = summaries.get(document);
    if (passage === undefined)
      reading.skip(line, `summaries.csv has no document ${quoted(document)}.`);
    else yield { fields: { ...fields, passage, format: 'abstractive' }, line };
  }
}

/** FairytaleQA: a tale's questions, each of which names one or more sections of its story. */
export async function* fairytaleQaRows(reading: Reading): AsyncGenerator<Row> {
  const tale = basename(reading.file).replace(/(-questions)?\.\w+(\.gz)?$/i, '');
  const folders = dirname(resolve(reading.file)).split(sep);
  const at = folders.lastIndexOf('questions');
  const places = [...(at < 0 ? [] : [folders.with(at, 'section-stories')]), folders].map((folder) =>
    [...folder, `${tale}-story.csv`].join(sep),
  );
  const written = await passagesIn(places, 'section', 'text', reading);
  const sections = new Map([...written].map(([name, text]) => [numbersIn(name)[0], text]));
  for await (const { fields, line } of tableRows(reading)) {
    const wanted = cellOf(fields, 'cor_section');
    const texts = numbersIn(wanted).map((section) => sections.get(section));
    if (texts.length === 0 || texts.includes(undefined)) {
      reading.skip(line, `${tale}-story.csv has no section ${quoted(wanted)}.`);
    } else {
      const id = `${tale}-${cellOf(fields, 'question_id')}`;
      yield { fields: { ...fields, id, passage: texts.join('\n'), format: 'abstractive' }, line };
    }
  }
}

/** A spreadsheet may have saved 1 as 1.0 or 1.00E+00. */
function numbersIn(text: string): number[] {
  return (
    text
      .normalize('NFKC')
      .match(/\d+(\.\d*(e\+?\d+)?)?/gi)
      ?.map(Number) ?? []
  );
}

function cellOf(fields: Fields, column: string): string {
  const cell = Object.entries(fields).find(([name]) => plainName(name) === plainName(column))?.[1];
  return typeof cell === 'string' ? cell.trim() : '';
}

async function passagesIn(
  places: string[],
  id: string,
  passage: string,
  reading: Reading,
): Promise<Map<string, string>> {
  const file = await firstExisting(...places);
  if (!file) {
    throw reading.error(
      undefined,
      `its passages are in a file that is missing. Put it at ${places.join(' or ')}.`,
    );
  }
  const passages = new Map<string, string>();
  for await (const { fields } of tableRows(
    new Reading(file, { ...reading.options, map: { id, passage } }),
  )) {
    passages.set(cellOf(fields, id), cellOf(fields, passage));
  }
  return passages;
}
