import * as vscode from 'vscode';
import { DEFAULT_SET, type Format, FORMATS, type SetSummary } from '../../server/protocol';
import { FORMAT_NAMES } from '../../webview/formats';
import type { Context } from '../context/context';
import { erase } from '../context/erasing';
import { withProgress } from '../context/progress';
import { datasetAt } from '../datasets/choices';
import { counted, inform, plain, Refusal } from '../workbench/notify';
import { requireSaved } from '../workbench/places';
import { askForNumber, askForText, pick } from '../workbench/prompts';
import { reviewer } from '../workbench/settings';
import { activeSet, setActiveSet, type SetPlace } from './active-set';
import { formatName } from './formats';
import { chooseSource } from './sources';
import { stream } from './stream';

const LONGEST_NAME = 80;

const toppingUp = new Set<string>();

export async function chooseSet(context: Context, project: string): Promise<void> {
  const active = activeSet(context, project);
  const sets = await context.server.ask('listSets', { project });
  const names = new Set([active, ...sets.map(({ name }) => name)]);
  const items = [...names].map((name) => ({
    label: `$(${name === active ? 'check' : 'blank'}) ${plain(name)}`,
    description: progressOf(sets.find((set) => set.name === name)),
    name,
  }));
  const { name } = await pick([...items, { label: '$(add) New Set…', name: undefined }], {
    title: 'Question Sets',
    placeHolder: 'Which set should new questions go into?',
  });
  await setActiveSet(context, project, name ?? (await createSet(context, project, [...names])));
}

export async function renameSet(context: Context, { project, set }: SetPlace): Promise<void> {
  const others = (await context.server.ask('listSets', { project })).filter(
    ({ name }) => name !== set,
  );
  const name = await askForName(
    'Rename Set',
    others.map((other) => other.name),
    set,
  );
  if (name === set) return;
  await context.server.ask('renameSet', { project, set, name, reviewer: reviewer() });
  await afterLeaving(context, { project, set }, name);
}

export async function deleteSet(context: Context, place: SetPlace): Promise<void> {
  const counts = Object.values((await summaryOf(context, place))?.counts ?? {});
  const count = counts.flatMap((each) => Object.values(each)).reduce((sum, each) => sum + each, 0);
  await erase(context, place.project, { what: `the set "${place.set}"`, count }, () =>
    context.server.ask('deleteSet', { ...place, reviewer: reviewer() }),
  );
  await afterLeaving(context, place, DEFAULT_SET);
}

async function afterLeaving(
  context: Context,
  { project, set }: SetPlace,
  next: string,
): Promise<void> {
  const active = activeSet(context, project);
  await setActiveSet(context, project, active === set ? next : active);
}

async function createSet(context: Context, project: string, taken: string[]): Promise<string> {
  const set = await askForName('New Set', taken);
  await context.server.ask('saveSet', { project, set });
  return set;
}

async function askForName(title: string, taken: string[], value?: string): Promise<string> {
  const tidy = (text: string): string => text.trim().replace(/\s+/g, ' ').normalize();
  const faultIn = (name: string): string | undefined => {
    if (!name) return 'Give the set a name.';
    if (name.length > LONGEST_NAME) return `Keep the name to ${LONGEST_NAME} characters.`;
    const same = taken.some((other) => other.toLowerCase() === name.toLowerCase());
    return same ? 'A set has this name already.' : undefined;
  };
  const typed = await askForText({
    title,
    value,
    prompt: 'Name the set, as in "Chapter 3 quiz".',
    validateInput: (text) => faultIn(tidy(text)),
  });
  return tidy(typed);
}

/** Each target is saved as it is entered, so leaving the picker loses nothing. */
export async function setTargets(context: Context, place: SetPlace): Promise<void> {
  const title = plain(`Targets of ${place.set}`);
  for (;;) {
    const summary = await summaryOf(context, place);
    const items = FORMATS.map((format) => ({
      label: FORMAT_NAMES[format],
      description: targetText(summary, format),
      action: format,
    }));
    const missing = missingFrom(summary);
    const fill = { label: `$(sync) Top Up with ${counted(missing, 'question')}`, action: 'fill' };
    const { action } = await pick(
      [...items, ...(missing > 0 ? [fill] : []), { label: '$(check) Done', action: 'done' }],
      { title, placeHolder: "Which format's target?" },
    );
    if (action === 'fill') return topUp(context, place);
    const format = FORMATS.find((each) => each === action);
    if (!format) return;
    const prompt = `How many ${formatName(format)} questions? Leave it empty for no target.`;
    const value = summary?.targets[format];
    const target = await askForNumber({ title, prompt, value }, { optional: true });
    const targets = { ...summary?.targets, [format]: target };
    await context.server.ask('saveSet', { ...place, targets });
    context.projectChanged.fire(place.project);
  }
}

/** A second run would count the same gaps, and fill them twice. */
export async function topUp(context: Context, place: SetPlace): Promise<void> {
  const key = JSON.stringify([place.project, place.set]);
  if (toppingUp.has(key)) throw new Refusal(`"${place.set}" is being topped up already.`);
  toppingUp.add(key);
  try {
    await fillGaps(context, place);
  } finally {
    toppingUp.delete(key);
  }
}

async function fillGaps(context: Context, place: SetPlace): Promise<void> {
  const summary = await summaryOf(context, place);
  if (!summary || missingFrom(summary) === 0) {
    const reason = Object.keys(summary?.targets ?? {}).length
      ? 'meets its targets'
      : 'has no target, and no rejected question to replace';
    void inform(`The set "${place.set}" ${reason}.`, 'Set Targets').then(
      (taken) => taken && vscode.commands.executeCommand('unifiedQg.setTargets', place),
    );
    return;
  }
  const paths = await withProgress(context, { title: 'Finding the sources' }, (listener) =>
    context.server.ask('sourcesOfSet', place, listener),
  );
  if (paths.length === 0) paths.push((await chooseSource()).fsPath);
  await requireSaved(...paths.map((path) => vscode.Uri.file(path)));
  const sources = paths.map((path) => datasetAt(context, path));
  await setActiveSet(context, place.project, place.set);
  const subject = { kind: 'gaps', sources, missing: summary.missing } as const;
  await stream(context, place, subject, { title: `Topping up ${place.set}` });
}

async function summaryOf(context: Context, place: SetPlace): Promise<SetSummary | undefined> {
  const sets = await context.server.ask('listSets', { project: place.project });
  return sets.find(({ name }) => name === place.set);
}

function missingFrom(set?: SetSummary): number {
  return FORMATS.reduce((sum, format) => sum + (set?.missing[format] ?? 0), 0);
}

function targetText(set: SetSummary | undefined, format: Format): string {
  const { accepted = 0, pending = 0, disputed = 0 } = set?.counts[format] ?? {};
  const target = set?.targets[format];
  const aim = target === undefined ? 'no target' : `target ${target}`;
  return `${aim} · ${accepted} accepted, ${pending + disputed} to review`;
}

function progressOf(set?: SetSummary): string {
  const all = Object.values(set?.counts ?? {});
  const accepted = all.reduce((sum, counts) => sum + counts.accepted, 0);
  const open = all.reduce((sum, { pending, disputed }) => sum + pending + disputed, 0);
  const missing = missingFrom(set);
  return `${accepted} accepted, ${open} to review${missing > 0 ? `, ${missing} to top up` : ''}`;
}
