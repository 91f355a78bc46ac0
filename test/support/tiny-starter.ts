import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { vi } from 'vitest';
import { TINY_CONFIGS, writeTinyModel } from '../../harness/tiny-model';
import { DIST } from '../../scripts/bundles';
import { sizeOf } from '../../server/backends/ops';
import { safetensorsBytes } from '../../server/models/safetensors';
import { STARTER_MODELS } from '../../server/models/starter';
import { Random } from '../../server/system/random';
import { scratch } from './scratch';

/** The one weight that a tiny starter changes. */
export const ADAPTED = 'encoder.block.0.layer.0.SelfAttention.q.weight';

/** Gives this process a hub cache of its own, where tiny models have the starters' models' names. */
export async function cacheTinyModels() {
  vi.stubEnv('HF_HUB_CACHE', await tinyHubCache());
  vi.stubEnv('HF_HUB_OFFLINE', '1');
}

export async function tinyHubCache() {
  const cache = scratch();
  const commit = 'a'.repeat(40);
  for (const model of STARTER_MODELS) {
    const home = join(cache, `models--${model.replace('/', '--')}`);
    await writeTinyModel(join(home, 'snapshots', commit));
    mkdirSync(join(home, 'refs'));
    writeFileSync(join(home, 'refs/main'), commit);
  }
  return cache;
}

/** Makes this process a release whose starters fit those models. Each seed is another release. */
export async function shipTinyStarters(seed = 0) {
  vi.stubGlobal('PATH_TO_STARTER', await writeTinyStarters(scratch(), seed));
}

/** Builds a whole release with those starters, and returns its folder of bundles. */
export async function tinyRelease() {
  const root = scratch();
  const dist = join(root, 'dist');
  cpSync(DIST, dist, { recursive: true, filter: (path) => !/(node_modules|\.map)$/.test(path) });
  symlinkSync(join(DIST, 'node_modules'), join(dist, 'node_modules'), 'junction');
  await writeTinyStarters(join(root, 'starter'), 0);
  return dist;
}

async function writeTinyStarters(root: string, seed: number) {
  const { d_model: width, d_kv: headSize, num_heads: heads } = TINY_CONFIGS.flan;
  const module = ADAPTED.replace('.weight', '');
  const shapes = new Map([
    [`base_model.model.${module}.lora_A.weight`, [2, width]],
    [`base_model.model.${module}.lora_B.weight`, [heads * headSize, 2]],
  ]);
  const random = new Random(seed);
  const read = (name: string) =>
    Promise.resolve(
      Float32Array.from({ length: sizeOf(shapes.get(name)!) }, () => random.fraction() - 0.5),
    );
  for (const model of STARTER_MODELS) {
    const folder = join(root, basename(model));
    mkdirSync(folder, { recursive: true });
    const config = { peft_type: 'LORA', r: 2, lora_alpha: 2, target_modules: [module] };
    writeFileSync(join(folder, 'adapter_config.json'), JSON.stringify(config));
    await writeFile(join(folder, 'adapter_model.safetensors'), safetensorsBytes(shapes, { read }));
  }
  return root;
}
