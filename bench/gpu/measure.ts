// Parity and speed of the GPU paths, with random weights of flan-t5-base's shape, so that nothing is
// downloaded. Exits with 1 if a bound is broken, or if there is no device to measure.
import { type Job, observeProduct } from '../../harness/parity/observation';
import {
  BASE_SHAPE,
  randomPairs,
  writeRandomAdapter,
  writeTinyModel,
} from '../../harness/tiny-model';
import type { Backend } from '../../server/backends/backend';
import { openBackend } from '../../server/backends/devices';
import type { DeviceChoice } from '../../server/records/options';
import { messageOf } from '../../server/system/errors';
import { atLeast, atLeastSame, atMost } from '../checks';
import { checkTensors, worstGap } from '../parity/agreement';
import { pythonAccepts, temporaryFolder } from '../python';
import { observeTransformers } from '../references/transformers';
import { timeSearches, timeTraining } from './speed';

/** `tiny` tries the benchmark itself, where the only adapter is a software one. */
export const OPTIONS = { tiny: { type: 'boolean' }, device: { type: 'string' } } as const;

/** Returns the device that generated, if one did. */
export async function measure(options: {
  tiny?: boolean;
  device?: string;
}): Promise<DeviceChoice | undefined> {
  const { tiny = false, device } = options;
  const backends = await openAll(device ? [device as DeviceChoice] : ['webgpu', 'tensorflow']);
  atLeast(1, 'devices', backends.length);
  if (backends.length === 0) return undefined;

  // Not t5-base, whose ReLU has a kink. A few of its millions of units lie within a rounding error of
  // zero, and one that falls the other way moves a gradient by more than the bound, on any device.
  const model = await writeTinyModel(temporaryFolder(), 'flan', tiny ? {} : BASE_SHAPE);
  const adapter = await writeRandomAdapter(temporaryFolder(), model);
  const longest = tiny ? 30 : 300;
  for (const trained of [{ model, adapter }, { model }]) {
    console.log(trained.adapter ? 'An adapter' : 'Every weight');
    await parity(trained, backends);
    await timeTraining(trained, backends, longest);
  }
  const generating = backends.find(({ device }) => device !== 'tensorflow');
  if (generating) await timeSearches(model, generating, longest);
  return generating?.device as DeviceChoice | undefined;
}

async function openAll(devices: DeviceChoice[]): Promise<Backend[]> {
  const backends: Backend[] = [];
  for (const device of devices) {
    try {
      const backend = await openBackend({ device, precision: 'fp32' });
      console.log(`${backend.device}: ${((await backend.speed()) / 1e9).toFixed(0)} GFLOP/s`);
      backends.push(backend);
    } catch (error) {
      console.log(messageOf(error));
    }
  }
  return backends;
}

async function parity(trained: Pick<Job, 'model' | 'adapter'>, backends: Backend[]): Promise<void> {
  const job: Job = {
    ...trained,
    prompts: randomPairs(4, 1).map(({ inputIds }) => inputIds),
    maxTokens: 8,
    pairs: randomPairs(4, 2),
    kept: randomPairs(2, 3),
    steps: [0, 0, 1].map((penaltyWeight, at) => ({ pairs: randomPairs(4, 4 + at), penaltyWeight })),
    learningRate: 1e-5,
  };
  const hasPeer = pythonAccepts('import peft');
  const expected = hasPeer
    ? await observeTransformers(job)
    : await observeProduct(job, await openBackend({ device: 'cpu', precision: 'fp32' }));
  for (const backend of backends) {
    console.log(`  ${backend.device} against ${hasPeer ? 'transformers' : 'the CPU'}`);
    const observed = await observeProduct(job, backend);
    checkTensors(['gradient', 'fisher'], observed.tensors, expected.tensors);
    atMost(0.01, 'loss, the worst step', worstGap(observed.losses, expected.losses));
    atLeastSame(job.prompts.length, '4-beam outputs', observed.beam, expected.beam);
  }
}
