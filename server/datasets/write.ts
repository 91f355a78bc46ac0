import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { type Claim, noteWritten, requireReplaceable } from '../files/outputs';
import { type Example, type Split, SPLITS } from '../records/example';
import { OUTPUT_LAYOUTS, type OutputLayout, outputNamed, OUTPUTS } from '../records/output-layouts';
import { advice } from '../system/advice';
import { replaceFile } from '../system/atomic';
import { hasCode, InputError, isUnwritable, messageOf } from '../system/errors';
import { realPlace } from '../system/paths';
import { flattened, withPortableSource } from './published';
import { remarksOn } from './rows/remarks';
import { Carving, type Uses } from './splits';
import { type CardFacts, cardText } from './writers/card';
import { csvText } from './writers/csv';
import { type Named, widened } from './writers/features';
import { ankiText } from './writers/quiz/anki';
import { giftText } from './writers/quiz/gift';
import { printed } from './writers/quiz/printed';
import { qtiPackage } from './writers/quiz/qti';
import { squadText } from './writers/squad';
import { deepevalText, ragasText } from './writers/test-sets';
import { type Account, type Examples, type Loss, type Writer, Writing } from './writers/writer';

export type { Examples, Loss };

/** A `key` is a second file. What `needsFile` cannot go to a terminal or down a pipe. */
const WRITERS: Record<OutputLayout, { content: Writer; key?: Writer; needsFile?: true }> = {
  jsonl: { content: jsonLinesText },
  squad: { content: squadText },
  csv: { content: csvText },
  gift: { content: giftText },
  qti: { content: qtiPackage, needsFile: true },
  html: { ...printed({ passages: false }), needsFile: true },
  worksheet: { ...printed({ passages: true }), needsFile: true },
  anki: { content: ankiText },
  ragas: { content: ragasText },
  deepeval: { content: deepevalText },
};

export interface WriteOptions extends Claim {
  to: OutputLayout;
  /** Fixes the order of options. */
  seed?: number;
  /** The name of a quiz or a deck. Absent: it is made from the file's. */
  title?: string;
  /** Sources are named from here. Absent: the working folder. */
  project?: string;
  /** Splits are carved to agree with the project's tasks. */
  uses?: Uses;
}

export interface Written extends Account {
  /** The answer key's file, where the layout has one. */
  key?: string;
  /** The rows in each file, where splits were written. */
  splits?: Record<Split, number>;
}

export function describeLoss({ message, rows, firstId }: Loss): string {
  return `${rows === 1 ? `row ${firstId}` : `${rows} rows, the first ${firstId}`}: ${message}.`;
}

/** What an author should know of an export, besides its losses. */
export function warningsOf({ splits, failed }: Written): string[] {
  const doubts = failed
    ? [
        `Of the questions written, ${failed.rows} failed the check and may be wrong (the first is ${failed.firstId}).`,
      ]
    : [];
  const gaps = SPLITS.filter((split) => splits?.[split] === 0).map(
    (split) =>
      `No row fell in the ${split} split, so its file has none. Passages that the project has ` +
      `trained on stay in train, as do the model's own questions in a set of few passages.`,
  );
  return [...doubts, ...gaps];
}

async function* jsonLinesText(examples: Examples, writing: Writing): AsyncGenerator<string> {
  for await (const example of examples()) {
    writing.wroteWhole(example);
    yield `${JSON.stringify(flattened(example))}\n`;
  }
}

/** Hands the layout's bytes to `sink`, in blocks. */
export async function writeTo(
  sink: (bytes: AsyncIterable<Uint8Array>) => Promise<void>,
  examples: Examples,
  options: WriteOptions,
): Promise<Written> {
  const { to, seed = 0, title = 'Questions' } = options;
  if (WRITERS[to].needsFile) {
    const remedy = advice({ terminal: 'Name one with -o.', editor: 'Name one.' });
    throw new InputError(`The ${to} layout is written only to a file. ${remedy}`);
  }
  const writing = new Writing({ seed, title });
  await sink(inBlocks(WRITERS[to].content(portable(examples, options), writing), writing));
  return writing.account;
}

/**
 * Writes one file, and a quiz's key beside it. If reading or writing fails, or no row fits the
 * layout, the old file stays.
 */
export async function writeDataset(
  file: string,
  given: Examples,
  options: WriteOptions,
): Promise<Written> {
  const { to, seed = 0, title = titleOf(file) } = options;
  const { content, key } = WRITERS[to];
  const examples = portable(given, options);
  const keyFile = `${stemOf(file)}-key${file.slice(stemOf(file).length)}`;
  await requireReplaceable(key ? [file, keyFile] : [file], options);
  const writing = new Writing({ seed, title });
  await save(file, inBlocks(content(examples, writing), writing), options);
  if (!key) return writing.account;
  await save(keyFile, inBlocks(key(examples, writing.aside())), options);
  return { ...writing.account, key: keyFile };
}

function stemOf(file: string): string {
  return outputNamed(file)?.stem ?? file.slice(0, file.length - extname(file).length);
}

/** "cell-biology-export.qti.zip" is "Cell biology". */
function titleOf(file: string): string {
  const name = basename(stemOf(resolve(file))).replace(/-export$/, '');
  const words = name.replace(/_|(?<!\d)-|-(?!\d)/g, ' ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** Writes train, dev and test files and a dataset card, in place of those of any layout. */
export async function writeSplits(
  folder: string,
  given: Examples,
  options: WriteOptions,
): Promise<Written & Required<Pick<Written, 'splits'>>> {
  const { to, seed = 0, title = basename(resolve(folder)) } = options;
  const { content } = WRITERS[to];
  const fitting = OUTPUT_LAYOUTS.filter((layout) => OUTPUTS[layout].splits);
  if (!fitting.includes(to)) {
    throw new InputError(
      `The ${to} layout has no train, dev and test files. Write it whole, or choose one of ${fitting.join(', ')}.`,
    );
  }
  const examples = portable(given, options);
  const card = join(folder, 'README.md');
  const [ending] = OUTPUTS[to].endings;
  const filesWith = (end: string): string[] => SPLITS.map((split) => join(folder, split + end));
  // Left there, they would be read as more rows of the same splits.
  const stale = fitting
    .flatMap((layout) => OUTPUTS[layout].endings)
    .flatMap((other) => (other === ending ? [] : filesWith(other)))
    .filter(existsSync);
  await requireReplaceable([card, ...filesWith(ending), ...stale], options);

  const carving = new Carving(options.uses);
  let features: Named[] = [];
  for await (const example of examples()) {
    carving.see(example);
    const { components, columns } = example;
    features = widened(features, flattened({ components, columns, ...remarksOn(example) }));
  }
  const writing = new Writing({ seed, title, isSplit: true });
  await requireARow(content, examples, writing.aside());

  const splits = { train: 0, dev: 0, test: 0 };
  const facts: CardFacts = {
    title,
    layout: to,
    seed,
    files: [],
    carved: [],
    origins: {},
    features,
    losses: [],
  };
  for (const split of SPLITS) {
    const file: CardFacts['files'][number] = {
      split,
      name: split + ending,
      formats: {},
    };
    facts.files.push(file);
    writing.onRow = ({ format, origin }) => {
      splits[split]++;
      file.formats[format] = (file.formats[format] ?? 0) + 1;
      if (origin) facts.origins[origin] = (facts.origins[origin] ?? 0) + 1;
    };
    async function* members(): AsyncGenerator<Example> {
      for await (const example of examples()) {
        if (carving.splitOf(example) === split) yield { ...example, split };
      }
    }
    await save(join(folder, file.name), inBlocks(content(members, writing)), options);
  }
  facts.carved = SPLITS.filter((split) => splits[split] > 0 && !carving.given.has(split));
  await save(card, cardText({ ...facts, losses: writing.account.losses }), options);
  for (const file of stale) await rm(file);
  return { ...writing.account, splits };
}

function portable(examples: Examples, { project = resolve() }: WriteOptions): Examples {
  return async function* () {
    for await (const example of examples()) yield withPortableSource(example, project);
  };
}

/** Asked before any of an earlier export's files is replaced. */
async function requireARow(content: Writer, examples: Examples, trial: Writing): Promise<void> {
  const pieces = content(examples, trial);
  while (trial.rows === 0 && !(await pieces.next()).done);
  await pieces.return(undefined);
  if (trial.rows === 0) throw nothingFits(trial);
}

/** Gathers a row's worth of text at a time into fewer writes. With `whole`, no rows is an error. */
async function* inBlocks(
  pieces: AsyncIterable<string | Uint8Array>,
  whole?: Writing,
): AsyncGenerator<Uint8Array> {
  let block = '';
  for await (const piece of pieces) {
    if (typeof piece !== 'string') yield piece;
    else if ((block += piece).length >= 1 << 16) {
      yield Buffer.from(block);
      block = '';
    }
  }
  if (whole?.rows === 0) throw nothingFits(whole);
  yield Buffer.from(block);
}

function nothingFits({ account: { losses } }: Writing): InputError {
  return new InputError(['There are no rows to write.', ...losses.map(describeLoss)].join(' '));
}

async function save(
  file: string,
  content: string | AsyncIterable<Uint8Array>,
  claim: Claim,
): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await replaceFile(await realPlace(file), content);
    await noteWritten(file, claim);
  } catch (error) {
    if (!isUnwritable(error) && !hasCode(error, 'EBUSY', 'EEXIST', 'ENOENT')) throw error;
    throw new InputError(
      `${file}: it cannot be written (${messageOf(error)}). Close it in other programs, or choose another place.`,
    );
  }
}
