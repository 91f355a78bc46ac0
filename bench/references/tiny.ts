// Writes test/references/tiny-*.json: what transformers and PEFT make of the tiny random models.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  fingerprint,
  tinyAdapterJob,
  tinyJob,
  tinyMaskedPairs,
} from '../../harness/parity/tiny-job';
import { writeTinyBert } from '../../harness/tiny-bert';
import { writeRandomAdapter, writeTinyModel } from '../../harness/tiny-model';
import { temporaryFolder } from '../python';
import { maskedTransformers, observeTransformers } from './transformers';

async function main(): Promise<void> {
  const t5 = await writeTinyModel(temporaryFolder(), 't5');
  const flan = await writeTinyModel(temporaryFolder(), 'flan');
  const adapter = await writeRandomAdapter(temporaryFolder(), flan);
  const jobs = { t5: tinyJob(t5), flan: tinyJob(flan), adapter: tinyAdapterJob(flan, adapter) };
  for (const [kind, job] of Object.entries(jobs)) {
    const { tensors, ...numbers } = await observeTransformers(job);
    await write(kind, tensors, numbers);
  }
  for (const kind of ['bert', 'distilbert'] as const) {
    const folder = await writeTinyBert(temporaryFolder(), kind);
    await write(kind, await maskedTransformers(folder, tinyMaskedPairs()));
  }
}

function write(kind: string, tensors: Map<string, Float32Array>, numbers = {}): Promise<void> {
  const prints = [...tensors].map(([name, values]) => [name, fingerprint(values)] as const);
  const lines = [...Object.entries(numbers), ...prints].map(
    ([name, values]) => `  "${name}": ${JSON.stringify(values, rounded)}`,
  );
  const path = join(__dirname, `../../test/references/tiny-${kind}.json`);
  return writeFile(path, `{\n${lines.join(',\n')}\n}\n`);
}

function rounded(_key: string, value: unknown): unknown {
  return typeof value === 'number' ? Number(value.toPrecision(7)) : value;
}

void main();
