// From what the author pointed at to calls on the model. All reading is done here, first: a
// mistake in the input should not have to wait for the model to load.
import { hasAnswer, passageOf } from '../../generation/request';
import { partsOf, usualCount } from '../../generation/shards';
import { type Example, type Format, type Passage, placeOf } from '../../records/example';
import { InputError } from '../../system/errors';
import type { Reporter } from '../../system/reporter';
import type { Spot } from '../sources/spots';
import { type Sighting, sightingOf } from '../sources/watched';
import { accountant, type Asker, topicKey } from './asker';
import { askAboutEdits } from './edited';
import { isBlank, itemsAt, wordCount } from './files';
import { fillGaps, materialOf } from './gaps';
import { selectedRows } from './rows';
import { proseOf } from './selection';
import type { ChosenAnswer, Held, Subject } from './subject';

export interface Agenda {
  /** The questions that it means to write. */
  total: number;
  carryOut(asker: Asker): Promise<unknown>;
  /** All that was read for it, asked about or not. */
  read?: Spot[];
  sightings?: Sighting[];
}

export async function agendaFor(
  subject: Subject,
  { formats, known }: { formats: Format[]; known: Held[] },
  reporter: Reporter,
): Promise<Agenda> {
  switch (subject.kind) {
    case 'selection': {
      const { passages, answer, around = [], all } = proseOf(subject.selection);
      const { file: path } = subject.selection;
      const seen = { read: all, sightings: path ? [sightingOf({ path }, all)] : [] };
      if (answer) return { ...onWords([...passages, ...around], answer, formats), ...seen };
      const scaled = Math.round(wordCount(passages) / subject.wordsPerQuestion);
      return { ...onProse(passages, formats, Math.max(subject.count, scaled)), ...seen };
    }
    case 'answer':
      return onChosen(subject.chosen);
    case 'documents':
      return onDocuments(subject, formats, reporter);
    case 'dataset': {
      const { rows, all } = await unaskedRows(subject, known, reporter);
      const sighting = all ? sightingOf(subject.dataset, all) : subject.dataset;
      return { ...onRows(rows, formats), sightings: [sighting] };
    }
    case 'edits':
      return {
        total: subject.replacements.length + subject.added.length,
        carryOut: (asker) => askAboutEdits(asker, subject, formats),
        read: [...subject.replacements.map(({ spot }) => spot), ...subject.added],
      };
    case 'rows': {
      const { rows, answer } = await selectedRows(subject.rows, reporter);
      const agenda = answer
        ? onWords([passageOf(rows[0]!)], answer, formats, rows[0])
        : onRows(rows, formats);
      return { ...agenda, sightings: [subject.rows.dataset] };
    }
    case 'gaps': {
      const material = await materialOf(subject.sources, reporter);
      return {
        total: Object.values(subject.missing).reduce((sum, count) => sum + count, 0),
        carryOut: (asker) => fillGaps(asker, material, subject.missing, reporter),
        read: [...material.passages, ...material.rows.map(spotOf)],
      };
    }
  }
}

async function onDocuments(
  { path, read, count, limit, answer }: Extract<Subject, { kind: 'documents' }>,
  formats: Format[],
  reporter: Reporter,
): Promise<Agenda> {
  const byFile = new Map<string, Passage[]>([[path, []]]);
  for await (const item of itemsAt({ path, read }, ['documents'], reporter)) {
    if ('passage' in item && !byFile.get(item.file)?.push(item.passage))
      byFile.set(item.file, [item.passage]);
  }
  const all = [...byFile.values()].flat();
  if (all.length === 0)
    throw new InputError(`${path} holds no prose to ask about. Give at least one sentence.`);
  const passages = all.slice(0, limit);
  const total =
    count ?? (answer === undefined ? usualCount(passages) : Math.max(formats.length, 1));
  return {
    ...onProse(passages, formats, total, answer === undefined ? undefined : { text: answer }),
    read: all,
    sightings: [...byFile].map(([file, spots]) => sightingOf({ path: file, read }, spots)),
  };
}

function onProse(
  passages: Passage[],
  formats: Format[],
  count: number,
  answer?: { text: string },
): Agenda {
  return {
    total: count,
    carryOut: async (asker) => {
      for (const part of partsOf({ passages, formats, count, answer }))
        await asker.prose({ count, ...part });
    },
  };
}

function onRows(rows: Example[], formats: Format[]): Agenda {
  return { total: rows.length, carryOut: (asker) => asker.rows(rows, formats) };
}

/** Words of a passage are no answer to a yes/no question, so that format sits this one out. */
function onWords(
  passages: Passage[],
  answer: ChosenAnswer['answer'],
  wanted: Format[],
  row?: Example,
): Agenda {
  const suited = wanted.filter((format) => format !== 'boolean');
  const formats: Format[] = suited.length > 0 ? suited : ['extractive'];
  return {
    total: formats.length,
    carryOut: (asker) => asker.answer(passages, answer, formats, row),
  };
}

function onChosen({ answer, distractors = [], ...row }: ChosenAnswer): Agenda {
  const { format, components = {} } = row;
  if (distractors.length === 0 && Object.keys(components).every((name) => name === 'Topic')) {
    return { total: 1, carryOut: (asker) => asker.answer([passageOf(row)], answer, [format]) };
  }
  const answerStart = format === 'abstractive' ? undefined : answer.start;
  return onRows([{ ...row, id: '', answer: answer.text, answerStart, distractors }], [format]);
}

function spotOf(row: Example): Spot {
  return { ...passageOf(row), source: placeOf(row), row };
}

/** A second run takes up where the first one stopped. `all` is absent if the file was not read to its end. */
async function unaskedRows(
  { dataset, blank, count }: Extract<Subject, { kind: 'dataset' }>,
  known: Held[],
  reporter: Reporter,
): Promise<{ rows: Example[]; all?: Spot[] }> {
  const hasTopic = accountant(known.map(topicKey));
  const hasPassage = accountant(known.map(({ passage }) => passage));
  const rows: Example[] = [];
  let asked = 0;
  let all: Spot[] | undefined = [];
  for await (const item of itemsAt(dataset, ['datasets'], reporter)) {
    if (!('row' in item)) continue;
    const { row } = item;
    // A file of chunks is read on, so that the set can tell which ones are new later.
    if (!hasAnswer(row)) all.push(spotOf(row));
    else if (rows.length === count) {
      all = undefined;
      break;
    }
    if (rows.length === count || (blank && !isBlank(row))) continue;
    if (hasAnswer(row) ? hasTopic(topicKey(row)) : hasPassage(row.passage)) asked++;
    else rows.push(row);
  }
  if (rows.length === 0) {
    throw new InputError(
      `The set already has a question on each of these rows of ${dataset.path}. ` +
        'Top Up replaces rejected ones; for another round, choose another set.',
    );
  }
  if (asked > 0) reporter.warn(`Passed over ${asked} of the rows: the set has questions on them.`);
  return { rows, all };
}
