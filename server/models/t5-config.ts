import * as z from 'zod';
import type { Activation, Shapes } from '../backends/ops';
import { InputError } from '../system/errors';
import { readJson } from '../system/json-file';

export interface T5Config {
  vocabulary: number;
  width: number;
  heads: number;
  headSize: number;
  feedForwardWidth: number;
  encoderLayers: number;
  decoderLayers: number;
  gated: boolean;
  activation: Activation;
  buckets: number;
  maxDistance: number;
  epsilon: number;
  dropout: number;
  /** Whether the embedding table is the output head too. */
  tiedHead: boolean;
  /** Whether the head's input is scaled by width^-0.5. */
  scaleOutput: boolean;
  startId: number;
  endId: number;
}

const count = z.int().positive();
const ConfigFile = z.object({
  vocab_size: count,
  d_model: count,
  d_kv: count,
  d_ff: count,
  num_heads: count,
  num_layers: count,
  num_decoder_layers: count.nullish(),
  feed_forward_proj: z.enum(['relu', 'gated-relu', 'gated-gelu']).default('relu'),
  relative_attention_num_buckets: count.multipleOf(2).default(32),
  relative_attention_max_distance: count.default(128),
  layer_norm_epsilon: z.number().positive().default(1e-6),
  dropout_rate: z.number().min(0).lt(1).default(0.1),
  tie_word_embeddings: z.boolean().default(true),
  scale_decoder_outputs: z.boolean().optional(),
  decoder_start_token_id: z.int().nullish(),
  eos_token_id: z.int().default(1),
});

const REMEDY = 'Choose a T5, T5 v1.1 or FLAN-T5 model, such as google/flan-t5-base.';

/** Reads a Hugging Face `config.json`. `hasOwnHead` says whether the weights hold an output head. */
export async function readT5Config(path: string, hasOwnHead = true): Promise<T5Config> {
  const { model_type: type } = await readJson(path, z.object({ model_type: z.string() }), REMEDY);
  if (type !== 't5') throw new InputError(`${path} describes a "${type}" model. ${REMEDY}`);
  const file = await readJson(path, ConfigFile, REMEDY);

  // transformers 5 writes `tie_word_embeddings: true` for every T5, and keeps the truth in
  // `scale_decoder_outputs` and in whether it saved a head.
  const scaleOutput = file.scale_decoder_outputs ?? file.tie_word_embeddings;
  return {
    vocabulary: file.vocab_size,
    width: file.d_model,
    heads: file.num_heads,
    headSize: file.d_kv,
    feedForwardWidth: file.d_ff,
    encoderLayers: file.num_layers,
    decoderLayers: file.num_decoder_layers ?? file.num_layers,
    gated: file.feed_forward_proj !== 'relu',
    activation: file.feed_forward_proj === 'gated-gelu' ? 'gelu-tanh' : 'relu',
    buckets: file.relative_attention_num_buckets,
    maxDistance: file.relative_attention_max_distance,
    epsilon: file.layer_norm_epsilon,
    dropout: file.dropout_rate,
    tiedHead: file.tie_word_embeddings && (scaleOutput || !hasOwnHead),
    scaleOutput,
    startId: file.decoder_start_token_id ?? 0,
    endId: file.eos_token_id,
  };
}

/** A `config.json` that transformers 4 and 5 both read as this model, in 32-bit weights. */
export function t5ConfigText(config: T5Config): string {
  const gate = config.activation === 'relu' ? 'gated-relu' : 'gated-gelu';
  const file: z.infer<typeof ConfigFile> = {
    vocab_size: config.vocabulary,
    d_model: config.width,
    d_kv: config.headSize,
    d_ff: config.feedForwardWidth,
    num_heads: config.heads,
    num_layers: config.encoderLayers,
    num_decoder_layers: config.decoderLayers,
    feed_forward_proj: config.gated ? gate : 'relu',
    relative_attention_num_buckets: config.buckets,
    relative_attention_max_distance: config.maxDistance,
    layer_norm_epsilon: config.epsilon,
    dropout_rate: config.dropout,
    tie_word_embeddings: config.tiedHead,
    scale_decoder_outputs: config.scaleOutput,
    decoder_start_token_id: config.startId,
    eos_token_id: config.endId,
  };
  const kind = { model_type: 't5', architectures: ['T5ForConditionalGeneration'] };
  return `${JSON.stringify({ ...kind, ...file }, null, 2)}\n`;
}

/** Every weight that a T5 of this configuration has. */
export function t5Shapes(config: T5Config): Shapes {
  const { vocabulary, width, heads, headSize, feedForwardWidth, buckets } = config;
  const shapes = new Map<string, number[]>([['shared.weight', [vocabulary, width]]]);
  const add = (name: string, ...shape: number[]): void => void shapes.set(`${name}.weight`, shape);

  const stacks = [
    ['encoder', config.encoderLayers, ['SelfAttention']],
    ['decoder', config.decoderLayers, ['SelfAttention', 'EncDecAttention']],
  ] as const;
  for (const [stack, blocks, attentions] of stacks) {
    add(`${stack}.block.0.layer.0.SelfAttention.relative_attention_bias`, buckets, heads);
    for (let block = 0; block < blocks; block++) {
      for (const [index, attention] of attentions.entries()) {
        const layer = `${stack}.block.${block}.layer.${index}`;
        add(`${layer}.layer_norm`, width);
        for (const part of 'qkv') add(`${layer}.${attention}.${part}`, heads * headSize, width);
        add(`${layer}.${attention}.o`, width, heads * headSize);
      }
      const layer = `${stack}.block.${block}.layer.${attentions.length}`;
      add(`${layer}.layer_norm`, width);
      for (const part of config.gated ? ['wi_0', 'wi_1'] : ['wi']) {
        add(`${layer}.DenseReluDense.${part}`, feedForwardWidth, width);
      }
      add(`${layer}.DenseReluDense.wo`, width, feedForwardWidth);
    }
    add(`${stack}.final_layer_norm`, width);
  }
  if (!config.tiedHead) add('lm_head', vocabulary, width);
  return shapes;
}
