import { readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { worstError } from '../../harness/numbers';
import { TINY_CONFIGS, writeTinyModel } from '../../harness/tiny-model';
import { readHeader, readTensor, safetensorsBytes } from '../../server/models/safetensors';
import { openWeights } from '../../server/models/weights';
import { InputError } from '../../server/system/errors';
import { scratch } from '../support/scratch';

function fileOf(dtype: string, bits: number[]) {
  const header = JSON.stringify({
    x: { dtype, shape: [bits.length], data_offsets: [0, 2 * bits.length] },
  });
  const path = join(scratch(), 'x.safetensors');
  const length = Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer);
  writeFileSync(
    path,
    Buffer.concat([length, Buffer.from(header), Buffer.from(Uint16Array.from(bits).buffer)]),
  );
  return path;
}

async function readAll(path: string) {
  const { tensors } = await readHeader(path);
  return Promise.all(
    [...tensors].map(async ([name, stored]) => [...(await readTensor(name, stored))]),
  );
}

describe('safetensors', () => {
  test.each([
    [
      'F16',
      [0x3c00, 0xc100, 0x7bff, 0x0400, 0x8000, 0xfc00, 0x7e00, 0x0001],
      [1, -2.5, 65504, 2 ** -14, -0, -Infinity, NaN, 2 ** -24],
    ],
    ['BF16', [0x3f80, 0xc020, 0x7f80, 0x3e20], [1, -2.5, Infinity, 0.15625]],
  ])('widens %s', async (dtype, bits, values) => {
    expect(await readAll(fileOf(dtype, bits))).toEqual([values]);
  });

  test('names a type that it cannot read', async () => {
    await expect(readAll(fileOf('I16', [1]))).rejects.toThrow(/x\.safetensors holds x as I16/);
  });

  test('reads a damaged file, or refuses it clearly', async () => {
    const path = fileOf('F16', [1, 2, 3]);
    const whole = readFileSync(path);
    const place = fc.nat(whole.length - 1);
    const property = fc.asyncProperty(
      place,
      fc.nat(255),
      fc.option(place),
      async (at, byte, cut) => {
        writeFileSync(
          path,
          Buffer.from(whole)
            .fill(byte, at, at + 1)
            .subarray(0, cut ?? undefined),
        );
        const outcome = await readAll(path).catch((error) => error);
        if (Array.isArray(outcome)) expect(cut).toBeNull();
        else expect(outcome).toBeInstanceOf(InputError);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('a model folder', () => {
  const reconfigure = (folder: string, config: object) =>
    writeFileSync(join(folder, 'config.json'), JSON.stringify(config));

  test('may be sharded, with the embedding under another of its names', async () => {
    const { network, weights } = await openWeights(await writeTinyModel(scratch(), 'flan'));
    const folder = await writeTinyModel(scratch(), 'flan');
    rmSync(join(folder, 'model.safetensors'));
    const alias = 'decoder.embed_tokens.weight';
    const shapes = [...network.shapes].map(
      ([name, shape]) => [name === 'shared.weight' ? alias : name, shape] as const,
    );
    const read = (name: string) => weights.read(name === alias ? 'shared.weight' : name);
    const map: Record<string, string> = {};
    for (const [index, shard] of [shapes.slice(0, 9), shapes.slice(9)].entries()) {
      await writeFile(
        join(folder, `part-${index}.safetensors`),
        safetensorsBytes(new Map(shard), { read }),
      );
      for (const [name] of shard) map[name] = `part-${index}.safetensors`;
    }
    writeFileSync(
      join(folder, 'model.safetensors.index.json'),
      JSON.stringify({ weight_map: map }),
    );
    expect(await worstError(network, (await openWeights(folder)).weights, weights)).toBe(0);
  });

  test.each([
    ['t5', {}, { tiedHead: true, scaleOutput: true }],
    ['flan', {}, { tiedHead: false, scaleOutput: false }],
    [
      'flan',
      { tie_word_embeddings: true, scale_decoder_outputs: false },
      { tiedHead: false, scaleOutput: false },
    ],
    ['t5', { scale_decoder_outputs: false }, { tiedHead: true, scaleOutput: false }],
  ] as const)('of a %s with %o has the right head', async (kind, fields, expected) => {
    const folder = await writeTinyModel(scratch(), kind);
    reconfigure(folder, { ...TINY_CONFIGS[kind], ...fields });
    expect((await openWeights(folder)).network.config).toMatchObject(expected);
  });

  test.each([
    [{ model_type: 'bert' }, /config\.json describes a "bert" model\. Choose a T5/],
    [{ d_ff: 41 }, /model\.safetensors: .*wi_0\.weight is 40 × 24, not 41 × 24/],
    [{ num_layers: 4 }, /has no weight named encoder\.block\.3/],
    [{ feed_forward_proj: 'gated-silu' }, /config\.json, at "feed_forward_proj"/],
  ])('is refused with %o in its config', async (fields, message) => {
    const folder = await writeTinyModel(scratch(), 'flan');
    reconfigure(folder, { ...TINY_CONFIGS.flan, ...fields });
    await expect(openWeights(folder)).rejects.toThrow(message);
  });

  test('is refused when its weights are cut short', async () => {
    const folder = await writeTinyModel(scratch(), 'flan');
    truncateSync(join(folder, 'model.safetensors'), 50_000);
    await expect(openWeights(folder)).rejects.toThrow(/model\.safetensors is cut short.*Replace/);
  });
});
