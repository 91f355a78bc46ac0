// From what the author pointed at to calls on the model. All reading is done here, first: a
// mistake in the input should not have to wait for the model to load.
import { hasAnswer, passageOf } from '../../generation/request';
import { partsOf } from '../../generation/shards';
import type { Example, Format, Passage } from '../../records/example';
import { InputError } from '../../system/errors';
import type { Reporter } from '../../system/reporter';
import { accountant, type Asker, topicKey } from './asker';
import { isBlank, itemsAt, wordCount } from './files';
import { fillGaps, materialOf } from './gaps';
import { selectedRows } from './rows';
import { proseOf } from './selection';
import type { ChosenAnswer, Held, Subject } from './subject';

export interface Agenda {
  /** The questions that it means to write. */
  total: number;
  carryOut(asker: Asker): Promise<unknown>;
}

export async function agendaFor(
  subject: Subject,
  { formats, known }: { formats: Format[]; known: Held[] },
  reporter: Reporter,
): Promise<Agenda> {
  switch (subject.kind) {
    case 'selection': {
      const { passages, answer, around = [] } = proseOf(subject.selection);
      if (answer) return onWords([...passages, ...around], answer, formats);
      const scaled = Math.round(wordCount(passages) / subject.wordsPerQuestion);
      return onProse(passages, formats, Math.max(subject.count, scaled));
    }
    case 'answer':
      return onChosen(subject.chosen);
    case 'documents': {
      const passages = [];
      for await (const item of itemsAt(subject, ['documents'], reporter)) {
        if ('passage' in item) passages.push(item.passage);
      }
      return onProse(passages, formats, subject.count);
    }
    case 'dataset':
      return onRows(await unaskedRows(subject, known, reporter), formats);
    case 'rows': {
      const { rows, answer } = await selectedRows(subject.rows, reporter);
      return answer
        ? onWords([passageOf(rows[0]!)], answer, formats, rows[0])
        : onRows(rows, formats);
    }
    case 'gaps': {
      const material = await materialOf(subject.sources, reporter);
      return {
        total: Object.values(subject.missing).reduce((sum, count) => sum + count, 0),
        carryOut: (asker) => fillGaps(asker, material, subject.missing, reporter),
      };
    }
  }
}

function onProse(passages: Passage[], formats: Format[], count: number): Agenda {
  return {
    total: count,
    carryOut: async (asker) => {
      for (const part of partsOf({ passages, formats, count }))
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

/** A second run takes up where the first one stopped. */
async function unaskedRows(
  { dataset, blank, count }: Extract<Subject, { kind: 'dataset' }>,
  known: Held[],
  reporter: Reporter,
): Promise<Example[]> {
  const hasTopic = accountant(known.map(topicKey));
  const hasPassage = accountant(known.map(({ passage }) => passage));
  const rows: Example[] = [];
  let asked = 0;
  for await (const item of itemsAt(dataset, ['datasets'], reporter)) {
    if (!('row' in item) || (blank && !isBlank(item.row))) continue;
    const { row } = item;
    if (hasAnswer(row) ? hasTopic(topicKey(row)) : hasPassage(row.passage)) asked++;
    else if (rows.push(row) === count) break;
  }
  if (rows.length === 0) {
    throw new InputError(
      `The set already has a question on each of these rows of ${dataset.path}. ` +
        'Top Up replaces rejected ones; for another round, choose another set.',
    );
  }
  if (asked > 0) reporter.warn(`Passed over ${asked} of the rows: the set has questions on them.`);
  return rows;
}
