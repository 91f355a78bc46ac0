import { resolve } from 'node:path';
import type { Encoding } from '../encoding/encoding';
import { Tokenizer } from '../encoding/tokenizer';
import { InputError } from '../errors';
import { type Checkpoint, CONFIG_FILE, openCheckpoint, requireRoomFor } from '../models/checkpoint';
import { findOnThisMachine, locateModel, pendingDownloadBytes } from '../models/hub/locate';
import { type Lineage, readManifest } from '../models/manifest';
import { readT5Config } from '../models/t5-config';
import type { ModelOptions } from '../options';
import { PRESET_SETTINGS } from '../presets';
import type { Reporter } from '../reporter';
import { type History, readHistory } from './history';
import { TaskFolder } from './task-folder';

/** The model that some options lead to. */
export interface CurrentModel extends Lineage {
  folder: string;
  tokenizer: Tokenizer;
  /** The project's latest task, if this is the model that learned it. */
  learned?: string;
}

export type OpenModel = CurrentModel & Checkpoint;

/** Finds the model and its tokenizer. Without `weights`, it downloads a few megabytes at most. */
export async function findModel(
  options: ModelOptions,
  reporter: Reporter,
  { weights }: { weights: boolean },
): Promise<CurrentModel> {
  const history = await ownHistory(options);
  if (history) {
    const { base, preset, encoding, tasks } = history;
    const { folder: name, summary } = tasks.at(-1)!;
    const task = new TaskFolder(options.project, name);
    const folder = task.model;
    if (!task.hasWeights()) {
      throw new InputError(`${folder} has lost its weights. ${mending(summary.name)}`);
    }
    const tokenizer = await Tokenizer.load(folder);
    return { base, preset, encoding, folder, tokenizer, learned: summary.name };
  }

  // A model that we cannot run is refused before its weights are fetched.
  const found = await locateModel(nameOf(options), { weights: false, reporter });
  await readT5Config(resolve(found.folder, CONFIG_FILE));
  const { name, revision, folder } = weights
    ? await locateModel(nameOf(options), { weights, reporter })
    : found;
  const exported = await readManifest(folder);
  const preset = options.preset ?? exported?.preset ?? 'default';
  const usual = (exported?.preset === preset ? exported : PRESET_SETTINGS[preset]).encoding;
  const encoding = { ...usual, maxInputTokens: options.maxInputTokens ?? usual.maxInputTokens };
  const tokenizer = await Tokenizer.load(folder);
  return { base: { name, revision }, preset, encoding, folder, tokenizer };
}

export async function openModel(options: ModelOptions, reporter: Reporter): Promise<OpenModel> {
  const model = await findModel(options, reporter, { weights: true });
  const checkpoint = await openCheckpoint(model.folder, model.learned && mending(model.learned));
  requireRoomFor(model.tokenizer.size, checkpoint.network.vocabulary, model.folder);
  return { ...model, ...checkpoint };
}

export function openEncoder(
  options: ModelOptions,
  reporter: Reporter,
): Promise<{ tokenizer: Tokenizer; encoding: Encoding }> {
  return findModel(options, reporter, { weights: false });
}

export async function downloadNeeded(
  options: ModelOptions,
  { weights }: { weights: boolean },
): Promise<{ model: string; bytes: number } | undefined> {
  if (await ownHistory(options)) return undefined;
  const model = nameOf(options);
  const bytes = await pendingDownloadBytes(model, { weights });
  return bytes > 0 ? { model, bytes } : undefined;
}

/** Whether the model can be opened with no download. It asks the hub nothing. */
export async function modelIsHere(options: ModelOptions): Promise<boolean> {
  return Boolean(
    (await ownHistory(options)) ?? (await findOnThisMachine(nameOf(options), { weights: true })),
  );
}

/** Changes whenever the model that these options lead to does. */
export async function modelStamp(options: ModelOptions): Promise<string> {
  const history = await ownHistory(options);
  return history?.tasks.at(-1)!.folder ?? JSON.stringify([nameOf(options), options.preset]);
}

/** The model that the project's first task fixed. */
export async function baseModelOf(project: string): Promise<string | undefined> {
  return (await readHistory(project))?.base.name;
}

/** What the model that these options lead to was, before the project's first task. */
export async function startingModel(options: ModelOptions): Promise<Lineage['base']> {
  return (await ownHistory(options))?.base ?? { name: nameOf(options) };
}

/** The project's history, unless the options ask for a model or a preset that is not its own. */
async function ownHistory({ project, model, preset }: ModelOptions): Promise<History | undefined> {
  const history = await readHistory(project);
  if (!history) return undefined;
  const sameModel = model === undefined || [model, resolve(model)].includes(history.base.name);
  return sameModel && (preset ?? history.preset) === history.preset ? history : undefined;
}

function mending(task: string): string {
  return `Restore them, or roll back "${task}", or rebuild the model from the stored rows.`;
}

function nameOf({ model, preset = 'default' }: ModelOptions): string {
  return model ?? PRESET_SETTINGS[preset].model;
}
