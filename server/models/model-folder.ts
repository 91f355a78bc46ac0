import { createReadStream, existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Weights } from '../backends/backend';
import type { Network } from '../backends/ops';
import { replaceFile } from '../system/atomic';
import { safetensorsBytes } from './safetensors';
import { DESCRIPTION_FILES, WEIGHTS_FILE } from './weights';

/** Starts a model folder with the config and tokenizer of another. */
export async function describeLike(folder: string, model: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  for (const file of DESCRIPTION_FILES.filter((name) => existsSync(join(model, name)))) {
    await replaceFile(join(folder, file), await readFile(join(model, file)));
  }
}

/** Writes a whole model folder: `base` with other weights. */
export async function writeModel(
  folder: string,
  base: { folder: string; network: Network },
  weights: Weights,
): Promise<void> {
  await describeLike(folder, base.folder);
  await replaceFile(join(folder, WEIGHTS_FILE), safetensorsBytes(base.network.shapes, weights));
}

export async function copyModel(from: string, to: string): Promise<void> {
  await describeLike(to, from);
  await replaceFile(join(to, WEIGHTS_FILE), createReadStream(join(from, WEIGHTS_FILE)));
}
