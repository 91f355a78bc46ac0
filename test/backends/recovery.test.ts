import { existsSync, readdirSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import sinon from 'sinon';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { relativeError, snapshot, worstError } from '../../harness/numbers';
import { randomPairs, writeTinyModel } from '../../harness/tiny-model';
import type { Backend } from '../../server/backends/backend';
import { openBackend } from '../../server/backends/devices';
import { collectGarbage } from '../../server/backends/garbage';
import { OnnxBackend } from '../../server/backends/onnx/backend';
import { Runtime } from '../../server/backends/onnx/graph/runtime';
import { HostState } from '../../server/backends/onnx/training/host-state';
import { weightBytes } from '../../server/backends/ops';
import { RecoveringBackend } from '../../server/backends/recovery/backend';
import { SNAPSHOT_MS } from '../../server/backends/recovery/learner';
import { REMEMBERED_MS } from '../../server/backends/recovery/limit';
import { beamSearch } from '../../server/decoding/beam-search';
import { estimateFisher } from '../../server/learning/strider/ewc';
import { openWeights } from '../../server/models/weights';
import { Random } from '../../server/system/random';
import { silent } from '../../server/system/reporter';
import { trainStep } from '../../server/training/loop';
import { needsLinux } from '../support/needs';
import { scratch } from '../support/scratch';
import { needsWebGpu } from '../support/webgpu';

const LOST =
  'Failed to download data from buffer. wgpu::MapAsyncStatus value: 4, [Device] is lost.';
const FULL = 'WebGPU validation failed. [Invalid Buffer (unlabeled)] is invalid.';
const SETTINGS = { learningRate: 3e-3, weightDecay: 0.01, maxNorm: 1 };

const sizes = { num_layers: 1, num_decoder_layers: 1 };
const { network, weights } = await openWeights(await writeTinyModel(scratch(), 'flan', sizes));
const cpu = await openBackend({ device: 'cpu', threads: 1, precision: 'fp32' });
afterEach(() => {
  sinon.restore();
  vi.unstubAllEnvs();
});

/** WebGPU, whose runs fail with the message that `failure` gives for their inputs. */
async function faultyGpu(
  failure: (feeds: Record<string, { size: number }>) => string | false,
  fallback?: Backend,
  limitsFolder?: string,
) {
  const open = Runtime.prototype.session;
  sinon.stub(Runtime.prototype, 'session').callsFake(async function (this: Runtime, ...given) {
    const session = await open.apply(this, given);
    if (this.options.provider === 'cpu') return session;
    const run = session.run.bind(session);
    sinon.stub(session, 'run').callsFake((feeds) => {
      const message = failure(feeds as Record<string, { size: number }>);
      return message ? Promise.reject(new Error(message)) : run(feeds);
    });
    return session;
  });
  const warnings: string[] = [];
  const gpu = await OnnxBackend.open({ provider: 'webgpu', threads: 1 });
  const reporter = { ...silent, warn: (message: string) => void warnings.push(message) };
  const anew = () => new RecoveringBackend(gpu, fallback, reporter, limitsFolder);
  return { backend: anew(), anew, warnings };
}

async function train(backend: Backend, dropout?: Random, beforeStep?: (step: number) => void) {
  const learner = await backend.learner(network, weights, { longest: 64, microBatchBytes: 4e5 });
  await estimateFisher(learner, randomPairs(2, 1), silent);
  await learner.write('anchor', learner.read('weight'));
  const losses = [];
  for (const step of [0, 1, 2, 3]) {
    beforeStep?.(step);
    losses.push((await trainStep(learner, randomPairs(6, step), SETTINGS, 200, dropout)).loss);
  }
  const trained = await snapshot(network, learner.read('weight'));
  await learner.dispose();
  return { losses, trained };
}

async function write(backend: Backend) {
  const decoder = await backend.decoder(network, weights);
  const outputs = await beamSearch(decoder, randomPairs(4, 5), { beams: 3, maxTokens: 8 });
  await decoder.dispose();
  return outputs.map(([best]) => best!.tokens);
}

async function expectSameRun(...[ours, theirs]: Awaited<ReturnType<typeof train>>[]) {
  expect(relativeError(ours!.losses, theirs!.losses)).toBeLessThan(1e-4);
  expect(await worstError(network, ours!.trained, theirs!.trained)).toBeLessThan(1e-3);
}

function useTemporaryFolder(path: string) {
  for (const name of ['TMPDIR', 'TEMP']) vi.stubEnv(name, path);
}

describe("the copies that guard against a device's failure", async () => {
  const large = await openWeights(
    await writeTinyModel(scratch(), 'flan', { ...sizes, d_model: 256, d_ff: 2048 }),
  );

  /** A second task with a snapshot at each step. The CPU plays the device: its state is no array. */
  async function guardedTask(onRead: () => void) {
    const clock = sinon.useFakeTimers({ toFake: ['Date'] });
    const learner = await new RecoveringBackend(cpu, undefined, silent).learner(
      large.network,
      large.weights,
      { longest: 64 },
    );
    await estimateFisher(learner, randomPairs(1, 1), silent);
    await learner.write('anchor', learner.read('weight'));
    const read = HostState.prototype.read;
    // A stub's record of its calls would keep their arrays alive.
    sinon.replace(HostState.prototype, 'read', function (this: HostState, slot, name) {
      if (name === 'lm_head.weight') onRead();
      return read.call(this, slot, name);
    });
    for (const step of [0, 1, 2]) {
      clock.tick(SNAPSHOT_MS);
      await trainStep(learner, randomPairs(2, step), SETTINGS, 200);
    }
    await learner.dispose();
  }

  function arrayBytes() {
    // The second collection waits for the first one's arrays to be freed.
    collectGarbage();
    collectGarbage();
    return process.memoryUsage().arrayBuffers;
  }

  test.each([
    { disk: 'a disk', folder: '.' },
    { disk: 'no disk', folder: 'missing' },
  ])("take none of Electron's 8 GiB of arrays, with $disk", async ({ folder }) => {
    useTemporaryFolder(join(scratch(), folder));
    const before = arrayBytes();
    const copies: number[] = [];
    await guardedTask(() => copies.push((arrayBytes() - before) / weightBytes(large.network)));
    expect(copies.length).toBeGreaterThanOrEqual(9);
    expect(Math.max(...copies)).toBeLessThan(1);
  });

  test('are nameless files, closed once replaced', needsLinux, async () => {
    const folder = scratch();
    useTemporaryFolder(folder);
    const openFiles = () =>
      readdirSync('/proc/self/fd')
        .map((number) => `/proc/self/fd/${number}`)
        .filter((link) => existsSync(link) && readlinkSync(link).startsWith(folder)).length;
    const counts: number[] = [];
    await guardedTask(() => {
      expect(readdirSync(folder)).toEqual([]);
      counts.push(openFiles());
    });
    // Five slots, and the successors of the three that a step changes.
    expect(Math.max(...counts)).toBe(8);
    expect(openFiles()).toBe(0);
  });
});

describe('a GPU that fails', needsWebGpu, () => {
  test.each([
    { when: 'in a pass, before any snapshot', snapshots: [], input: 'labels' },
    { when: 'halfway through an update, after a snapshot', snapshots: [1], input: 'stepSize' },
    { when: 'while a snapshot is taken', snapshots: [1, 3], input: 'tensor' },
    { when: 'with no disk for its snapshots', snapshots: [1, 2], input: 'labels', noDisk: true },
  ])('$when leaves the CPU to end the same run', async ({ snapshots, input, noDisk }) => {
    if (noDisk) useTemporaryFolder(join(scratch(), 'missing'));
    const clock = sinon.useFakeTimers({ toFake: ['Date'] });
    let [armed, lost] = [false, false];
    const failure = (feeds: object) => (lost ||= armed && input in feeds) && LOST;
    const { backend, warnings } = await faultyGpu(failure, cpu);
    const run = await train(backend, new Random(1), (step) => {
      if (snapshots.includes(step)) clock.tick(SNAPSHOT_MS);
      armed = step === 3;
    });
    expect(backend.device).toBe('cpu');
    expect(warnings).toEqual([expect.stringMatching(/webgpu .*is lost.*goes on on the CPU/)]);
    await expectSameRun(run, await train(cpu, new Random(1)));
  });

  test('for lack of memory gets smaller micro-batches, in later jobs too', async () => {
    const failure = (feeds: Record<string, { size: number }>) =>
      (feeds['source.ids']?.size ?? 0) > 70 && FULL;
    const { backend, anew, warnings } = await faultyGpu(failure, undefined, scratch());
    const run = await train(backend);
    expect(backend.device).toBe('webgpu');
    expect(new Set(warnings.splice(0))).toEqual(
      new Set([expect.stringMatching(/ran out of memory/)]),
    );
    await expectSameRun(run, await train(cpu));
    await train(anew());
    expect(warnings).toEqual([]);
  });

  test('for lack of memory gets smaller searches, in later jobs too, for a week', async () => {
    const clock = sinon.useFakeTimers({ toFake: ['Date'], now: Date.now() });
    const failure = (feeds: Record<string, { size: number }>) =>
      (feeds['target.ids']?.size ?? 0) > 6 && FULL;
    const { backend, anew, warnings } = await faultyGpu(failure, cpu, join(scratch(), 'limits'));
    expect(await write(backend)).toEqual(await write(cpu));
    expect(backend.device).toBe('webgpu');
    expect(warnings.splice(0)).toContainEqual(expect.stringMatching(/ran out of memory/));
    await write(anew());
    expect(warnings).toEqual([]);
    clock.tick(2 * REMEMBERED_MS);
    await write(anew());
    expect(warnings).not.toEqual([]);
  });

  test('for lack of memory at any size gives way to the CPU, and leaves no limit', async () => {
    const limits = scratch();
    const { backend } = await faultyGpu(() => FULL, cpu, limits);
    await expectSameRun(await train(backend), await train(cpu));
    expect(backend.device).toBe('cpu');
    expect(readdirSync(limits)).toEqual([]);
  });

  test('in the middle of a search leaves the CPU to write the same text', async () => {
    let steps = 0;
    const { backend } = await faultyGpu((feeds) => 'count' in feeds && ++steps > 1 && LOST, cpu);
    expect(await write(backend)).toEqual(await write(cpu));
    expect(backend.device).toBe('cpu');
  });

  test('ends the job, with a remedy, if the author named it', async () => {
    const { backend } = await faultyGpu(() => LOST);
    await expect(train(backend)).rejects.toThrow(/webgpu device failed .*Set the device to auto/);
  });
});
