import type { Decoder } from '../../backends/backend';
import { beamSearch } from '../../decoding/beam-search';
import { restoreSpelling } from '../../decoding/spelling';
import { Tokenizer } from '../../encoding/tokenizer';
import { nearestOption } from '../../metrics/answers';
import { type IdentifiedWeights, requireRoomFor } from '../../models/weights';
import type { Query } from '../../records/question';
import type { ReaderModel } from '../reader';
import { MAX_ANSWER_TOKENS, optionsOf, QaEncoding } from './encoding';

const YES_NO = ['yes', 'no', 'Yes', 'No'];

/** T5 as a reader: it writes the answer a token at a time. */
export async function seq2seqModel(
  folder: string,
  { network, weights, identity }: IdentifiedWeights,
): Promise<ReaderModel> {
  const encoding = new QaEncoding(await Tokenizer.load(folder));
  requireRoomFor(encoding.tokenizer.size, network.vocabulary, folder);
  return {
    kind: 'seq2seq',
    folder,
    identity,
    network,
    weights,
    refusal: (row) => encoding.refusal(row),
    cuts: (row) => encoding.cuts(row),
    lesson: (row, answer) => encoding.lesson(row, answer),
    open: async (backend, { borrowed }) => {
      const decoder = borrowed ?? (await backend.decoder(network, weights));
      return {
        answer: (rows, onProgress) => answerWith(decoder, encoding, rows, onProgress),
        close: () => (borrowed ? Promise.resolve() : decoder.dispose()),
      };
    },
  };
}

/** Greedy. A yes/no row is held to one token of those two words, and options to the nearest one. */
async function answerWith(
  decoder: Decoder,
  encoding: QaEncoding,
  rows: readonly Query[],
  onProgress?: (done: number) => void,
): Promise<string[]> {
  const { tokenizer } = encoding;
  // A small vocabulary may spell a word with a bare word start first, which tells nothing.
  const verdicts = YES_NO.map(
    (word) => tokenizer.tokens(word).find(({ start, end }) => end > start)!.id,
  );
  const prompts = rows.map((row) => ({
    inputIds: encoding.inputIds(row),
    ...(row.format === 'boolean' && { openings: verdicts, maxTokens: 1 }),
  }));
  const search = { beams: 1, maxTokens: MAX_ANSWER_TOKENS };
  const outputs = await beamSearch(decoder, prompts, search, onProgress);
  return rows.map((row, index) => {
    const { tokens } = outputs[index]![0]!;
    if (row.format === 'boolean') return YES_NO[verdicts.indexOf(tokens[0]!)]!.toLowerCase();
    const text = restoreSpelling(tokenizer.decode(tokens), row.passage, tokenizer);
    return (row.format === 'multichoice' && nearestOption(text, optionsOf(row))) || text;
  });
}
