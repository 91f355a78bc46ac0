import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { relativeError, snapshot } from '../../harness/numbers';
import { writeTinyModel } from '../../harness/tiny-model';
import { sizeOf } from '../../server/backends/ops';
import { addLowRank } from '../../server/backends/wasm/low-rank';
import { withAdapter } from '../../server/models/adapter';
import { openWeights } from '../../server/models/weights';
import { InputError } from '../../server/system/errors';
import { Random } from '../../server/system/random';
import { scratch } from '../support/scratch';

const model = await openWeights(await writeTinyModel(scratch(), 'flan'));
const Q = 'encoder.block.0.layer.0.SelfAttention.q';
const WO = 'decoder.block.1.layer.2.DenseReluDense.wo';
const stored = (module: string, part: string) => `base_model.model.${module}.${part}`;

type Tensors = Record<string, { shape: number[]; values: Float32Array }>;

/** Sixteenths, which every type of number holds exactly. */
function tensor(random: Random, ...shape: number[]) {
  const values = Float32Array.from({ length: sizeOf(shape) }, () => (random.below(33) - 16) / 16);
  return { shape, values };
}

function factors(module: string, rank: number): Tensors {
  const [outputs, inputs] = model.network.shapes.get(`${module}.weight`) as [number, number];
  const random = new Random(outputs + rank);
  return {
    [stored(module, 'lora_A.weight')]: tensor(random, rank, inputs),
    [stored(module, 'lora_B.weight')]: tensor(random, outputs, rank),
  };
}

function bytesOf(values: Float32Array, dtype: string) {
  if (dtype === 'F32') return Buffer.from(values.buffer);
  const half = (bits: number) =>
    dtype === 'BF16' || bits << 1 === 0
      ? bits >>> 16
      : ((bits >>> 16) & 0x8000) | (((bits & 0x7fffffff) >>> 13) - (112 << 10));
  return Buffer.from(Uint16Array.from(new Uint32Array(values.buffer), half).buffer);
}

async function writeAdapter(settings: object, tensors: Tensors, dtype = 'F32') {
  const folder = scratch();
  const config = { peft_type: 'LORA', r: 2, lora_alpha: 6, target_modules: [Q, WO], ...settings };
  await writeFile(join(folder, 'adapter_config.json'), JSON.stringify(config));
  const data = Object.values(tensors).map(({ values }) => bytesOf(values, dtype));
  let end = 0;
  const entries = Object.entries(tensors).map(([name, { shape }], at) => [
    name,
    { dtype, shape, data_offsets: [end, (end += data[at]!.length)] },
  ]);
  const header = Buffer.from(JSON.stringify(Object.fromEntries(entries)));
  const length = Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer);
  await writeFile(join(folder, 'adapter_model.safetensors'), [length, header, ...data]);
  return folder;
}

function plainSum(matrix: Float32Array, a: Float32Array, b: Float32Array, rank: number, scale = 1) {
  const inputs = a.length / rank;
  return matrix.map((sum, at) => {
    const [row, column] = [Math.floor(at / inputs), at % inputs];
    for (let k = 0; k < rank; k++) sum += scale * b[row * rank + k]! * a[k * inputs + column]!;
    return sum;
  });
}

async function expectMerged(folder: string, tensors: Tensors, scales: Record<string, number>) {
  const { weights } = await withAdapter(model, folder);
  for (const name of model.network.shapes.keys()) {
    const module = name.replace('.weight', '');
    const [a, b] = ['A', 'B'].map((part) => tensors[stored(module, `lora_${part}.weight`)]);
    const original = await model.weights.read(name);
    const expected = a
      ? plainSum(original, a.values, b!.values, a.shape[0]!, scales[module])
      : original;
    expect(relativeError(await weights.read(name), expected), name).toBeLessThan(1e-6);
  }
}

const BOTH = { ...factors(Q, 2), ...factors(WO, 2) };

test('the kernel adds what a plain loop does, at any size', async () => {
  const size = (max: number) => fc.integer({ min: 1, max });
  const sameAsLoop = async (outputs: number, inputs: number, rank: number, seed: number) => {
    const random = new Random(seed);
    const matrix = tensor(random, outputs, inputs).values;
    const [a, b] = [tensor(random, rank, inputs).values, tensor(random, outputs, rank).values];
    const expected = plainSum(matrix, a, b, rank, 0.5);
    await addLowRank(matrix, { a, b, rank, scale: 0.5 });
    expect(relativeError(matrix, expected)).toBe(0);
  };
  await fc.assert(fc.asyncProperty(size(50), size(100), size(20), fc.nat(), sameAsLoop), {
    seed: 1,
    examples: [[20, 2048, 16, 0]],
  });
});

describe('a merged adapter', () => {
  test.each(['F32', 'F16', 'BF16'])('adds alpha / r · B · A, from %s', async (dtype) => {
    await expectMerged(await writeAdapter({}, BOTH, dtype), BOTH, { [Q]: 3, [WO]: 3 });
  });

  test('divides by the root of the rank under use_rslora', async () => {
    const scale = 6 / Math.SQRT2;
    const folder = await writeAdapter({ use_rslora: true }, BOTH);
    await expectMerged(folder, BOTH, { [Q]: scale, [WO]: scale });
  });

  test('takes the first pattern that matches whole parts at the end of a name', async () => {
    const tensors = { ...factors(Q, 2), ...factors(WO, 4) };
    const patterns = {
      rank_pattern: { o: 7, DenseReluDense: 7, 'block.\\d.*wo': 4, wo: 7 },
      alpha_pattern: { '^decoder.*q': 7, '^encoder.*q': 1 },
    };
    await expectMerged(await writeAdapter(patterns, tensors), tensors, { [Q]: 0.5, [WO]: 1.5 });
  });

  test.each([
    { target_modules: 'encoder\\.block\\.0\\..*\\.q|.*1.layer.2.*wo' },
    { target_modules: [Q, '2.DenseReluDense.wo'], exclude_modules: 'decoder.block.0.*' },
    { bias: 'none', use_dora: false, loftq_config: {}, rank_pattern: null, peft_version: '0.22.0' },
  ])('follows %j', async (settings) => {
    await expectMerged(await writeAdapter(settings, BOTH), BOTH, { [Q]: 3, [WO]: 3 });
  });

  test('leaves weights that are held in memory as they were', async () => {
    const held = await snapshot(model.network, model.weights);
    const adapted = await withAdapter({ ...model, weights: held }, await writeAdapter({}, BOTH));
    const original = await model.weights.read(`${Q}.weight`);
    expect(await adapted.weights.read(`${Q}.weight`)).not.toEqual(original);
    expect(await held.read(`${Q}.weight`)).toEqual(original);
  });
});

describe('an adapter is refused', () => {
  async function expectRefusal(folder: string, message: string | RegExp, checkpoint = model) {
    const opening = withAdapter(checkpoint, folder);
    await expect(opening).rejects.toThrow(InputError);
    await expect(opening).rejects.toThrow(folder);
    await expect(opening).rejects.toThrow(message);
  }

  test.each([
    ['peft_type', 'IA3'],
    ['use_dora', true],
    ['modules_to_save', ['lm_head']],
    ['bias', 'all'],
    ['lora_bias', true],
    ['init_lora_weights', 'pissa'],
    ['layers_to_transform', 0],
    ['a_later_invention', { on: true }],
    ['r', 0],
    ['target_modules', '.*q\\Z'],
  ])('if it sets %s to %j', async (key, value) => {
    await expectRefusal(await writeAdapter({ [key]: value }, BOTH), `"${key}"`);
  });

  test.each([
    stored('shared', 'lora_embedding_A'),
    stored('lm_head', 'lora_A.weight'),
    stored(Q, 'lora_B.bias'),
    stored(Q, 'lora_magnitude_vector'),
    stored(Q.replace('.q', '.k'), 'lora_A.weight'),
    stored(Q.replace('block.0', 'block.9'), 'lora_A.weight'),
  ])('if it also holds %s', async (name) => {
    await expectRefusal(
      await writeAdapter({}, { ...BOTH, [name]: tensor(new Random(1), 2) }),
      name,
    );
  });

  test('if a targeted layer has no tensors, or no layer is targeted', async () => {
    await expectRefusal(await writeAdapter({}, factors(Q, 2)), /no weight named .*wo\.lora_A/);
    await expectRefusal(await writeAdapter({ target_modules: ['query'] }, {}), 'names no layer');
  });

  test('if its rank is not the one in its settings', async () => {
    await expectRefusal(await writeAdapter({ r: 3 }, BOTH), 'is 2 × 24, not 3 × 24');
  });

  test('if it is of another model, which the message names', async () => {
    const wider = await openWeights(await writeTinyModel(scratch(), 'flan', { d_model: 32 }));
    const folder = await writeAdapter({ base_model_name_or_path: 'maker/narrow' }, BOTH);
    await expectRefusal(folder, /is 2 × 24, not 2 × 32.*maker\/narrow/, wider);
  });

  test('if a file is missing or cut short', async () => {
    await expectRefusal(scratch(), 'adapter_config.json is missing');
    const folder = await writeAdapter({}, BOTH);
    const path = join(folder, 'adapter_model.safetensors');
    await writeFile(path, (await readFile(path)).subarray(0, -4));
    await expectRefusal(folder, 'cut short');
  });

  test('once a number that is not finite is read', async () => {
    const tensors = structuredClone(BOTH);
    tensors[stored(Q, 'lora_B.weight')]!.values[3] = NaN;
    const { weights } = await withAdapter(model, await writeAdapter({}, tensors));
    await expect(weights.read(`${Q}.weight`)).rejects.toThrow(/q\.lora_B\.weight holds NaN/);
  });
});
