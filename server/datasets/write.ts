import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { type Claim, noteWritten, requireReplaceable } from '../files/outputs';
import { type Example, type Split, SPLITS } from '../records/example';
import { replaceFile } from '../system/atomic';
import { hasCode, InputError, isUnwritable, messageOf } from '../system/errors';
import { realPlace } from '../system/paths';
import { flattened, withPortableSource } from './published';
import { remarksOn } from './rows/remarks';
import { Carving, type Uses } from './splits';
import { type CardFacts, cardText } from './writers/card';
import { csvText } from './writers/csv';
import { type Named, widened } from './writers/features';
import { giftText } from './writers/gift';
import { squadText } from './writers/squad';
import { type Examples, type Loss, type Writer, Writing } from './writers/writer';

export type { Examples, Loss };

export const OUTPUT_LAYOUTS = ['jsonl', 'squad', 'csv', 'gift'] as const;
export type OutputLayout = (typeof OUTPUT_LAYOUTS)[number];

const WRITERS: Record<OutputLayout, { extension: string; text: Writer }> = {
  jsonl: { extension: 'jsonl', text: jsonLinesText },
  squad: { extension: 'json', text: squadText },
  csv: { extension: 'csv', text: csvText },
  gift: { extension: 'gift', text: giftText },
};

export interface WriteOptions extends Claim {
  to: OutputLayout;
  /** Fixes the order of options. */
  seed?: number;
  /** Sources are named from here. Absent: the working folder. */
  project?: string;
  /** Splits are carved to agree with the project's tasks. */
  uses?: Uses;
}

export interface Written {
  rows: number;
  losses: Loss[];
  /** The rows in each file, where splits were written. */
  splits?: Record<Split, number>;
}

/** The layout that a file's extension asks for. */
export function outputLayoutOf(file: string): OutputLayout | undefined {
  return OUTPUT_LAYOUTS.find((to) => file.toLowerCase().endsWith(`.${WRITERS[to].extension}`));
}

export function describeLoss({ message, rows, firstId }: Loss): string {
  return `${rows === 1 ? `row ${firstId}` : `${rows} rows, the first ${firstId}`}: ${message}.`;
}

export function emptySplits({ splits }: Written): string[] {
  return SPLITS.filter((split) => splits?.[split] === 0).map(
    (split) =>
      `No row fell in the ${split} split, so its file has none. Passages that the project has ` +
      `trained on stay in train, as do the model's own questions in a set of few passages.`,
  );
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
  const writing = new Writing(options.seed ?? 0);
  await sink(inBlocks(WRITERS[options.to].text(portable(examples, options), writing), writing));
  return { rows: writing.rows, losses: writing.losses };
}

/** Writes one file. If reading or writing fails, or no row fits the layout, the old file stays. */
export async function writeDataset(
  file: string,
  examples: Examples,
  options: WriteOptions,
): Promise<Written> {
  await requireReplaceable([file], options);
  return writeTo((bytes) => save(file, bytes, options), examples, options);
}

/** Writes train, dev and test files and a dataset card, in place of those of any layout. */
export async function writeSplits(
  folder: string,
  given: Examples,
  options: WriteOptions,
): Promise<Required<Written>> {
  const { to, seed = 0 } = options;
  const examples = portable(given, options);
  const card = join(folder, 'README.md');
  const nameOf = (split: Split, layout = to): string => `${split}.${WRITERS[layout].extension}`;
  const filesIn = (layout: OutputLayout): string[] =>
    SPLITS.map((split) => join(folder, nameOf(split, layout)));
  // Left there, they would be read as more rows of the same splits.
  const stale = OUTPUT_LAYOUTS.flatMap((other) => (other === to ? [] : filesIn(other))).filter(
    existsSync,
  );
  await requireReplaceable([card, ...filesIn(to), ...stale], options);

  const carving = new Carving(options.uses);
  let features: Named[] = [];
  for await (const example of examples()) {
    carving.see(example);
    const { components, columns } = example;
    features = widened(features, flattened({ components, columns, ...remarksOn(example) }));
  }
  await requireARow(examples, WRITERS[to].text, seed);

  const writing = new Writing(seed, ['split']);
  const splits = { train: 0, dev: 0, test: 0 };
  const facts: CardFacts = {
    title: basename(resolve(folder)),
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
      name: nameOf(split),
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
    await save(join(folder, file.name), inBlocks(WRITERS[to].text(members, writing)), options);
  }
  facts.carved = SPLITS.filter((split) => splits[split] > 0 && !carving.given.has(split));
  await save(card, cardText({ ...facts, losses: writing.losses }), options);
  for (const file of stale) await rm(file);
  return { rows: writing.rows, losses: writing.losses, splits };
}

function portable(examples: Examples, { project = resolve() }: WriteOptions): Examples {
  return async function* () {
    for await (const example of examples()) yield withPortableSource(example, project);
  };
}

/** Asked before any of an earlier export's files is replaced. */
async function requireARow(examples: Examples, text: Writer, seed: number): Promise<void> {
  const trial = new Writing(seed);
  const pieces = text(examples, trial);
  while (trial.rows === 0 && !(await pieces.next()).done);
  await pieces.return(undefined);
  if (trial.rows === 0) throw nothingFits(trial);
}

/** Gathers a row's worth of text at a time into fewer writes. With `whole`, no rows is an error. */
async function* inBlocks(
  pieces: AsyncIterable<string>,
  whole?: Writing,
): AsyncGenerator<Uint8Array> {
  let block = '';
  for await (const piece of pieces) {
    block += piece;
    if (block.length < 1 << 16) continue;
    yield Buffer.from(block);
    block = '';
  }
  if (whole?.rows === 0) throw nothingFits(whole);
  yield Buffer.from(block);
}

function nothingFits({ losses }: Writing): InputError {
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
