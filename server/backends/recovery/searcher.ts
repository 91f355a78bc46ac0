import {
  type Decoder,
  type Decoding,
  DecodingLost,
  type Searcher,
  type SearchSize,
} from '../backend';
import type { Limit } from './limit';
import type { Supervised } from './supervisor';

/** A search that outlives its device. A failure costs one batch, which then starts again. */
export async function recoveringSearcher(
  supervised: Supervised<Decoder>,
  /** In source tokens, padding included. */
  limit: Limit,
  search: SearchSize,
): Promise<Searcher> {
  const on = async (decoder: Decoder): Promise<{ decoder: Decoder; searcher: Searcher }> => ({
    decoder,
    searcher: await decoder.searcher(search),
  });
  let current = await supervised.use(on);

  const unlessLost = <Result>(size: number, work: () => Promise<Result>): Promise<Result> =>
    supervised.use(async (decoder) => {
      if (decoder === current.decoder) return work();
      current = await on(decoder);
      throw new DecodingLost('The device failed during a search.');
    }, size);

  return {
    fits: (batch) =>
      (supervised.isSafe || paddedTokens(batch.lengths) <= limit.size) &&
      current.searcher.fits(batch),
    start: async (sources): Promise<Decoding> => {
      const size = paddedTokens(sources.map(({ length }) => length));
      const decoding = await unlessLost(size, () => current.searcher.start(sources));
      const giveUp = (error: unknown): never => {
        // The next decoder needs this memory.
        decoding.dispose();
        throw error;
      };
      return {
        step: (step) => unlessLost(size, () => decoding.step(step).catch(giveUp)),
        dispose: () => decoding.dispose(),
      };
    },
  };
}

function paddedTokens(lengths: readonly number[]): number {
  return lengths.length * Math.max(...lengths);
}
