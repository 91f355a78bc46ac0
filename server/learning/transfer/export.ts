import { existsSync } from 'node:fs';
import { readdir, rm, rmdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { weightBytes } from '../../backends/ops';
import { requireOutsideProjectState } from '../../files/outputs';
import { draftOf, type ExportedModel, MANIFEST_FILE, manifestText } from '../../models/manifest';
import { writeModel } from '../../models/model-folder';
import { t5ConfigText } from '../../models/t5-config';
import { CONFIG_FILE } from '../../models/weights';
import { modelStamp, type OpenModel, openModel } from '../../project/model/current-model';
import { portableBase } from '../../project/tasks/history';
import { learnedTasks } from '../../project/tasks/learned';
import type { ModelOptions } from '../../records/options';
import { advice } from '../../system/advice';
import { renameWhenFree } from '../../system/atomic';
import { requireDisk } from '../../system/capacity';
import { ExpectedError, hasCode, InputError, messageOf } from '../../system/errors';
import { readJson } from '../../system/json-file';
import type { Reporter } from '../../system/reporter';
import { DEFAULTS } from '../../training/settings';
import { modelCard } from './card';
import { addContinuation } from './continuation';

/** Writes the project's model as a folder that Hugging Face transformers loads, with its card. */
export async function exportModel(
  options: ModelOptions & { continuable?: boolean },
  destination: string,
  reporter: Reporter,
): Promise<ExportedModel> {
  const folder = resolve(destination);
  await requireOutsideProjectState(folder);
  const isFree = await readdir(folder).then(
    (names) => names.length === 0,
    (error: unknown) => hasCode(error, 'ENOENT'),
  );
  if (!isFree) throw new InputError(`${folder} is in use. Give a new or an empty folder.`);
  if (options.model === undefined && (await learnedTasks(options.project)).length === 0) {
    throw new InputError(`${options.project} has learned no task yet. Train one, then export.`);
  }
  const stamp = await modelStamp(options);
  const model = await openModel(options, reporter);
  const { continuable = false } = options;
  if (continuable && model.learned === undefined) {
    const remedy = advice({ terminal: 'Leave --model out.', editor: 'Train a task first.' });
    throw new InputError(`Only the project's own model can go on learning. ${remedy}`);
  }
  await requireDisk(folder, (continuable ? 2 : 1) * weightBytes(model.network), 'The export');
  const tasks = model.learned === undefined ? [] : await learnedTasks(options.project);

  // The folder appears whole or not at all. The draft of an export that was killed goes first.
  const draft = draftOf(folder);
  try {
    await rm(draft, { recursive: true, force: true });
    await writeFiles(model, draft, options.project);
    await writeFile(join(draft, 'README.md'), modelCard(model, tasks, { continuable }));
    if (continuable) await addContinuation(options, model, draft, reporter);
    if (stamp !== (await modelStamp(options))) {
      throw new ExpectedError("The project's tasks changed during the export. Export again.");
    }
    if (existsSync(folder)) await rmdir(folder);
    await renameWhenFree(draft, folder);
  } catch (error) {
    if (existsSync(draft)) await rm(draft, { recursive: true });
    if (error instanceof ExpectedError) throw error;
    throw new ExpectedError(`Cannot write ${folder} (${messageOf(error)}). Choose another place.`);
  }
  return { folder, base: model.base.name, tasks: tasks.map(({ name }) => name) };
}

async function writeFiles(model: OpenModel, folder: string, project: string): Promise<void> {
  const { network, weights, encoding } = model;
  await writeModel(folder, model, weights);
  await writeFile(join(folder, CONFIG_FILE), t5ConfigText(network.config));
  const search = {
    decoder_start_token_id: network.startId,
    pad_token_id: network.startId,
    eos_token_id: network.endId,
    num_beams: DEFAULTS.beams,
    max_new_tokens: encoding.maxTargetTokens,
  };
  await writeFile(join(folder, 'generation_config.json'), `${JSON.stringify(search, null, 2)}\n`);
  const base = portableBase(model.base, project);
  await writeFile(join(folder, MANIFEST_FILE), manifestText({ ...model, base }));
  await forgetOrigins(join(folder, 'tokenizer_config.json'));
}

/** transformers notes there the folder and the files that a tokenizer was loaded from. */
async function forgetOrigins(config: string): Promise<void> {
  if (!existsSync(config)) return;
  const fields = await readJson(config, z.record(z.string(), z.unknown()), "Mend the model's own.");
  const kept = Object.entries(fields).filter(([name]) => !/(name_or_path|_file)$/.test(name));
  await writeFile(config, `${JSON.stringify(Object.fromEntries(kept), null, 2)}\n`);
}
