import '@tensorflow/tfjs-backend-cpu';
import * as tf from '@tensorflow/tfjs-core';
// tfjs-core leaves its gradients out unless they are asked for.
import '@tensorflow/tfjs-core/dist/register_all_gradients.js';
import { snapshot } from '../../harness/numbers';
import type { Pair, Weights } from '../../server/backends/backend';
import { openBackend } from '../../server/backends/devices';
import type { Network } from '../../server/backends/ops';
import { TensorFlowBackend } from '../../server/backends/tensorflow/backend';

/** The tensorflow backend on kernels in plain JavaScript, where the product has the native addon. */
export const tensorFlow = new TensorFlowBackend(
  tf,
  await openBackend({ device: 'cpu', threads: 1, precision: 'fp32' }),
);

export const liveTensors = () => tf.memory().numTensors;

export async function autodiff(network: Network, weights: Weights, pairs: Pair[]) {
  const learner = await tensorFlow.learner(network, weights, { longest: 512 });
  const loss = await learner.accumulate(pairs);
  const gradient = await snapshot(network, learner.read('gradient'));
  await learner.dispose();
  return { loss, gradient };
}
