import { text as readAll } from 'node:stream/consumers';
import { type Command, InvalidArgumentError } from 'commander';
import { doubtOf } from '../answering/check';
import { type Format, FORMATS } from '../datasets/example';
import { passagesOf, readProse } from '../datasets/prose';
import { isProse } from '../datasets/read';
import { InputError } from '../errors';
import type { Question } from '../generation/question';
import { QuestionWriter } from '../generation/question-writer';
import { type DatasetFlags, readOptionsOf, readRows, withDatasetFlags } from './dataset-flags';
import { beamsOption, modelCommand, type ModelFlags, readerOption, wholeNumber } from './options';
import { Terminal } from './terminal';

interface GenerateFlags extends ModelFlags, Omit<DatasetFlags, 'format'> {
  answer?: string;
  format?: Format[];
  count?: number;
  beams?: number;
}

type Job = (writer: QuestionWriter) => AsyncIterable<Question>;

export function addGenerate(program: Command): void {
  withDatasetFlags(modelCommand(program, 'generate <path>', 'write questions (- reads stdin)'))
    .option('--answer <text>', 'ask about this answer, and propose none')
    .option('--format <names>', `any of ${FORMATS.join(', ')}; commas mix them`, formatList)
    .option('--count <n>', 'how many questions in all', wholeNumber(1))
    .addOption(beamsOption())
    .option('--no-check', 'have no reader check the questions')
    .addOption(readerOption('the reader of extractive questions (default: by dev F1)'))
    .action(async (path: string, flags: GenerateFlags) => {
      const terminal = new Terminal(flags);
      // The input is read first: a mistake in it should not have to wait for a download.
      const prose = path === '-' || (await isProse(path, { layout: flags.layout }));
      const job = await (prose ? proseJob : datasetJob)(path, flags, terminal);
      const writer = await QuestionWriter.open(flags, terminal);
      try {
        for await (const question of job(writer)) await terminal.print(question, shown(question));
      } finally {
        await writer.close();
      }
    });
}

async function proseJob(path: string, flags: GenerateFlags, terminal: Terminal): Promise<Job> {
  const { answer, format: formats, count, beams, limit } = flags;
  const all =
    path === '-'
      ? passagesOf(await readAll(process.stdin), { markdown: flags.layout === 'markdown' })
      : await readProse(path, readOptionsOf({ ...flags, format: undefined }, terminal));
  if (all.length === 0) {
    const place = path === '-' ? 'The standard input' : path;
    throw new InputError(`${place} holds no prose to ask about. Give at least one sentence.`);
  }
  const request = {
    passages: all.slice(0, limit),
    answer: answer === undefined ? undefined : { text: answer },
    formats,
    count,
    beams,
  };
  return (writer) => writer.fromProse(request, terminal);
}

async function datasetJob(path: string, flags: GenerateFlags, terminal: Terminal): Promise<Job> {
  const [format, ...others] = flags.format ?? [];
  if (flags.answer !== undefined || others.length > 0) {
    throw new InputError(
      `${path} is a dataset, whose rows have their own answers and one format each. ` +
        'Leave out --answer, and give --format one name at most.',
    );
  }
  const most = Math.min(flags.limit ?? Infinity, flags.count ?? Infinity);
  const examples = await readRows(path, { ...flags, format }, terminal, most);
  return (writer) => writer.fromDataset(examples, flags, terminal);
}

function formatList(text: string): Format[] {
  return text.split(',').map((name) => {
    const format = FORMATS.find((known) => known === name.trim());
    if (!format) throw new InvalidArgumentError(`Choose from ${FORMATS.join(', ')}.`);
    return format;
  });
}

function shown({ question, answer = '', distractors, check }: Question): string {
  const others = distractors.length > 0 ? `  (not: ${distractors.join('; ')})` : '';
  const doubt = check && doubtOf(check);
  return `Q: ${question}\nA: ${answer}${others}\n${doubt === undefined ? '' : `!  ${doubt}\n`}`;
}
