import {
  type Continuations,
  type Decoder,
  DecodingLost,
  type Searcher,
  type SearchSize,
} from '../backends/backend';
import { byLength } from '../backends/batching';
import type { EncoderDecoder } from '../backends/ops';
import { ExpectedError } from '../system/errors';

export interface Prompt {
  inputIds: readonly number[];
  /** The tokens that the output may begin with. Absent: any. */
  openings?: readonly number[];
  /** A lower limit than the search's. */
  maxTokens?: number;
}

export interface Search {
  beams: number;
  maxTokens: number;
  /** A token that ends an output, as the end token does. */
  stopId?: number;
}

export interface Output {
  /** With the end token, unless the output ran into `maxTokens`. */
  tokens: number[];
  /** The mean log-probability of the tokens. */
  score: number;
}

interface Hypothesis {
  tokens: number[];
  logProbability: number;
  /** Its parent's place among the hypotheses of the step before. */
  parent: number;
}

/** The search for one prompt. */
interface Beam {
  source: number;
  live: Hypothesis[];
  /** Best first. */
  finished: Output[];
}

/** Each prompt's finished outputs, best first. Prompts of like length are searched together. */
export async function beamSearch(
  decoder: Decoder,
  prompts: readonly Prompt[],
  search: Search,
  onProgress?: (done: number) => void,
): Promise<Output[][]> {
  const sizeOf = (indices: number[]): SearchSize => ({
    ...search,
    lengths: indices.map((index) => prompts[index]!.inputIds.length),
  });
  const waiting = byLength(prompts.map((prompt) => prompt.inputIds));
  if (waiting.length === 0) return [];
  const searcher = await decoder.searcher(sizeOf(waiting));
  const results = new Array<Output[]>(prompts.length);
  while (waiting.length > 0) {
    let count = 1;
    while (count < waiting.length && searcher.fits(sizeOf(waiting.slice(0, count + 1)))) count++;
    const batch = waiting.slice(0, count).map((index) => prompts[index]!);
    try {
      for (const { source, finished } of await searchBatch(
        decoder.network,
        searcher,
        batch,
        search,
      )) {
        results[waiting[source]!] = finished;
      }
    } catch (error) {
      if (error instanceof DecodingLost) continue;
      throw error;
    }
    waiting.splice(0, count);
    onProgress?.(prompts.length - waiting.length);
  }
  return results;
}

async function searchBatch(
  { startId, endId }: EncoderDecoder,
  searcher: Searcher,
  prompts: Prompt[],
  search: Search,
): Promise<Beam[]> {
  const beams = prompts.map((_, source): Beam => ({
    source,
    live: [{ tokens: [], logProbability: 0, parent: source }],
    finished: [],
  }));
  // One more than the beams, so that enough go on when one of a hypothesis's tokens is the end.
  const count = search.beams + 1;
  const decoding = await searcher.start(prompts.map((prompt) => prompt.inputIds));
  try {
    for (let open = beams, length = 1; open.length > 0; length++) {
      const live = open.flatMap((beam) => beam.live);
      const next = await decoding.step({
        sources: open.map((beam) => beam.source),
        parents: live.map((hypothesis) => hypothesis.parent),
        tokens: live.map((hypothesis) => hypothesis.tokens.at(-1) ?? startId),
        allowed: length === 1 ? prompts.map((prompt) => prompt.openings) : undefined,
        count,
      });
      if (next.logProbabilities.some(Number.isNaN)) {
        throw new ExpectedError(
          "The model's scores are NaN, so its weights are damaged. Replace them.",
        );
      }
      const width = live.length / open.length;
      open = open.filter((beam, index) => {
        const { maxTokens = search.maxTokens } = prompts[beam.source]!;
        const candidates = continued(beam.live, index * width, next, count);
        return advance(beam, candidates, { ...search, maxTokens }, endId);
      });
    }
  } finally {
    decoding.dispose();
  }
  return beams;
}

/** Every continuation of some hypotheses, likeliest first. `first` is the first one's place. */
function continued(
  live: Hypothesis[],
  first: number,
  next: Continuations,
  count: number,
): Hypothesis[] {
  return live
    .flatMap(({ tokens, logProbability }, index) =>
      Array.from({ length: count }, (_, rank): Hypothesis => {
        const at = (first + index) * count + rank;
        return {
          tokens: [...tokens, next.tokens[at]!],
          logProbability: logProbability + next.logProbabilities[at]!,
          parent: first + index,
        };
      }),
    )
    .sort((a, b) => b.logProbability - a.logProbability);
}

/**
 * Takes one step, and says whether the search goes on. The rules are those of Hugging Face
 * transformers at its defaults, so that an exported model writes the same text there.
 */
function advance(beam: Beam, candidates: Hypothesis[], search: Search, endId: number): boolean {
  const { length } = candidates[0]!.tokens;
  const ends = ({ tokens }: Hypothesis): boolean =>
    [endId, search.stopId].includes(tokens.at(-1)) || length >= search.maxTokens;

  const ended = candidates
    .slice(0, search.beams)
    .filter(ends)
    .map(({ tokens, logProbability }) => ({ tokens, score: logProbability / length }));
  beam.finished = [...beam.finished, ...ended]
    .sort((a, b) => b.score - a.score)
    .slice(0, search.beams);
  beam.live = candidates.filter((candidate) => !ends(candidate)).slice(0, search.beams);

  const worstKept = beam.finished[search.beams - 1]?.score ?? -Infinity;
  return beam.live.length > 0 && beam.live[0]!.logProbability / length > worstKept;
}
