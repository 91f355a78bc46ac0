import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { relativeError } from '../../harness/numbers';
import { type Observation, observeProduct } from '../../harness/parity/observation';
import { fingerprint, tinyAdapterJob, tinyJob } from '../../harness/parity/tiny-job';
import { writeRandomAdapter, writeTinyModel } from '../../harness/tiny-model';
import { openBackend } from '../../server/backends/devices';
import { selectKept } from '../../server/learning/strider/replay';
import { Random } from '../../server/system/random';
import { scratch } from '../support/scratch';
import { tensorFlow } from '../support/tensorflow';
import { hasWebGpu } from '../support/webgpu';

const devices = ['cpu', 'tensorflow', ...(hasWebGpu ? (['webgpu'] as const) : [])] as const;
const cases = devices.flatMap((device) =>
  (['t5', 'flan', 'adapter'] as const).map((kind) => ({ device, kind })),
);

describe.each(cases)('a tiny $kind on $device matches transformers', ({ device, kind }) => {
  // `tsx bench/references/tiny.ts` writes these files, an adapter's with PEFT.
  const expected = JSON.parse(readFileSync(`test/references/tiny-${kind}.json`, 'utf8'));
  let observed: Observation;
  beforeAll(async () => {
    const model = await writeTinyModel(scratch(), kind === 'adapter' ? 'flan' : kind);
    const job =
      kind === 'adapter'
        ? tinyAdapterJob(model, await writeRandomAdapter(scratch(), model))
        : tinyJob(model);
    const backend =
      device === 'tensorflow'
        ? tensorFlow
        : await openBackend({ device, threads: 1, precision: 'fp32' });
    observed = await observeProduct(job, backend);
  });

  const tensors = ['logits', 'gradient', 'fisher', ...(kind === 'adapter' ? ['change'] : [])];
  test.each(tensors)('in its %s', (prefix) => {
    const among = (names: Iterable<string>) => [...names].filter((name) => name.startsWith(prefix));
    const names = among(Object.keys(expected));
    expect(names).not.toHaveLength(0);
    expect(among(observed.tensors.keys()).sort()).toEqual(names.sort());
    for (const name of names) {
      const print = fingerprint(observed.tensors.get(name)!);
      expect(relativeError(print, expected[name]), name).toBeLessThan(1e-3);
    }
  });

  test('in its loss and its EWC penalty at each step', () => {
    expect(expected.penalties.at(-1)).toBeGreaterThan(0.01);
    expect(relativeError(observed.losses, expected.losses)).toBeLessThan(1e-4);
    expect(relativeError(observed.penalties, expected.penalties)).toBeLessThan(1e-3);
  });

  test('in the examples that it finds difficult', () => {
    expect(relativeError(observed.difficulties, expected.difficulties)).toBeLessThan(1e-5);
    const rows = observed.difficulties.map((difficulty, at) => ({ at, difficulty }));
    const kept = selectKept(rows, 'difficult', 2, new Random(0));
    const hardest = expected.difficulties.toSorted((a: number, b: number) => b - a).slice(0, 2);
    expect(kept.map(({ at }) => expected.difficulties[at])).toEqual(hardest);
  });

  test.each(['greedy', 'beam'] as const)('in its %s outputs', (search) => {
    expect(observed[search]).toEqual(expected[search]);
  });
});
