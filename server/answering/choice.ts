// Which model reads which rows.
import { basename, join } from 'node:path';
import { InputError } from '../errors';
import { readBertConfig } from '../models/bert-config';
import { CONFIG_FILE } from '../models/checkpoint';
import { locateModel, pendingDownloadBytes } from '../models/hub/locate';
import { type Lineage, readManifest } from '../models/manifest';
import { readT5Config } from '../models/t5-config';
import { DEFAULT_MASKED_LM, type ModelOptions } from '../options';
import { startingModel } from '../project/current-model';
import { toStoredBase } from '../project/history';
import { readTunedReader } from '../project/readers';
import type { Reporter } from '../reporter';
import type { ReaderKind } from './check';
import { openMlmModel } from './mlm-reader';
import type { ReaderModel } from './reader';
import { openSeq2seqModel } from './seq2seq-reader';

/** How much dev F1 the masked LM may give up for its speed. */
export const MLM_MARGIN = 5;

const KINDS = {
  seq2seq: { open: openSeq2seqModel, readConfig: readT5Config },
  mlm: { open: openMlmModel, readConfig: readBertConfig },
};

type Source = Lineage['base'];

export async function openReaderModel(
  kind: ReaderKind,
  { name, revision }: Source,
  reporter: Reporter,
): Promise<ReaderModel> {
  // A model that we cannot run is refused before its weights are fetched.
  const described = await locateModel(name, { revision, weights: false, reporter });
  await KINDS[kind].readConfig(join(described.folder, CONFIG_FILE));
  const { folder } = await locateModel(name, { revision, weights: true, reporter });
  return KINDS[kind].open(folder);
}

/** The project's reader of a kind: the one that it trained, or else an untuned T5. */
export async function currentReader(options: ModelOptions, kind: ReaderKind): Promise<Source> {
  const tuned = await readTunedReader(options.project, kind);
  if (tuned) return { name: tuned.path };
  if (kind === 'seq2seq') return untunedReader(options, kind);
  throw new InputError(
    `The project in ${options.project} has no masked-LM reader. Train one with Train Reader or ` +
      '"uqg train-reader DATASET --reader mlm", or use the seq2seq reader.',
  );
}

/** What a reader starts from. A generator's tuned weights would agree with their own mistakes. */
export async function untunedReader(options: ModelOptions, kind: ReaderKind): Promise<Source> {
  if (kind === 'mlm') return { name: DEFAULT_MASKED_LM };
  const seen = new Set<string>();
  let source = await startingModel(options);
  for (let exported; (exported = await readManifest(source.name)); source = exported.base) {
    if (seen.has(source.name)) {
      throw new InputError(`${source.name} names itself as its base model. Export it again.`);
    }
    seen.add(source.name);
  }
  return source;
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
  return toStoredBase(await untunedReader(options, 'seq2seq'), options.project).name;
}

/** What answering would download, or else `training` that reader: a masked LM meets its rival. */
export async function downloadsFor(
  options: ModelOptions,
  training?: ReaderKind,
): Promise<{ model: string; bytes: number }[]> {
  const sources = [
    ...(training ? [await untunedReader(options, training)] : []),
    ...(training === 'seq2seq' ? [] : [await currentReader(options, 'seq2seq')]),
  ];
  const downloads = sources.map(async ({ name, revision }) => ({
    model: name,
    bytes: await pendingDownloadBytes(name, { revision, weights: true }),
  }));
  return (await Promise.all(downloads)).filter(({ bytes }) => bytes > 0);
}
