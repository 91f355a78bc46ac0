import { resolve } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Subject } from '../../authoring/subjects/subject';
import { recognisedAt } from '../../datasets/detect';
import { readProse } from '../../datasets/documents';
import { published } from '../../datasets/published';
import { isProse } from '../../datasets/read';
import { passagesOf } from '../../documents/passages';
import { decoded } from '../../files/decoding';
import { requireApart } from '../../files/outputs';
import { Reading } from '../../files/reading';
import { openChatWriter } from '../../generation/chat/open';
import { QuestionWriter } from '../../generation/question-writer';
import { hasAnswer, passagesOfRows, type ProseRequest, rowFinder } from '../../generation/request';
import { blocksOf, partsOf, type Shard, shardOf } from '../../generation/shards';
import type { Writer } from '../../generation/writer';
import * as jobs from '../../jobs/table';
import { modelStamp } from '../../project/model/current-model';
import { readersStamp } from '../../project/model/trained-readers';
import { inheritedQuestions } from '../../project/tasks/learned';
import { type Example, type Format, FORMATS } from '../../records/example';
import type { Question } from '../../records/question';
import { isProseLayout, isTextLayout } from '../../records/read-options';
import type { WriterChoice } from '../../records/writer';
import { InputError } from '../../system/errors';
import {
  type DatasetFlags,
  readChoicesOf,
  readOptionsOf,
  readRows,
  withDatasetFlags,
} from '../dataset-flags';
import {
  beamsOption,
  formatsOption,
  modelCommand,
  type ModelFlags,
  readerOption,
  wholeNumber,
} from '../options';
import { run } from '../run';
import { carryOnWhenUnread, Terminal } from '../terminal';
import { BlockFile } from './block-file';
import { reviewsTo, shown } from './shown';
import { withWriterFlags, type WriterFlags, writerOf } from './writer-flags';

interface GenerateFlags extends ModelFlags, WriterFlags, Omit<DatasetFlags, 'format'> {
  answer?: string;
  format?: Format[];
  count?: number;
  beams?: number;
  set?: string;
  shard?: Shard;
  output?: string;
}

/** The blocks of a corpus, and how to ask about some of them. */
interface Job<Block> {
  blocks: Block[];
  ask: (writer: Writer, blocks: Block[]) => AsyncIterable<Question>[];
}

export function addGenerate(program: Command): void {
  const generate = modelCommand(program, 'generate <path>', 'write questions (- reads stdin)');
  withWriterFlags(withDatasetFlags(generate))
    .option('--answer <text>', 'ask about this answer alone')
    .addOption(formatsOption(`any of ${FORMATS.join(', ')}; commas mix them`))
    .option('--count <n>', 'how many questions in all', wholeNumber(1))
    .addOption(beamsOption())
    .option('--no-check', 'have no reader or judge check the questions')
    .option(
      '--show-failed',
      'where too few questions pass the check, make up the count with failed drafts',
    )
    .addOption(readerOption('the reader of extractive questions (default: by dev F1)'))
    .addOption(
      new Option('--set <name>', 'save the questions in this set of the project, to be reviewed')
        .argParser(setName)
        .conflicts(['shard', 'output']),
    )
    .option('--shard <i/n>', 'do only part I of N, counted from 1', shard)
    .option('-o, --output <file>', 'write JSON Lines here; the same command takes up a stopped run')
    .action(async (path: string, flags: GenerateFlags) => {
      const terminal = new Terminal(flags);
      const writer = writerOf(flags, terminal);
      if (flags.set !== undefined) return fillSet(path, flags.set, writer, flags, terminal);
      if (path !== '-' && flags.output !== undefined) await requireApart(path, flags.output);
      // The input is read first: a mistake in it should not have to wait for a download.
      if (
        path === '-' ||
        (await isProse(path, { layout: flags.layout, encoding: flags.encoding }))
      ) {
        await carryOut(await proseJob(path, flags, terminal), writer, flags, terminal);
      } else await carryOut(await datasetJob(path, flags, terminal), writer, flags, terminal);
    });
}

async function fillSet(
  path: string,
  set: string,
  writer: WriterChoice | undefined,
  flags: GenerateFlags,
  terminal: Terminal,
): Promise<void> {
  if (path === '-')
    throw new InputError('A set follows its sources. Save the text, and name the file.');
  const { count, limit, answer, beams, format: formats = [] } = flags;
  const place = { path: resolve(path), read: readChoicesOf({ ...flags, format: undefined }) };
  let subject: Subject = { kind: 'documents', ...place, count, limit, answer };
  const kinds = new Set<boolean>();
  for await (const { layout } of recognisedAt(path, place.read))
    if (layout) kinds.add(isProseLayout(layout));
  // A set's exports are often saved among its documents.
  if (kinds.size > 1)
    terminal.note(`The datasets in ${path} are left out. Name one to ask about it.`);
  if (!kinds.has(true)) {
    const { format, most } = rowsWanted(path, flags);
    subject = {
      kind: 'dataset',
      dataset: { ...place, read: { ...place.read, format } },
      blank: false,
      count: most,
    };
  }
  carryOnWhenUnread();
  const request = { options: flags, subject, formats, beams, set, writer };
  const { added, repeated } = await run(jobs.generate, request, terminal, reviewsTo(terminal));
  const held = repeated > 0 ? ` It already had ${repeated} more.` : '';
  terminal.note(`Questions added to the set "${set}": ${added}.${held}`);
}

async function carryOut<Block>(
  job: Job<Block>,
  choice: WriterChoice | undefined,
  flags: GenerateFlags,
  terminal: Terminal,
): Promise<void> {
  const { output, beams, check, reader, precision = 'int8' } = flags;
  const blocks = flags.shard ? shardOf(job.blocks, flags.shard) : job.blocks;
  const settings = [
    beams,
    check,
    reader,
    precision,
    await modelStamp(flags),
    await readersStamp(flags),
    ...(choice ? [choice.name, choice.instruction] : []),
  ];
  const file = output === undefined ? undefined : await BlockFile.open(output, [blocks, settings]);
  if (file?.blocks) terminal.note(`${output!} holds ${file.blocks} of ${blocks.length} blocks.`);
  const left = blocks.slice(file?.blocks);
  if (left.length === 0) return;

  const inherited =
    flags.model === undefined && !choice ? await inheritedQuestions(flags.project) : 0;
  if (inherited > 0) {
    terminal.note(
      'This clone uses the base model, as trained weights stay out of git. "uqg train --set --name ' +
        `NAME" learns its ${inherited} accepted questions, and "uqg import-model" takes a trained model.`,
    );
  }
  let opened: QuestionWriter | undefined;
  const local = async (): Promise<QuestionWriter> =>
    (opened ??= await QuestionWriter.open(flags, terminal));
  const writer = await (choice ? openChatWriter(choice, { options: flags, local }) : local());
  try {
    for (const block of job.ask(writer, left)) {
      const written: object[] = [];
      for await (const question of block) {
        if (file) written.push(published(question, flags.project));
        else await terminal.printRow(question, shown(question));
        // A language model's questions cost money, and would not come out the same again.
        if (choice) await file?.begin(written);
      }
      await file?.add(written);
    }
  } finally {
    await opened?.close();
  }
}

async function proseJob(
  path: string,
  flags: GenerateFlags,
  terminal: Terminal,
): Promise<Job<ProseRequest>> {
  const { answer, format: formats, count, beams, limit, showFailed } = flags;
  const read = readOptionsOf({ ...flags, format: undefined }, terminal);
  const piped = (): Promise<string> =>
    readAll(decoded(process.stdin, new Reading('The standard input', read)));
  const all =
    path === '-'
      ? passagesOf(await piped(), { layout: isTextLayout(flags.layout) ? flags.layout : 'text' })
      : await readProse(path, read);
  if (all.length === 0) {
    const place = path === '-' ? 'The standard input' : path;
    throw new InputError(`${place} holds no prose to ask about. Give at least one sentence.`);
  }
  const given = answer === undefined ? undefined : { text: answer };
  const passages = all.slice(0, limit);
  return {
    blocks: partsOf({ passages, answer: given, formats, count, beams, showFailed }),
    ask: (writer, requests) => requests.map((request) => writer.fromProse(request, terminal)),
  };
}

async function datasetJob(
  path: string,
  flags: GenerateFlags,
  terminal: Terminal,
): Promise<Job<Example[]>> {
  const { format, most } = rowsWanted(path, flags);
  return {
    blocks: blocksOf(await readRows(path, { ...flags, format }, terminal, most)),
    ask(writer, blocks) {
      const answered = blocks.map((rows) => rows.filter(hasAnswer));
      return writer.fromBlocks(answered, flags, terminal).map(async function* (questions, at) {
        yield* questions;
        const open = blocks[at]!.filter((row) => !hasAnswer(row));
        if (open.length === 0) return;
        const { format: formats, beams, showFailed } = flags;
        const request = { passages: passagesOfRows(open), count: open.length };
        const rowFor = rowFinder(open);
        for await (const one of writer.fromProse(
          { ...request, formats, beams, showFailed },
          terminal,
        )) {
          const { id, split, columns } = rowFor(one)!;
          yield { ...one, id, split, columns };
        }
      });
    },
  };
}

function rowsWanted(path: string, flags: GenerateFlags): { format?: Format; most: number } {
  const [format, ...others] = flags.format ?? [];
  if (flags.answer !== undefined || others.length > 0) {
    throw new InputError(
      `${path} is a dataset, whose rows have their own answers and one format each. ` +
        'Leave out --answer, and give --format one name at most.',
    );
  }
  return { format, most: Math.min(flags.limit ?? Infinity, flags.count ?? Infinity) };
}

function setName(text: string): string {
  const name = text.trim().replace(/\s+/g, ' ').normalize();
  if (name === '') throw new InvalidArgumentError('Give the set a name.');
  return name;
}

function shard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('Give I/N, with I from 1 to N, such as 2/8.');
}
