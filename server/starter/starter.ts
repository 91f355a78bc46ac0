import type { Decoder } from '../backends/backend';
import type { Decoders } from '../backends/decoders';
import { beamSearch, type Output, type Search } from '../decoding/beam-search';
import type { Tokenizer } from '../encoding/tokenizer';
import { windowAround } from '../encoding/window';
import { type OpenModel, openStarter } from '../project/model/current-model';
import type { ModelOptions } from '../records/options';
import type { Reporter } from '../system/reporter';
import { type Prompt, textOf } from './prompts';

const MAX_INPUT_TOKENS = 512;

/** The model that every project starts from, ready for its prompts. */
export class Starter {
  private constructor(
    readonly identity: string,
    readonly tokenizer: Tokenizer,
    private readonly decoder: Decoder,
  ) {}

  static async open(
    options: ModelOptions,
    decoders: Decoders,
    reporter: Reporter,
  ): Promise<Starter> {
    return Starter.of(await openStarter(options, reporter), decoders);
  }

  /** The same prompts on a model that went on from the starter, and kept them up. */
  static async of(model: OpenModel, decoders: Decoders): Promise<Starter> {
    return new Starter(model.identity, model.tokenizer, await decoders.of(model));
  }

  /** Each prompt's outputs, likeliest first. A prompt that cannot be made to fit has none. */
  async write(
    prompts: readonly Prompt[],
    search: Search,
    openings?: number[],
  ): Promise<Output[][]> {
    const inputs = prompts.map((prompt) => this.idsOf(prompt));
    const fitting = inputs.flatMap((inputIds) => (inputIds ? { inputIds, openings } : []));
    const outputs = await beamSearch(this.decoder, fitting, search);
    return inputs.map((inputIds) => (inputIds ? outputs.shift()! : []));
  }

  /** How likely each of some words is to be the reply. Their first tokens must differ. */
  async chances<Word extends string>(
    prompts: readonly Prompt[],
    words: readonly Word[],
  ): Promise<(Record<Word, number> | undefined)[]> {
    const firsts = words.map((word) => this.tokenizer.encode(word)[0]!);
    const replies = await this.write(prompts, { beams: words.length, maxTokens: 1 }, firsts);
    return replies.map((outputs) => {
      if (outputs.length === 0) return undefined;
      const total = outputs.reduce((sum, { score }) => sum + Math.exp(score), 0);
      const shares = outputs.map(({ tokens, score }) => [
        words[firsts.indexOf(tokens[0]!)],
        Math.exp(score) / total,
      ]);
      return Object.fromEntries(shares) as Record<Word, number>;
    });
  }

  /** Only the passage is cut, around the words of the other components. */
  private idsOf({ instruction, components }: Prompt): number[] | undefined {
    const { tokenizer } = this;
    const { Passage: passage, ...others } = components;
    const encode = (Passage: string): number[] => [
      ...tokenizer.encode(textOf({ instruction, components: { ...components, Passage } })),
      tokenizer.endId,
    ];
    const whole = encode(passage);
    if (whole.length <= MAX_INPUT_TOKENS) return whole;
    const room = MAX_INPUT_TOKENS - whole.length + tokenizer.encode(passage).length;
    if (room <= 0) return undefined;
    const answer = Object.values(others).join(' ');
    const { start, end } = windowAround(
      { id: '', format: 'abstractive', passage, answer, distractors: [] },
      tokenizer,
      room,
    );
    return encode(passage.slice(start, end));
  }
}
