import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { missingTokenizer } from '../../encoding/vocabulary';
import { InputError } from '../../system/errors';

/** Somewhere that a model's files may be: a folder, or the hub. */
export interface Shelf {
  has(file: string): Promise<boolean>;
  read(file: string): Promise<string>;
}

const WEIGHTS = 'model.safetensors';
const INDEX = 'model.safetensors.index.json';
const PICKLES = ['pytorch_model.bin', 'pytorch_model.bin.index.json'];
/** Shard names come from a stranger's file and become paths, so they must be plain. */
const Index = z.object({
  weight_map: z.record(z.string(), z.string().regex(/^\w[\w.-]*\.safetensors$/)),
});

export function folderShelf(folder: string): Shelf {
  return {
    has: (file) => Promise.resolve(existsSync(join(folder, file))),
    read: (file) => readFile(join(folder, file), 'utf8'),
  };
}

/**
 * The files that make up a model, or an InputError that says which one it lacks. The optional file
 * comes before a required one, so a download that stopped early never looks complete.
 */
export async function contentsOf(model: string, shelf: Shelf, weights: boolean): Promise<string[]> {
  if (!(await shelf.has('config.json'))) {
    if (await shelf.has('adapter_config.json')) {
      throw new InputError(
        `${model} holds an adapter alone. Choose the whole model, with the adapter merged into it.`,
      );
    }
    throw new InputError(`${model} has no config.json. Choose a model that transformers saved.`);
  }
  // Older BERT models have only a list of their word pieces.
  const tokenizer = (await shelf.has('tokenizer.json')) ? 'tokenizer.json' : 'vocab.txt';
  if (!(await shelf.has(tokenizer))) {
    throw missingTokenizer(model, await shelf.has('spiece.model'));
  }
  return [
    'config.json',
    ...((await shelf.has('tokenizer_config.json')) ? ['tokenizer_config.json'] : []),
    tokenizer,
    ...(weights ? await weightFiles(model, shelf) : []),
  ];
}

async function weightFiles(model: string, shelf: Shelf): Promise<string[]> {
  if (await shelf.has(WEIGHTS)) return [WEIGHTS];
  if (await shelf.has(INDEX)) {
    const shards = shardsIn(await shelf.read(INDEX), model);
    for (const shard of shards) {
      if (await shelf.has(shard)) continue;
      throw new InputError(`${model} lacks ${shard}, which ${INDEX} lists. Get a whole copy.`);
    }
    return [INDEX, ...shards];
  }
  for (const pickle of PICKLES) {
    if (!(await shelf.has(pickle))) continue;
    throw new InputError(
      `${model} has only pickle weights (${pickle}), which can run code and are never loaded. ` +
        'If you trust it, load it with Python transformers, call save_pretrained(FOLDER) on the ' +
        'model and its tokenizer, and use that folder.',
    );
  }
  throw new InputError(`${model} has no ${WEIGHTS}. Choose a model with safetensors weights.`);
}

function shardsIn(index: string, model: string): string[] {
  try {
    return [...new Set(Object.values(Index.parse(JSON.parse(index)).weight_map))];
  } catch {
    throw new InputError(
      `${INDEX} of ${model} does not map weights to safetensors files beside it. Get a whole copy.`,
    );
  }
}
