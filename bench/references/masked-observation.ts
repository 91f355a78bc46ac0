// A masked LM's `logits` at the masks, and `gradient/NAME` for each weight, dropout off.
import { join } from 'node:path';
import type { Backend, Pair } from '../../server/backends/backend';
import { openMaskedLm } from '../../server/models/masked-lm';
import { jsonFile, python, temporaryFolder } from '../python';
import { logitsOf, readTensors } from './observation';

/** Softmax cancels a key's bias, so its gradient is zero, and all that can be compared is noise. */
const KEY_BIAS = /\.(key|k_lin)\.bias$/;

export async function maskedTransformers(
  folder: string,
  pairs: Pair[],
): Promise<Map<string, Float32Array>> {
  const path = join(temporaryFolder(), 'tensors.safetensors');
  python('references/bert.py', 'observe', folder, jsonFile(pairs), path);
  return new Map([...(await readTensors(path))].filter(([name]) => !KEY_BIAS.test(name)));
}

export async function maskedProduct(
  folder: string,
  pairs: Pair[],
  backend: Backend,
): Promise<Map<string, Float32Array>> {
  const model = await openMaskedLm(folder);
  const tensors = new Map([['logits', await logitsOf(model, pairs, backend)]]);
  const learner = await backend.learner(model.network, model.weights, { longest: 512 });
  await learner.accumulate(pairs);
  for (const name of [...model.network.shapes.keys()].filter((name) => !KEY_BIAS.test(name))) {
    tensors.set(`gradient/${name}`, (await learner.read('gradient').read(name)).slice());
  }
  await learner.dispose();
  return tensors;
}
