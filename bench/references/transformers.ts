// What transformers makes of the jobs whose other half is in harness/parity/.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { KEY_BIAS } from '../../harness/parity/masked-observation';
import type { Job, Numbers, Observation } from '../../harness/parity/observation';
import type { Pair } from '../../server/backends/backend';
import { readHeader, readTensor } from '../../server/models/safetensors';
import { jsonFile, python, temporaryFolder } from '../python';

export async function observeTransformers(job: Job): Promise<Observation> {
  const folder = temporaryFolder();
  python('references/t5.py', jsonFile(job), folder);
  const numbers = JSON.parse(await readFile(join(folder, 'numbers.json'), 'utf8')) as Numbers;
  return { ...numbers, tensors: await readTensors(join(folder, 'tensors.safetensors')) };
}

export async function maskedTransformers(
  folder: string,
  pairs: Pair[],
): Promise<Map<string, Float32Array>> {
  const path = join(temporaryFolder(), 'tensors.safetensors');
  python('references/bert.py', 'observe', folder, jsonFile(pairs), path);
  return new Map([...(await readTensors(path))].filter(([name]) => !KEY_BIAS.test(name)));
}

async function readTensors(path: string): Promise<Map<string, Float32Array>> {
  const tensors = new Map<string, Float32Array>();
  for (const [name, stored] of (await readHeader(path)).tensors) {
    tensors.set(name, await readTensor(name, stored));
  }
  return tensors;
}
