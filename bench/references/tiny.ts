// Writes test/references/tiny-*.json: what transformers makes of the tiny random models.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeTinyModel } from '../../test/support/tiny-model';
import { temporaryFolder } from '../python';
import { observeTransformers } from './observation';
import { fingerprint, tinyJob } from './tiny-job';

async function main(): Promise<void> {
  for (const kind of ['t5', 'flan'] as const) {
    const job = tinyJob(await writeTinyModel(temporaryFolder(), kind));
    const { tensors, ...numbers } = await observeTransformers(job);
    const prints = [...tensors].map(([name, values]) => [name, fingerprint(values)] as const);
    const lines = [...Object.entries(numbers), ...prints].map(
      ([name, values]) => `  "${name}": ${JSON.stringify(values, rounded)}`,
    );
    const path = join(__dirname, `../../test/references/tiny-${kind}.json`);
    await writeFile(path, `{\n${lines.join(',\n')}\n}\n`);
  }
}

function rounded(_key: string, value: unknown): unknown {
  return typeof value === 'number' ? Number(value.toPrecision(7)) : value;
}

void main();
