import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Tokenizer } from '../../encoding/tokenizer';
import { findOnThisMachine, locateModel, pendingDownloadBytes } from '../../models/hub/locate';
import { type Lineage, lineageOf, readManifest } from '../../models/manifest';
import { PRESET_SETTINGS } from '../../models/presets';
import { STARTER_MODELS, starterHash, starterModelLike, withStarter } from '../../models/starter';
import { readT5Config } from '../../models/t5-config';
import type { TunedWeights } from '../../models/tuning';
import { CONFIG_FILE, openWeights, requireRoomFor } from '../../models/weights';
import type { Encoding } from '../../records/encoding';
import type { ModelChoice, ModelOptions } from '../../records/options';
import type { Dislike } from '../../records/taste';
import { InputError } from '../../system/errors';
import type { Reporter } from '../../system/reporter';
import { type History, readHistory } from '../tasks/history';
import { TaskFolder } from '../tasks/task-folder';
import { type Based, locateBase, mending, openLearned } from './learned-weights';

/** The model that some options lead to. */
export interface CurrentModel extends Lineage, Based {
  folder: string;
  tokenizer: Tokenizer;
  /** The project's latest task, if this is the model that learned it. */
  learned?: string;
  /** The kinds of question that the author had been rejecting by then. */
  dislikes?: Dislike[];
}

export type OpenModel = CurrentModel & TunedWeights;

/** Finds the model and its tokenizer. Without `weights`, it downloads a few megabytes at most. */
export async function findModel(
  options: ModelChoice,
  reporter: Reporter,
  { weights }: { weights: boolean },
): Promise<CurrentModel> {
  const history = await ownHistory(options);
  if (!history) return findFresh(options, reporter, { weights });
  const { folder: name, summary } = history.tasks.at(-1)!;
  const task = new TaskFolder(options.project, name);
  const folder = task.model;
  if (!task.hasWeights()) {
    throw new InputError(`${folder} has lost its weights. ${mending(summary.name)}`);
  }
  const tokenizer = await Tokenizer.load(folder);
  const { name: learned, dislikes } = summary;
  const baseCopy = baseCopyOf(options.project, history);
  return { ...lineageOf(history), baseCopy, folder, tokenizer, learned, dislikes };
}

async function findFresh(
  options: ModelChoice,
  reporter: Reporter,
  { weights }: { weights: boolean },
): Promise<CurrentModel> {
  // A model that we cannot run is refused before its weights are fetched.
  const found = await locateModel(nameOf(options), { weights: false, reporter });
  await readT5Config(resolve(found.folder, CONFIG_FILE));
  const { name, revision, folder } = weights
    ? await locateModel(nameOf(options), { weights, reporter })
    : found;
  const exported = await readManifest(folder);
  const preset = options.preset ?? exported?.preset ?? 'default';
  const tuning = options.full || preset === 'paper' ? 'full' : 'adapter';
  const { starter: wantsStarter = true } = options;
  const presets = PRESET_SETTINGS[preset].encoding;
  const usual =
    exported?.preset === preset
      ? exported.encoding
      : { ...presets, markFocus: presets.markFocus && wantsStarter };
  const encoding = { ...usual, maxInputTokens: options.maxInputTokens ?? usual.maxInputTokens };
  const hasStarter = wantsStarter && preset === 'default' && STARTER_MODELS.includes(name);
  const starter = hasStarter ? await starterHash(name) : undefined;
  const tokenizer = await Tokenizer.load(folder);
  return { base: { name, revision }, starter, preset, tuning, encoding, folder, tokenizer };
}

export async function openModel(options: ModelChoice, reporter: Reporter): Promise<OpenModel> {
  return withWeights(await findModel(options, reporter, { weights: true }), reporter);
}

/** The untouched starter that drafts, judges and reads, whatever the project has learned. */
export async function openStarter(options: ModelOptions, reporter: Reporter): Promise<OpenModel> {
  const model = await starterModelFor(options);
  const found = await findFresh({ project: options.project, model }, reporter, { weights: true });
  // A folder of the model's name may stand in for the hub's copy.
  return withWeights({ ...found, starter: await starterHash(model) }, reporter);
}

/** The hub model under that starter. Nothing is downloaded to find it. */
export async function starterModelFor(options: ModelOptions): Promise<string> {
  const history = await ownHistory(options);
  if (!history) return starterModelLike(nameOf(options));
  const task = new TaskFolder(options.project, history.tasks.at(-1)!.folder);
  return starterModelLike(task.hasWeights() ? task.model : history.base.name);
}

/** What a model was before its first task. A release has only its own starter to begin from. */
export async function openOrigin(lineage: Lineage & Based, reporter: Reporter): Promise<OpenModel> {
  const { base, baseCopy, starter } = lineage;
  const folder = await locateBase(lineage, reporter);
  if (starter !== undefined && starter !== (await starterHash(base.name))) {
    reporter.warn(
      "The project began from another release's starter. Whatever starts from the untrained model " +
        "takes this release's instead. What was learned already is not changed.",
    );
  }
  const tokenizer = await Tokenizer.load(folder);
  return withWeights({ ...lineageOf(lineage), baseCopy, folder, tokenizer }, reporter);
}

async function withWeights(model: CurrentModel, reporter: Reporter): Promise<OpenModel> {
  const { folder, learned, tokenizer } = model;
  const weights = await (learned === undefined
    ? openUntrained(model)
    : openLearned({ ...model, learned }, reporter));
  requireRoomFor(tokenizer.size, weights.network.vocabulary, folder);
  return { ...model, ...weights };
}

async function openUntrained({ base, starter, folder }: CurrentModel): Promise<TunedWeights> {
  const plain = await openWeights(folder);
  return starter === undefined ? { ...plain, plain } : withStarter(plain, base.name);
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
  const source = await sourceOf(options, weights);
  if (!source) return undefined;
  const bytes = await pendingDownloadBytes(source.name, { weights, revision: source.revision });
  return bytes > 0 ? { model: source.name, bytes } : undefined;
}

/** Whether the model can be opened with no download. It asks the hub nothing. */
export async function modelIsHere(options: ModelOptions): Promise<boolean> {
  const source = await sourceOf(options, true);
  if (!source) return true;
  return Boolean(await findOnThisMachine(source.name, { ...source, weights: true }));
}

/** Changes whenever the model that these options lead to does, or the starter that it borrows. */
export async function modelStamp(options: ModelOptions): Promise<string> {
  const model = (await ownHistory(options))?.tasks.at(-1)!.folder ?? [
    nameOf(options),
    options.preset,
  ];
  return JSON.stringify([model, await Promise.all(STARTER_MODELS.map(starterHash))]);
}

/** The model that the project's first task fixed. */
export async function baseModelOf(project: string): Promise<string | undefined> {
  return (await readHistory(project))?.base.name;
}

/** The project's history, unless the options ask for a model or a preset that is not its own. */
export async function ownHistory({
  project,
  model,
  preset,
}: ModelOptions): Promise<History | undefined> {
  const history = await readHistory(project);
  if (!history) return undefined;
  const sameModel = model === undefined || [model, resolve(model)].includes(history.base.name);
  return sameModel && (preset ?? history.preset) === history.preset ? history : undefined;
}

function baseCopyOf(project: string, { tasks }: History): string | undefined {
  const { base } = new TaskFolder(project, tasks[0]!.folder);
  return existsSync(base) ? base : undefined;
}

/** The model that would have to be fetched, if it is not here. A task brings its own tokenizer. */
async function sourceOf(
  options: ModelOptions,
  weights: boolean,
): Promise<Lineage['base'] | undefined> {
  const history = await ownHistory(options);
  if (!history) return { name: nameOf(options) };
  const { base, tuning } = history;
  return weights && tuning === 'adapter' && base.revision !== undefined ? base : undefined;
}

function nameOf({ model, preset = 'default' }: ModelOptions): string {
  return model ?? PRESET_SETTINGS[preset].model;
}
