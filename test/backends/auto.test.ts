import sinon from 'sinon';
import { afterEach, describe, expect, test } from 'vitest';
import { baseNetwork, writeTinyModel } from '../../harness/tiny-model';
import type { Decoder } from '../../server/backends/backend';
import { describeDevices, openBackend } from '../../server/backends/devices';
import { OnnxBackend } from '../../server/backends/onnx/backend';
import { Runtime, type Tensor } from '../../server/backends/onnx/graph/runtime';
import { PROBE_PRODUCTS } from '../../server/backends/speed';
import { openWeights } from '../../server/models/weights';
import { scratch } from '../support/scratch';
import { needsWebGpu } from '../support/webgpu';

const H100 = { latency: 3.8e-3, speed: 4e12 };
const { network, weights } = await openWeights(await writeTinyModel(scratch()));
const base = await baseNetwork(scratch());
afterEach(() => sinon.restore());

/** The speed test's runs take the time that such devices would, and the first also compiles. */
function injectTimings(webgpu: typeof H100, cpuSpeed: number) {
  const clock = sinon.useFakeTimers({ toFake: ['performance'] });
  const devices = { webgpu, cpu: { latency: 0, speed: cpuSpeed } };
  sinon.stub(Runtime.prototype, 'session').callsFake(async function (this: Runtime) {
    const { latency, speed } = devices[this.options.provider];
    const delays = [0.5];
    const run = async ({ x }: { x: Tensor }) => {
      const work = 2 * PROBE_PRODUCTS * x.dims[0]! ** 3;
      clock.tick(1000 * ((delays.pop() ?? 0) + latency + work / speed));
    };
    return { inputNames: ['x'], run, release: async () => {} } as never;
  });
}

describe('auto', needsWebGpu, () => {
  test.each([0.8e12, 1.06e12])('trains on an H100 beside a CPU of %d FLOP/s', async (speed) => {
    injectTimings(H100, speed);
    const backend = await openBackend({});
    const [cpu, gpu] = await describeDevices({});
    expect([cpu!.auto, gpu!.auto]).toEqual([false, true]);
    expect(gpu!.gflops! / 4000).toBeCloseTo(0.95, 1);
    sinon.restore();

    const opened = sinon.spy(OnnxBackend.prototype, 'learner');
    const learner = await backend.learner(network, weights, { longest: 8 });
    await learner.losses([{ inputIds: [5, 1], targetIds: [1] }]);
    await learner.dispose();
    expect(opened.thisValues.map(({ device }) => device)).toEqual(['webgpu']);
  });

  test('passes over a GPU that is little faster than the CPU', async () => {
    injectTimings({ ...H100, speed: 1.2e12 }, 1e12);
    expect((await openBackend({})).device).toBe('cpu');
  });

  test.each([
    { speed: 0.8e12, rows: [1, 48, 1], devices: ['cpu', 'webgpu', 'cpu'] },
    { speed: 1.06e12, rows: [1, 48, 1], devices: ['cpu', 'webgpu', 'cpu'] },
    // One question is not worth loading the model again.
    { speed: 1.06e12, rows: [48, 1], devices: ['webgpu', 'webgpu'] },
    { speed: 0.1e12, rows: [1], devices: ['webgpu'] },
  ])('beside a CPU of $speed, searches of $rows rows go to $devices', async (given) => {
    injectTimings(H100, given.speed);
    const used: string[] = [];
    // A base model's weights would take long to load, and the choice needs only their shapes.
    sinon.stub(OnnxBackend.prototype, 'decoder').callsFake(async function (this: OnnxBackend) {
      const searcher = async () => void used.push(this.device);
      return { searcher } as unknown as Decoder;
    });
    const decoder = await (await openBackend({})).decoder(base, weights);
    for (const rows of given.rows) {
      await decoder.searcher({ lengths: Array(rows).fill(200), beams: 4, maxTokens: 16 });
    }
    expect(used).toEqual(given.devices);
  });
});
