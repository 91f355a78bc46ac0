import { createRequire } from 'node:module';
import type * as util from 'node:util';
import type * as tfjs from '@tensorflow/tfjs-core';
import { cacheFolder } from '../../system/cache';
import { hasCode } from '../../system/errors';

/** TensorFlow.js with a backend and its gradients registered. It is handed around, never bundled. */
export type TensorFlow = typeof tfjs;

/** Only an optional peer, as it was last released in 2024 and pins CUDA 11.2. */
export const PACKAGE = '@tensorflow/tfjs-node-gpu';

/** Where `uqg setup-tensorflow` installs the package, for the extension and `uqg` alike. */
export function tensorFlowHome(): string {
  return cacheFolder('tensorflow');
}

/** Fails, with the cause alone as its message, where the package is missing or does not load. */
export function loadTensorFlow(threads: number): TensorFlow {
  process.env.TF_NUM_INTRAOP_THREADS ??= String(threads);
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '2';
  // Without this, it takes all of a GPU's memory at once, and leaves none for generation.
  process.env.TF_FORCE_GPU_ALLOW_GROWTH ??= 'true';
  // The package still calls these two, which Node 23 removed.
  const require = createRequire(__filename);
  Object.assign(require('node:util') as typeof util, {
    isNullOrUndefined: (value: unknown) => value === null || value === undefined,
    isArray: Array.isArray,
  });
  let path: string;
  try {
    path = require.resolve(PACKAGE, { paths: [tensorFlowHome(), __dirname] });
  } catch (error) {
    throw hasCode(error, 'MODULE_NOT_FOUND') ? new Error('it is not installed') : error;
  }
  return require(path) as TensorFlow;
}
