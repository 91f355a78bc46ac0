import { createReadStream, existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Weights } from '../backends/backend';
import type { Network } from '../backends/ops';
import { replaceFile } from '../system/atomic';
import { ADAPTER_CONFIG_FILE, ADAPTER_WEIGHTS_FILE } from './adapter';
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

/** Copies a folder that holds a model's weights, or an adapter's, in one file. */
export async function copyModel(from: string, to: string): Promise<void> {
  await describeLike(to, from);
  for (const file of [ADAPTER_CONFIG_FILE, ADAPTER_WEIGHTS_FILE, WEIGHTS_FILE]) {
    if (!existsSync(join(from, file))) continue;
    await replaceFile(join(to, file), createReadStream(join(from, file)));
  }
}
