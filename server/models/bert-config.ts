import * as z from 'zod';
import type { Activation, Shapes } from '../backends/ops';
import { InputError } from '../system/errors';
import { readJson } from '../system/json-file';

/** Where each family keeps a part. A part has a `.weight`, and all but the tables a `.bias`. */
const PARTS = {
  bert: {
    embeddings: 'bert.embeddings',
    layers: 'bert.encoder.layer',
    query: 'attention.self.query',
    key: 'attention.self.key',
    value: 'attention.self.value',
    output: 'attention.output.dense',
    attentionNorm: 'attention.output.LayerNorm',
    widen: 'intermediate.dense',
    narrow: 'output.dense',
    outputNorm: 'output.LayerNorm',
    transform: 'cls.predictions.transform.dense',
    transformNorm: 'cls.predictions.transform.LayerNorm',
    head: 'cls.predictions.decoder.weight',
    headBias: 'cls.predictions.bias',
  },
  distilbert: {
    embeddings: 'distilbert.embeddings',
    layers: 'distilbert.transformer.layer',
    query: 'attention.q_lin',
    key: 'attention.k_lin',
    value: 'attention.v_lin',
    output: 'attention.out_lin',
    attentionNorm: 'sa_layer_norm',
    widen: 'ffn.lin1',
    narrow: 'ffn.lin2',
    outputNorm: 'output_layer_norm',
    transform: 'vocab_transform',
    transformNorm: 'vocab_layer_norm',
    head: 'vocab_projector.weight',
    headBias: 'vocab_projector.bias',
  },
};

export interface BertConfig {
  parts: (typeof PARTS)['bert'];
  vocabulary: number;
  positions: number;
  /** DistilBERT has none. */
  segments: number;
  width: number;
  heads: number;
  feedForwardWidth: number;
  layers: number;
  activation: Activation;
  epsilon: number;
  /** The rates: on the embeddings and feed-forward output, on attention's weights, on its output. */
  dropout: { hidden: number; weights: number; attended: number };
  tiedHead: boolean;
}

const count = z.int().positive();
const rate = z.number().min(0).lt(1).default(0.1);
const activation = z
  .enum(['relu', 'gelu', 'gelu_new', 'gelu_pytorch_tanh'])
  .default('gelu')
  .transform((name): Activation => (name === 'relu' || name === 'gelu' ? name : 'gelu-tanh'));
const common = {
  vocab_size: count,
  max_position_embeddings: count.default(512),
  tie_word_embeddings: z.boolean().default(true),
};
const BertFile = z.object({
  ...common,
  hidden_size: count,
  num_attention_heads: count,
  intermediate_size: count,
  num_hidden_layers: count,
  type_vocab_size: count.default(2),
  hidden_act: activation,
  layer_norm_eps: z.number().positive().default(1e-12),
  hidden_dropout_prob: rate,
  attention_probs_dropout_prob: rate,
  position_embedding_type: z.literal('absolute').optional(),
});
const DistilBertFile = z.object({
  ...common,
  dim: count,
  n_heads: count,
  hidden_dim: count,
  n_layers: count,
  activation,
  dropout: rate,
  attention_dropout: rate,
});

export const BERT_REMEDY =
  'Choose a BERT or DistilBERT that was saved as a masked language model, such as ' +
  'distilbert/distilbert-base-uncased or google-bert/bert-base-chinese.';

/** Reads a Hugging Face `config.json`. */
export async function readBertConfig(path: string): Promise<BertConfig> {
  // Configs from before transformers 2 name no type.
  const Kind = z.object({ model_type: z.string().default('bert') });
  const { model_type: type } = await readJson(path, Kind, BERT_REMEDY);
  const file = await readJson(path, z.object(common), BERT_REMEDY);
  const shared = {
    vocabulary: file.vocab_size,
    positions: file.max_position_embeddings,
    tiedHead: file.tie_word_embeddings,
  };
  if (type === 'bert') {
    const file = await readJson(path, BertFile, BERT_REMEDY);
    const { hidden_dropout_prob: hidden, attention_probs_dropout_prob: weights } = file;
    return {
      ...shared,
      parts: PARTS.bert,
      segments: file.type_vocab_size,
      width: file.hidden_size,
      heads: file.num_attention_heads,
      feedForwardWidth: file.intermediate_size,
      layers: file.num_hidden_layers,
      activation: file.hidden_act,
      epsilon: file.layer_norm_eps,
      dropout: { hidden, weights, attended: hidden },
    };
  }
  if (type === 'distilbert') {
    const file = await readJson(path, DistilBertFile, BERT_REMEDY);
    return {
      ...shared,
      parts: PARTS.distilbert,
      segments: 0,
      width: file.dim,
      heads: file.n_heads,
      feedForwardWidth: file.hidden_dim,
      layers: file.n_layers,
      activation: file.activation,
      epsilon: 1e-12,
      dropout: { hidden: file.dropout, weights: file.attention_dropout, attended: 0 },
    };
  }
  throw new InputError(`${path} describes a "${type}" model. ${BERT_REMEDY}`);
}

/** Every weight that the masked language model of this configuration has. */
export function bertShapes(config: BertConfig): Shapes {
  const { parts, vocabulary, positions, segments, width, feedForwardWidth } = config;
  const shapes = new Map<string, number[]>();
  const table = (name: string, rows: number): void =>
    void shapes.set(`${parts.embeddings}.${name}_embeddings.weight`, [rows, width]);
  const biased = (name: string, outputs: number, ...inputs: number[]): void =>
    void shapes.set(`${name}.weight`, [outputs, ...inputs]).set(`${name}.bias`, [outputs]);

  table('word', vocabulary);
  table('position', positions);
  if (segments > 0) table('token_type', segments);
  biased(`${parts.embeddings}.LayerNorm`, width);
  for (let index = 0; index < config.layers; index++) {
    const layer = `${parts.layers}.${index}`;
    for (const part of [parts.query, parts.key, parts.value, parts.output]) {
      biased(`${layer}.${part}`, width, width);
    }
    biased(`${layer}.${parts.attentionNorm}`, width);
    biased(`${layer}.${parts.widen}`, feedForwardWidth, width);
    biased(`${layer}.${parts.narrow}`, width, feedForwardWidth);
    biased(`${layer}.${parts.outputNorm}`, width);
  }
  biased(parts.transform, width, width);
  biased(parts.transformNorm, width);
  if (!config.tiedHead) shapes.set(parts.head, [vocabulary, width]);
  return shapes.set(parts.headBias, [vocabulary]);
}
