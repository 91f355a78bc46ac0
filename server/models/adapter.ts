// LoRA adapters in PEFT's layout: reading one, merging it into its model, and writing one.
import { join } from 'node:path';
import type { Weights } from '../backends/backend';
import type { Network, Shapes } from '../backends/ops';
import { addLowRank } from '../backends/wasm/low-rank';
import { InputError } from '../system/errors';
import {
  type AdaptedLayer,
  adaptedLayers,
  type AdapterConfig,
  adapterConfigText,
  adapterShapes,
  MERGE_REMEDY,
  readAdapterConfig,
} from './adapter-config';
import { readHeader, safetensorsBytes } from './safetensors';
import { checkedWeights, type ModelWeights } from './weights';

export const ADAPTER_CONFIG_FILE = 'adapter_config.json';
export const ADAPTER_WEIGHTS_FILE = 'adapter_model.safetensors';

/** An adapter that fits one model. */
export interface Adapter {
  config: AdapterConfig;
  /** By the name of the model's weight. */
  layers: ReadonlyMap<string, AdaptedLayer>;
  /** Every A and B. */
  shapes: Shapes;
  weights: Weights;
}

/** The model with the adapter in `folder` merged into it. */
export async function withAdapter(checkpoint: ModelWeights, folder: string): Promise<ModelWeights> {
  return merged(checkpoint, await openAdapter(checkpoint.network, folder));
}

/** Each weight is merged as it is read, so no second copy of the model is held. */
export function merged(checkpoint: ModelWeights, { layers, weights }: Adapter): ModelWeights {
  const read = async (name: string): Promise<Float32Array> => {
    const original = await checkpoint.weights.read(name);
    const layer = layers.get(name);
    if (!layer) return original;
    // A copy takes longer than the product does.
    const matrix = checkpoint.weights.fresh ? original : original.slice();
    const [a, b] = [await weights.read(layer.a), await weights.read(layer.b)];
    await addLowRank(matrix, { a, b, rank: layer.rank, scale: layer.scale });
    return matrix;
  };
  return { network: checkpoint.network, weights: { read } };
}

/** Opens an adapter, checking that its tensors are just those that its settings give this model. */
export async function openAdapter(model: Network, folder: string): Promise<Adapter> {
  const configPath = join(folder, ADAPTER_CONFIG_FILE);
  const path = join(folder, ADAPTER_WEIGHTS_FILE);
  const config = await readAdapterConfig(configPath);
  const { tensors } = await readHeader(path, 'Replace it with a whole copy of the adapter.');
  const layers = adaptedLayers(config, model.shapes);
  const shapes = adapterShapes(layers, model.shapes);

  for (const name of tensors.keys()) {
    if (!/\.lora_[AB]\.weight$/.test(name) || name.includes('.lm_head.')) {
      throw new InputError(
        `${path} holds ${name}, and Unified QG adapts only the matrices of attention and ` +
          `feed-forward layers: no embedding, output head or bias. ${MERGE_REMEDY}`,
      );
    }
  }
  const base = config.base_model_name_or_path ?? '';
  const remedy =
    `Use the adapter with the model that it was trained on${base && ` (${base})`}, ` +
    `and with its own ${ADAPTER_CONFIG_FILE}.`;
  const stored = checkedWeights(tensors, shapes, path, remedy);
  const leftOver = [...tensors.keys()].find((name) => !shapes.has(name));
  if (leftOver !== undefined) {
    throw new InputError(`${path} holds ${leftOver}, which fits no targeted layer. ${remedy}`);
  }
  if (layers.size === 0) {
    throw new InputError(`${configPath}: "target_modules" names no layer of the model. ${remedy}`);
  }

  const read = async (name: string): Promise<Float32Array> => {
    const numbers = await stored.read(name);
    if (allFinite(numbers)) return numbers;
    throw new InputError(
      `${path}: ${name} holds NaN or infinity. Use a copy from before its training diverged.`,
    );
  };
  return { config, layers, shapes, weights: { read } };
}

function allFinite(numbers: Float32Array): boolean {
  for (let at = 0; at < numbers.length; at++) if (!Number.isFinite(numbers[at])) return false;
  return true;
}

/** The contents of each file of a folder that PEFT loads, in 32 bits. */
export function adapterFiles(adapter: Adapter): Map<string, string | AsyncIterable<Uint8Array>> {
  return new Map<string, string | AsyncIterable<Uint8Array>>([
    [ADAPTER_CONFIG_FILE, adapterConfigText(adapter.config)],
    [ADAPTER_WEIGHTS_FILE, safetensorsBytes(adapter.shapes, adapter.weights)],
  ]);
}
