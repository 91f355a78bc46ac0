import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { sizeOf } from '../server/backends/ops';
import { adapterFiles } from '../server/models/adapter';
import { newAdapter } from '../server/models/adapter-training';
import { safetensorsBytes } from '../server/models/safetensors';
import { T5 } from '../server/models/t5';
import { readT5Config, t5Shapes } from '../server/models/t5-config';
import { openWeights } from '../server/models/weights';
import { Random } from '../server/system/random';
import { writeTinyTokenizer } from './tiny-tokenizer';

const COMMON = {
  model_type: 't5',
  vocab_size: 256,
  d_model: 24,
  d_kv: 8,
  d_ff: 40,
  num_heads: 2,
  num_layers: 2,
  relative_attention_num_buckets: 8,
  relative_attention_max_distance: 20,
  decoder_start_token_id: 0,
};

/** The two kinds of T5, a few thousand weights each. */
export const TINY_CONFIGS = {
  t5: COMMON,
  flan: {
    ...COMMON,
    num_layers: 3,
    num_decoder_layers: 2,
    feed_forward_proj: 'gated-gelu',
    tie_word_embeddings: false,
  },
};
export type TinyKind = keyof typeof TINY_CONFIGS;

/** What makes a tiny FLAN-T5 as large as flan-t5-base. */
export const BASE_SHAPE = {
  vocab_size: 32_128,
  d_model: 768,
  d_kv: 64,
  d_ff: 2048,
  num_heads: 12,
  num_layers: 12,
  num_decoder_layers: 12,
  relative_attention_num_buckets: 32,
  relative_attention_max_distance: 128,
};

const END_LEAN = { t5: 5.3, flan: 2.4 };

/**
 * Writes a model folder with seeded random weights, the same on every machine. Without a `kind` it is
 * a FLAN-T5 of one layer a side, whose sessions open in half the time.
 */
export async function writeTinyModel(
  folder: string,
  kind?: TinyKind,
  overrides: object = {},
): Promise<string> {
  if (!kind) return writeTinyModel(folder, 'flan', { num_layers: 1, num_decoder_layers: 1 });
  writeTinyTokenizer(folder);
  const config = JSON.stringify({ ...TINY_CONFIGS[kind], ...overrides });
  await writeFile(join(folder, 'config.json'), config);
  const sizes = await readT5Config(join(folder, 'config.json'));
  const shapes = t5Shapes(sizes);
  // T5 does not scale its scores. Large heads would make them so sharp that each layer magnified the
  // last one's rounding errors, as no trained model does.
  const queryScale = Math.min(1, COMMON.d_kv / sizes.headSize);

  const random = new Random(7);
  const read = (name: string): Promise<Float32Array> => {
    const shape = shapes.get(name)!;
    const isGain = shape.length === 1;
    const reach = name.endsWith('.q.weight') ? 3 * queryScale : 3;
    const spread = isGain ? 0.5 : /shared|relative/.test(name) ? 2 : reach / Math.sqrt(shape[1]!);
    const values = new Float32Array(sizeOf(shape));
    for (const at of values.keys())
      values[at] = Number(isGain) + spread * (random.fraction() - 0.5);
    // Every token leans one way and the end token leans further, so that outputs stop, at many lengths.
    if (name === 'shared.weight')
      for (let at = 0; at < values.length; at += shape[1]!) values[at] = 2;
    if (name === (kind === 't5' ? 'shared.weight' : 'lm_head.weight'))
      values[shape[1]!]! += END_LEAN[kind];
    return Promise.resolve(values);
  };
  await writeFile(join(folder, 'model.safetensors'), safetensorsBytes(shapes, { read }));
  return folder;
}

/** A network of flan-t5-base's shape, for what needs no weights. Its config is left in `folder`. */
export async function baseNetwork(folder: string): Promise<T5> {
  const path = join(folder, 'config.json');
  await writeFile(path, JSON.stringify({ ...TINY_CONFIGS.flan, ...BASE_SHAPE }));
  return new T5(await readT5Config(path));
}

/** Writes an adapter of the default shape that is under way: with B at zero, A would have no gradient. */
export async function writeRandomAdapter(folder: string, model: string): Promise<string> {
  const start = newAdapter((await openWeights(model)).network, 1, { lora_alpha: 24 });
  const random = new Random(8);
  const read = async (name: string): Promise<Float32Array> =>
    (await start.weights.read(name)).map((value) => value || (random.fraction() - 0.5) / 20);
  for (const [file, contents] of adapterFiles({ ...start, weights: { read } })) {
    await writeFile(join(folder, file), contents);
  }
  return folder;
}

/** Seeded token rows of many lengths, each with its end token. */
export function randomPairs(
  count: number,
  seed: number,
  longest = 40,
): { inputIds: number[]; targetIds: number[] }[] {
  const random = new Random(seed);
  const row = (most: number): number[] => [
    ...Array.from({ length: random.below(most) }, () => 2 + random.below(100)),
    1,
  ];
  return Array.from({ length: count }, () => ({ inputIds: row(longest), targetIds: row(12) }));
}
