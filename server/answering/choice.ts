// Which model reads which rows.
import { basename, join } from 'node:path';
import { readBertConfig } from '../models/bert-config';
import { locateModel, pendingDownloadBytes } from '../models/hub/locate';
import { starterHash, withStarter } from '../models/starter';
import { readT5Config } from '../models/t5-config';
import { CONFIG_FILE, openWeights } from '../models/weights';
import { starterModelFor } from '../project/model/current-model';
import { readTunedReader } from '../project/model/trained-readers';
import type { ReaderKind } from '../records/check';
import type { Example } from '../records/example';
import { DEFAULT_MASKED_LM, type ModelOptions } from '../records/options';
import { advice } from '../system/advice';
import { InputError } from '../system/errors';
import type { Reporter } from '../system/reporter';
import { openMlmModel } from './mlm/reader';
import type { ReaderModel } from './reader';
import { seq2seqModel } from './seq2seq/reader';

/** How much dev F1 the masked LM may give up for its speed. */
export const MLM_MARGIN = 5;

const CONFIG_READERS = { seq2seq: readT5Config, mlm: readBertConfig };

export interface Source {
  /** A hub name or a folder. */
  name: string;
  /** The hash of the starter to merge into it. Absent: the model is used as it is. */
  starter?: string;
}

export async function openReaderModel(
  kind: ReaderKind,
  { name, starter }: Source,
  reporter: Reporter,
): Promise<ReaderModel> {
  // A model that we cannot run is refused before its weights are fetched.
  const described = await locateModel(name, { weights: false, reporter });
  await CONFIG_READERS[kind](join(described.folder, CONFIG_FILE));
  const { folder } = await locateModel(name, { weights: true, reporter });
  if (kind === 'mlm') return openMlmModel(folder);
  const plain = await openWeights(folder);
  return seq2seqModel(folder, starter === undefined ? plain : await withStarter(plain, name));
}

/** The project's reader of a kind: the one that it trained, or else the starter. */
export async function currentReader(options: ModelOptions, kind: ReaderKind): Promise<Source> {
  const tuned = await readTunedReader(options.project, kind);
  if (tuned) return { name: tuned.path };
  if (kind === 'seq2seq') return untunedReader(options, kind);
  throw new InputError(
    `The project in ${options.project} has no masked-LM reader. Train one with ` +
      advice({ terminal: '"uqg train-reader DATASET --reader mlm"', editor: 'Train Reader' }) +
      ', or use the seq2seq reader.',
  );
}

/**
 * The starter says no to whatever a passage only implies. That catches a model's slips, but a
 * person's yes/no question often needs the inference, so the plain model reads those. On 200 of
 * BoolQ's rows, the starter is right on 45.2% of the yes rows and 90.8% of the no rows.
 */
export function sourceFor({ format, origin }: Example, reader: Source): Source {
  return format === 'boolean' && origin !== 'model' ? { name: reader.name } : reader;
}

/** What a reader starts from. A generator's tuned weights would agree with their own mistakes. */
export async function untunedReader(options: ModelOptions, kind: ReaderKind): Promise<Source> {
  if (kind === 'mlm') return { name: DEFAULT_MASKED_LM };
  const name = await starterModelFor(options);
  return { name, starter: await starterHash(name) };
}

/** The reader of extractive rows: the author's choice, or the masked LM if it is nearly as good. */
export async function extractiveReader(options: ModelOptions): Promise<ReaderKind> {
  if (options.reader) return options.reader;
  const contest = (await readTunedReader(options.project, 'mlm'))?.contest;
  if (!contest || contest.seq2seq !== (await seq2seqName(options))) return 'seq2seq';
  return contest.mlmF1 >= contest.seq2seqF1 - MLM_MARGIN ? 'mlm' : 'seq2seq';
}

/** Names the project's seq2seq reader, wherever the project is moved. */
export async function seq2seqName(options: ModelOptions): Promise<string> {
  const tuned = await readTunedReader(options.project, 'seq2seq');
  if (tuned) return basename(tuned.path);
  const { name, starter } = await untunedReader(options, 'seq2seq');
  return `${name} with starter ${starter!}`;
}

/**
 * What drafting, checking and answering would download: the starter's model, which judges whoever
 * reads. Or else what `training` that reader would: a masked LM meets its rival.
 */
export async function downloadsFor(
  options: ModelOptions,
  training?: ReaderKind,
): Promise<{ model: string; bytes: number }[]> {
  const sources = [
    await untunedReader(options, training ?? 'seq2seq'),
    ...(training === 'mlm' ? [await currentReader(options, 'seq2seq')] : []),
  ];
  const downloads = sources.map(async ({ name }) => ({
    model: name,
    bytes: await pendingDownloadBytes(name, { weights: true }),
  }));
  return (await Promise.all(downloads)).filter(({ bytes }) => bytes > 0);
}
