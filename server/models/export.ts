import { existsSync } from 'node:fs';
import { readdir, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { weightBytes } from '../backends/ops';
import { ExpectedError, hasCode, InputError, messageOf } from '../errors';
import { addContinuation } from '../learning/continuation';
import { DEFAULTS } from '../learning/settings';
import type { ModelOptions } from '../options';
import { modelStamp, type OpenModel, openModel } from '../project/current-model';
import { learnedTasks } from '../project/learned';
import { writeModel } from '../project/model-folder';
import type { Reporter } from '../reporter';
import { requireDisk } from '../room';
import { modelCard } from './card';
import { CONFIG_FILE } from './checkpoint';
import { draftOf, type ExportedModel, MANIFEST_FILE, manifestText } from './manifest';
import { t5ConfigText } from './t5-config';

/** Writes the project's model as a folder that Hugging Face transformers loads, with its card. */
export async function exportModel(
  options: ModelOptions & { continuable?: boolean },
  destination: string,
  reporter: Reporter,
): Promise<ExportedModel> {
  const folder = resolve(destination);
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
    throw new InputError("Only the project's own model can go on learning. Leave --model out.");
  }
  await requireDisk(folder, (continuable ? 2 : 1) * weightBytes(model.network), 'The export');
  const tasks = model.learned === undefined ? [] : await learnedTasks(options.project);

  // The folder appears whole or not at all. The draft of an export that was killed goes first.
  const draft = draftOf(folder);
  try {
    await rm(draft, { recursive: true, force: true });
    await writeFiles(model, draft);
    await writeFile(join(draft, 'README.md'), modelCard(model, tasks, { continuable }));
    if (continuable) await addContinuation(options, model, draft, reporter);
    if (stamp !== (await modelStamp(options))) {
      throw new ExpectedError("The project's tasks changed during the export. Export again.");
    }
    if (existsSync(folder)) await rmdir(folder);
    await rename(draft, folder);
  } catch (error) {
    if (existsSync(draft)) await rm(draft, { recursive: true });
    if (error instanceof ExpectedError) throw error;
    throw new ExpectedError(`Cannot write ${folder} (${messageOf(error)}). Choose another place.`);
  }
  return { folder, base: model.base.name, tasks: tasks.map(({ name }) => name) };
}

async function writeFiles(model: OpenModel, folder: string): Promise<void> {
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
  await writeFile(join(folder, MANIFEST_FILE), manifestText(model));
}
