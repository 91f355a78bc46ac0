import { existsSync } from 'node:fs';
import { mkdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { hasCode, InputError, isUnwritable, messageOf } from '../errors';
import { replaceFile } from '../project/atomic';
import { type Example, type Split, SPLITS } from './example';
import { remarksOn } from './rows/remarks';
import { carvedSplit } from './splits';
import { CARD_MARK, type CardFacts, cardText } from './writers/card';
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

export interface WriteOptions {
  to: OutputLayout;
  /** Fixes the order of options. */
  seed?: number;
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

/** Output that lands on the input would destroy it, or be read back as more rows. */
export async function checkApart(input: string, output: string, splits?: boolean): Promise<void> {
  const real = async (path: string): Promise<string> =>
    (await realpath(path).catch(() => resolve(path))) + sep;
  const [from, to] = [await real(input), await real(output)];
  if (to.startsWith(from) || (splits && resolve(from, '..') === resolve(to))) {
    throw new InputError(
      `${output}: it would be written over or among the input. Choose another place.`,
    );
  }
}

async function* jsonLinesText(examples: Examples, writing: Writing): AsyncGenerator<string> {
  for await (const example of examples()) {
    writing.wroteWhole(example);
    yield `${JSON.stringify(example)}\n`;
  }
}

/** Hands the layout's bytes to `sink`, in blocks. */
export async function writeTo(
  sink: (bytes: AsyncIterable<Uint8Array>) => Promise<void>,
  examples: Examples,
  { to, seed = 0 }: WriteOptions,
): Promise<Written> {
  const writing = new Writing(seed);
  await sink(inBlocks(WRITERS[to].text(examples, writing), writing));
  return { rows: writing.rows, losses: writing.losses };
}

/** Writes one file. If reading or writing fails, or no row fits the layout, the old file stays. */
export function writeDataset(
  file: string,
  examples: Examples,
  options: WriteOptions,
): Promise<Written> {
  return writeTo((bytes) => save(file, bytes), examples, options);
}

/** Writes train, dev and test files and a dataset card. A missing split is carved from train. */
export async function writeSplits(
  folder: string,
  examples: Examples,
  { to, seed = 0 }: WriteOptions,
): Promise<Required<Written>> {
  const card = join(folder, 'README.md');
  const nameOf = (split: Split): string => `${split}.${WRITERS[to].extension}`;
  if (!(await readFile(card, 'utf8').catch(() => '')).includes(CARD_MARK)) {
    const theirs = [card, ...SPLITS.map((split) => join(folder, nameOf(split)))].find(existsSync);
    if (theirs)
      throw new InputError(`${theirs}: the export would replace it. Choose another folder.`);
  }
  const given = new Set<Split | undefined>();
  let features: Named[] = [];
  for await (const example of examples()) {
    given.add(example.split);
    features = widened(features, { components: example.components, ...remarksOn(example) });
  }
  await requireARow(examples, WRITERS[to].text, seed);
  const splitOf = (example: Example): Split => {
    if (example.split === 'dev' || example.split === 'test') return example.split;
    const carved = carvedSplit(example);
    return example.split && given.has(carved) ? 'train' : carved;
  };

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
        if (splitOf(example) === split) yield { ...example, split };
      }
    }
    await save(join(folder, file.name), inBlocks(WRITERS[to].text(members, writing)));
  }
  facts.carved = SPLITS.filter((split) => splits[split] > 0 && !given.has(split));
  await save(card, cardText({ ...facts, losses: writing.losses }));
  return { rows: writing.rows, losses: writing.losses, splits };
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

async function save(file: string, content: string | AsyncIterable<Uint8Array>): Promise<void> {
  if ((await stat(file).catch(() => undefined))?.isFile() === false) {
    throw new InputError(`${file}: it is a folder or a device. Name a file to write.`);
  }
  try {
    await mkdir(dirname(file), { recursive: true });
    await replaceFile(file, content);
  } catch (error) {
    if (!isUnwritable(error) && !hasCode(error, 'EBUSY', 'EEXIST', 'ENOENT')) throw error;
    throw new InputError(
      `${file}: it cannot be written (${messageOf(error)}). Close it in other programs, or choose another place.`,
    );
  }
}
