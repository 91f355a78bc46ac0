// transformers and PEFT note in their settings where a model was loaded from. An export is shared,
// so it names no folder of this machine.
import { readdir, writeFile } from 'node:fs/promises';
import { basename, isAbsolute, join } from 'node:path';
import * as z from 'zod';
import { ADAPTER_CONFIG_FILE } from '../../models/adapter';
import { CONFIG_FILE } from '../../models/weights';
import { readJson } from '../../system/json-file';

const SETTINGS_FILES = [CONFIG_FILE, ADAPTER_CONFIG_FILE, 'tokenizer_config.json'];
const Settings = z.record(z.string(), z.unknown());

/** Rewrites the settings of every model and adapter under `exported`. */
export async function forgetOrigins(exported: string): Promise<void> {
  for (const file of await readdir(exported, { recursive: true })) {
    if (!SETTINGS_FILES.includes(basename(file))) continue;
    const path = join(exported, file);
    const fields = Object.entries(await readJson(path, Settings, "Mend the model's own."));
    const kept = Object.fromEntries(fields.flatMap(withoutOrigin));
    await writeFile(path, `${JSON.stringify(kept, null, 2)}\n`);
  }
}

function withoutOrigin([name, value]: [string, unknown]): [string, unknown][] {
  // PEFT needs the name of an adapter's model.
  if (name === 'base_model_name_or_path') {
    return [[name, typeof value === 'string' && isAbsolute(value) ? basename(value) : value]];
  }
  return /(name_or_path|_file)$/.test(name) ? [] : [[name, value]];
}
