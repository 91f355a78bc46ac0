import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as z from 'zod';
import type { Weights } from '../backends/backend';
import type { Shapes } from '../backends/ops';
import { InputError } from '../system/errors';
import { readJson } from '../system/json-file';
import { readHeader, readTensor, type StoredTensor } from './safetensors';
import { T5 } from './t5';
import { readT5Config } from './t5-config';

export const CONFIG_FILE = 'config.json';
export const WEIGHTS_FILE = 'model.safetensors';
/** What a model folder may hold beside its weights, and a trained model inherits. */
export const DESCRIPTION_FILES = [
  CONFIG_FILE,
  'tokenizer.json',
  'vocab.txt',
  'tokenizer_config.json',
  'special_tokens_map.json',
];
const INDEX_FILE = `${WEIGHTS_FILE}.index.json`;

/** The embedding table has several names, and a checkpoint may keep it under any one. */
const EMBEDDING_ALIASES = ['encoder.embed_tokens.weight', 'decoder.embed_tokens.weight'];

export interface ModelWeights {
  network: T5;
  weights: Weights;
}

export interface IdentifiedWeights extends ModelWeights {
  /** The same for two models that read the same weights, so that one decoder can serve both. */
  identity: string;
}

/** Opens a model folder in the Hugging Face layout, checking every weight's name and shape. */
export async function openWeights(folder: string, remedy?: string): Promise<IdentifiedWeights> {
  const tensors = await tensorsIn(folder, remedy);
  for (const alias of EMBEDDING_ALIASES) {
    const table = tensors.get('shared.weight') ?? tensors.get(alias);
    if (table) tensors.set('shared.weight', table);
  }
  const config = await readT5Config(join(folder, CONFIG_FILE), tensors.has('lm_head.weight'));
  const network = new T5(config);
  const weights = checkedWeights(tensors, network.shapes, folder, remedy);
  return { network, weights, identity: await realpath(folder) };
}

export function checkedWeights(
  tensors: ReadonlyMap<string, StoredTensor>,
  shapes: Shapes,
  place: string,
  remedy = `The weights and ${CONFIG_FILE} must come from the same, whole model.`,
): Weights {
  for (const [name, shape] of shapes) {
    const stored = tensors.get(name);
    if (!stored) throw new InputError(`${place} has no weight named ${name}. ${remedy}`);
    if (stored.shape.join() !== shape.join()) {
      throw new InputError(
        `${stored.path}: ${name} is ${stored.shape.join(' × ')}, not ${shape.join(' × ')}. ${remedy}`,
      );
    }
  }
  return { read: (name) => readTensor(name, tensors.get(name)!), fresh: true };
}

/** A tokenizer must have no more tokens than the model has embeddings. */
export function requireRoomFor(tokens: number, vocabulary: number, folder: string): void {
  if (tokens <= vocabulary) return;
  throw new InputError(
    `The tokenizer in ${folder} has ${tokens} tokens, and the model only ${vocabulary}. ` +
      'Use the tokenizer that the model was trained with.',
  );
}

export async function tensorsIn(
  folder: string,
  remedy?: string,
): Promise<Map<string, StoredTensor>> {
  const headers = await Promise.all(
    (await weightFiles(folder)).map((file) => readHeader(file, remedy)),
  );
  return new Map(headers.flatMap(({ tensors }) => [...tensors]));
}

async function weightFiles(folder: string): Promise<string[]> {
  if (existsSync(join(folder, WEIGHTS_FILE))) return [join(folder, WEIGHTS_FILE)];
  const index = await readJson(
    join(folder, INDEX_FILE),
    z.object({ weight_map: z.record(z.string(), z.string()) }),
    `A model folder needs ${WEIGHTS_FILE}, or that index and its shards.`,
  );
  return [...new Set(Object.values(index.weight_map))].map((file) => join(folder, basename(file)));
}
