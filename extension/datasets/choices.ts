import { basename } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import * as vscode from 'vscode';
import type { ColumnMap, Dataset, KeyStyle, ReadChoices } from '../../server/protocol';
import type { Context } from '../context/context';
import { choiceIn, inform, plain, Refusal } from '../workbench/notify';
import { activeResource, browseForDataset } from '../workbench/places';
import { pick, pickMany } from '../workbench/prompts';

const KEY_STYLES: Record<KeyStyle, string> = {
  text: "The option's own text",
  letter: 'A letter: A is the first option',
  'from-0': 'A number: 0 is the first option',
  'from-1': 'A number: 1 is the first option',
};

/** A dataset, with the choices that the author has made about it in this workspace. */
export function datasetAt(context: Context, path: string): Dataset {
  const encoding = vscode.workspace
    .getConfiguration('files', vscode.Uri.file(path))
    .get<string>('encoding');
  // UTF-8 is the editor's default, and so is no word of the author's on a file that is not.
  const named = encoding?.startsWith('utf8') === false && { encoding };
  return { path, read: { ...choicesOn(context, path), ...named } };
}

function choicesOn({ extension }: Context, path: string): ReadChoices | undefined {
  return extension.workspaceState.get(`read:${path}`);
}

/** Runs a request on a dataset. Where the file leaves something open, asks and tries again. */
export async function withChoices<R>(
  context: Context,
  path: string,
  request: (dataset: Dataset) => Promise<R>,
): Promise<R> {
  for (let hasPicked = false; ;) {
    const dataset = datasetAt(context, path);
    try {
      return await request(dataset);
    } catch (error) {
      const open = choiceIn(error);
      if (!open || 'files' in open) throw error;
      // Columns that were just picked and make no record are told of, and not asked for again.
      if ('columns' in open && (open.columns.length === 0 || hasPicked)) throw error;
      hasPicked ||= 'columns' in open;
      const choice =
        'columns' in open
          ? { map: await pickColumns(path, open.columns) }
          : { key: await pickKeyStyle(path, open.keyStyles) };
      await remember(context, path, { ...choicesOn(context, path), ...choice });
    }
  }
}

/** The command, for columns that were guessed or picked wrongly. It starts afresh. */
export async function chooseColumns(context: Context, resource = activeResource()): Promise<void> {
  const { fsPath: path } = resource ?? (await browseForDataset('file'));
  const columns = await context.server.ask('columns', datasetAt(context, path));
  if (columns.length === 0) throw new Refusal(`${basename(path)} has no columns to choose from.`);
  await remember(context, path, { map: await pickColumns(path, columns) });
  void inform(`These columns are remembered for ${basename(path)}.`);
}

async function remember(context: Context, path: string, read: ReadChoices): Promise<void> {
  await context.extension.workspaceState.update(`read:${path}`, read);
}

async function pickColumns(path: string, columns: string[]): Promise<ColumnMap> {
  const map: ColumnMap = {};
  let free = columns.map((column) => ({ label: plain(column), column }));
  const about = (placeHolder: string): vscode.QuickPickOptions => ({
    title: plain(`Columns of ${basename(path)}`),
    placeHolder,
  });
  for (const part of ['passage', 'question', 'answer'] as const) {
    const items = [...free, { label: '$(dash) None', column: undefined }];
    const { column } = await pick(items, about(`Which column holds the ${part}?`));
    map[part] = lineOf(column === undefined ? [] : [column]);
    free = free.filter((item) => item.column !== column);
  }
  if (free.length === 0) return map;
  const options = await pickMany(free, {
    ...about('Which columns hold options, if any? Press Enter for none.'),
  });
  const none = { ...map, options: '', distractors: '' };
  if (options.length === 0) return none;
  const meanings = [
    { label: 'All the options, the right one among them', part: 'options' as const },
    { label: 'Only the wrong options', part: 'distractors' as const },
  ];
  const { part } = await pick(meanings, about('What do they hold?'));
  return { ...none, [part]: lineOf(options.map(({ column }) => column)) };
}

function lineOf(columns: string[]): string {
  return stringify([columns], { eof: false });
}

async function pickKeyStyle(path: string, styles: KeyStyle[]): Promise<KeyStyle> {
  const { style } = await pick(
    styles.map((style) => ({ label: KEY_STYLES[style], style })),
    {
      title: plain(`Answer keys of ${basename(path)}`),
      placeHolder: 'How does an answer name its option?',
    },
  );
  return style;
}
