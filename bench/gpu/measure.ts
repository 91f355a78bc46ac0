// Parity and speed of the GPU paths, with random weights of T5-base's shape, so that nothing is
// downloaded. Exits with 1 if a bound is broken, or if there is no device to measure.
import { type Job, observeProduct } from '../../harness/parity/observation';
import { randomPairs, writeTinyModel } from '../../harness/tiny-model';
import type { Backend, Pair } from '../../server/backends/backend';
import { openBackend } from '../../server/backends/devices';
import { messageOf } from '../../server/system/errors';
import { atLeast, atLeastSame, atMost } from '../checks';
import { checkTensors, worstGap } from '../parity/agreement';
import { pythonAccepts, temporaryFolder } from '../python';
import { observeTransformers } from '../references/transformers';
import { spread } from '../speed/figures';
import { THREADS, timePeer, type Timing, type Training } from '../speed/jobs';
import { runJob } from '../speed/product';

const BASE_SHAPE = {
  vocab_size: 32_128,
  d_model: 768,
  d_kv: 64,
  d_ff: 3072,
  num_heads: 12,
  num_layers: 12,
  relative_attention_num_buckets: 32,
  relative_attention_max_distance: 128,
};
const BATCH = 16;

/** `tiny` tries the benchmark itself, where the only adapter is a software one. */
export async function measure(tiny = false): Promise<void> {
  const backends = await gpuBackends();
  atLeast(1, 'devices', backends.length);
  if (backends.length === 0) return;
  const model = await writeTinyModel(temporaryFolder(), 't5', tiny ? {} : BASE_SHAPE);
  await parity(model, backends);
  await speed(model, backends, tiny ? 40 : 400);
}

async function gpuBackends(): Promise<Backend[]> {
  const backends: Backend[] = [];
  for (const device of ['webgpu', 'tensorflow'] as const) {
    try {
      const backend = await openBackend({ device, precision: 'fp32' });
      console.log(`${device}: ${((await backend.speed()) / 1e9).toFixed(0)} GFLOP/s`);
      backends.push(backend);
    } catch (error) {
      console.log(messageOf(error));
    }
  }
  return backends;
}

async function parity(model: string, backends: Backend[]): Promise<void> {
  const job: Job = {
    model,
    prompts: randomPairs(4, 1).map(({ inputIds }) => inputIds),
    maxTokens: 8,
    pairs: randomPairs(4, 2),
    kept: randomPairs(2, 3),
    steps: [0, 0, 1].map((penaltyWeight, at) => ({ pairs: randomPairs(4, 4 + at), penaltyWeight })),
    learningRate: 1e-5,
  };
  const hasPeer = pythonAccepts('import torch, transformers');
  const expected = hasPeer
    ? await observeTransformers(job)
    : await observeProduct(job, await openBackend({ device: 'cpu', precision: 'fp32' }));
  for (const backend of backends) {
    console.log(`${backend.device} against ${hasPeer ? 'transformers' : 'the CPU'}`);
    const observed = await observeProduct(job, backend);
    checkTensors(['gradient', 'fisher'], observed.tensors, expected.tensors);
    atMost(0.01, 'loss, the worst step', worstGap(observed.losses, expected.losses));
    atLeastSame(job.prompts.length, '4-beam outputs', observed.beam, expected.beam);
  }
}

async function speed(model: string, backends: Backend[], longest: number): Promise<void> {
  const batchOf = (seed: number): Pair[] => randomPairs(BATCH, seed, longest);
  const common = { model, threads: THREADS };
  const batches = [1, 2, 3, 4, 5].map(batchOf);
  const training: Training = { ...common, kind: 'train', warmUp: batchOf(0), batches };
  const show = (what: string, { seconds }: Timing): void =>
    console.log(`${what}: ${spread(seconds.map((each) => BATCH / each))} rows a second`);

  for (const backend of backends) {
    show(`training on ${backend.device}`, await runJob(training, backend));
  }
  if (pythonAccepts('import torch, transformers; assert torch.cuda.is_available()')) {
    for (const cuda of ['fp32', 'tf32'] as const) {
      show(`training on PyTorch in ${cuda}`, timePeer({ ...training, cuda }));
    }
  } else console.log('PyTorch is not here with CUDA, so it is not timed.');

  const prompts = batches.map((batch) => batch.map(({ inputIds }) => [...inputIds]));
  const generation = { ...common, kind: 'generate', prompts, beams: 4, maxTokens: 16 } as const;
  for (const backend of backends.filter(({ device }) => device === 'webgpu')) {
    show('generating on webgpu', await runJob(generation, backend));
  }
}
