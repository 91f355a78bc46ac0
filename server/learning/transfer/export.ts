import { existsSync } from 'node:fs';
import { readdir, rm, rmdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { numbersIn } from '../../backends/ops';
import { requireOutsideProjectState } from '../../files/outputs';
import { type Adapter, adapterFiles } from '../../models/adapter';
import { draftOf, type ExportedModel, MANIFEST_FILE, manifestText } from '../../models/manifest';
import { describeLike, writeModel } from '../../models/model-folder';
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
import type { Reporter } from '../../system/reporter';
import { DEFAULTS } from '../../training/settings';
import { modelCard } from './card';
import { addContinuation } from './continuation';
import { forgetOrigins } from './origins';

export interface ExportOptions extends ModelOptions {
  /** With all that it takes to go on learning elsewhere. */
  continuable?: boolean;
  /** The adapter alone, in PEFT's layout. */
  adapter?: boolean;
}

/** Writes the project's model as a folder that transformers loads, or PEFT, with its card. */
export async function exportModel(
  options: ExportOptions,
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
  const adapter = options.adapter ? adapterOf(model) : undefined;
  const bytes = 4 * numbersIn((adapter ?? model.network).shapes);
  await requireDisk(folder, (continuable ? 2 : 1) * bytes, 'The export');
  const tasks = model.learned === undefined ? [] : await learnedTasks(options.project);

  // The folder appears whole or not at all. The draft of an export that was killed goes first.
  const draft = draftOf(folder);
  try {
    await rm(draft, { recursive: true, force: true });
    await (adapter ? writeAdapter(model, adapter, draft) : writeMerged(model, draft));
    await writeDescription(model, draft, options.project);
    await writeFile(
      join(draft, 'README.md'),
      modelCard(model, tasks, { continuable, adapter: !!adapter }),
    );
    if (continuable) await addContinuation(options, model, draft, reporter);
    await forgetOrigins(draft);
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

function adapterOf({ adapter, base }: OpenModel): Adapter {
  if (!adapter) {
    throw new InputError(
      `This model has no adapter, as its weights themselves were trained. Export it whole, or ` +
        `rebuild the project first.`,
    );
  }
  return { ...adapter, config: { ...adapter.config, base_model_name_or_path: base.name } };
}

/** With a config.json beside it, transformers would take the folder for a whole model. */
async function writeAdapter(model: OpenModel, adapter: Adapter, folder: string): Promise<void> {
  await describeLike(folder, model.folder);
  await rm(join(folder, CONFIG_FILE));
  for (const [file, content] of adapterFiles(adapter)) await writeFile(join(folder, file), content);
}

async function writeMerged(model: OpenModel, folder: string): Promise<void> {
  await writeModel(folder, model, model.weights);
  await writeFile(join(folder, CONFIG_FILE), t5ConfigText(model.network.config));
}

async function writeDescription(model: OpenModel, folder: string, project: string): Promise<void> {
  const { network, encoding } = model;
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
}
