// A masked LM's `logits` at the masks, and `gradient/NAME` for each weight, dropout off.
import type { Backend, Pair } from '../../server/backends/backend';
import { openMaskedLm } from '../../server/models/masked-lm';
import { logitsOf } from './observation';

/** Softmax cancels a key's bias, so its gradient is zero, and all that can be compared is noise. */
export const KEY_BIAS = /\.(key|k_lin)\.bias$/;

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
