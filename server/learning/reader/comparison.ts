import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openReaderModel, untunedReader } from '../../answering/choice';
import { scoreReader } from '../../answering/scores';
import { openBackend } from '../../backends/devices';
import type { Example } from '../../records/example';
import type { ModelOptions } from '../../records/options';
import type { ReaderScores } from '../../records/reader-results';
import { progressOf, type Reporter } from '../../system/reporter';
import { lessonsOf, tune, type Tuning } from './tuning';

/** The paper's Table 6 for one dataset: a reader trained on each set, scored on the same test rows. */
export type Comparison = Record<'original' | 'combined', { rows: number; scores: ReaderScores[] }>;

/** Both readers start from the untuned model and follow one recipe. Neither is kept. */
export async function compareReaders(
  options: ModelOptions & Tuning,
  { original, added, test }: Record<'original' | 'added' | 'test', readonly Example[]>,
  reporter: Reporter,
): Promise<Comparison> {
  const kind = options.reader ?? 'seq2seq';
  const base = await openReaderModel(kind, await untunedReader(options, kind), reporter);
  const backend = await openBackend(options, reporter);
  const folder = await mkdtemp(join(tmpdir(), 'uqg-reader-'));
  const trainOn = async (
    examples: readonly Example[],
    reporter: Reporter,
  ): Promise<Comparison['original']> => {
    const { pairs, rows } = lessonsOf(base, examples, reporter);
    await tune(base, pairs, folder, {
      backend,
      tuning: options,
      reporter,
      onEvent: () => undefined,
    });
    const tuned = await openReaderModel(kind, { name: folder }, reporter);
    return {
      rows,
      scores: await scoreReader(tuned, backend, test, reporter, 'Answering test rows'),
    };
  };
  try {
    return {
      original: await trainOn(original, reporter),
      combined: await trainOn([...original, ...added], progressOf(reporter)),
    };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
