import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { ProjectOverview, TaskEntry, TaskScores } from '../../../server/protocol';
import { counted, explain, plain } from '../../workbench/notify';
import { modelOptions } from '../../workbench/settings';
import { modelOf } from '../models';
import { queueOf } from '../queue';
import { waitingSets } from '../sources';
import type { Learning, Watch } from '../watch';
import { runText } from './status-bar';

/** What a command on part of a project is handed: a tree's entry is one. */
export interface Place {
  project?: string;
  task?: string;
  set?: string;
  /** A queued dataset. */
  path?: string;
}

interface Entry extends Place {
  item: vscode.TreeItem;
  children?: () => Entry[] | Promise<Entry[]>;
}

type Entries = (watch: Watch, overview: ProjectOverview) => Entry[] | Promise<Entry[]>;

interface Look {
  /** Menus in package.json go by this. */
  kind: string;
  label: string;
  description?: string;
  tooltip?: string;
  icon: string;
  colour?: string;
  /** What a click or Enter runs. */
  command?: string;
  parameters?: unknown[];
  children?: Entry[];
}

/** The three views. The editor asks for their entries, and so starts the server, once they show. */
export function showSideBar(learning: Learning): vscode.Disposable {
  const stale = new vscode.EventEmitter<undefined>();
  const views = Object.entries({ next: nextEntries, tasks: taskEntries, model: modelEntries }).map(
    ([name, entries]) =>
      vscode.window.createTreeView<Entry>(`unifiedQg.${name}View`, {
        treeDataProvider: {
          onDidChangeTreeData: stale.event,
          getTreeItem: ({ item }) => item,
          getChildren: (parent) => (parent ? parent.children?.() : roots(learning, entries)),
        },
      }),
  );
  // The views show only that there is a run. Redrawing them each second would close their tooltips.
  const shownRuns = new Map<Watch, string | undefined>();
  return vscode.Disposable.from(
    stale,
    ...views,
    learning.changed.event(() => stale.fire(undefined)),
    learning.ran.event((watch) => {
      if (shownRuns.get(watch) !== runText(watch)) stale.fire(undefined);
      shownRuns.set(watch, runText(watch));
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(() => stale.fire(undefined)),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration('unifiedQg') && stale.fire(undefined),
    ),
  );
}

async function roots(learning: Learning, entries: Entries): Promise<Entry[]> {
  const of = async (project: string): Promise<Entry[]> => {
    const watch = learning.watch(project);
    if (!watch.overview && !watch.failure) await watch.refresh().catch(() => undefined);
    if (watch.overview) return entries(watch, watch.overview);
    const look = { label: 'The project cannot be read', description: watch.failure };
    return [
      entry({ project }, { kind: 'failure', ...look, icon: 'error', command: 'unifiedQg.showLog' }),
    ];
  };
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 1) return of(folders[0]!.uri.fsPath);
  return folders.map(({ name, uri: { fsPath: project } }) => {
    const { item } = entry({ project }, { kind: 'project', label: name, icon: 'root-folder' });
    item.collapsibleState = vscode.TreeItemCollapsibleState.Collapsed;
    return { project, item, children: () => of(project) };
  });
}

function nextEntries(watch: Watch): Entry[] {
  const { project } = watch;
  const sets = waitingSets(watch).map(({ name: set, waiting }) =>
    entry(
      { project, set },
      {
        kind: 'set',
        label: set,
        description: `${counted(waiting, 'accepted question')} to learn`,
        icon: 'checklist',
        command: 'unifiedQg.review',
        parameters: [{ project, set, state: 'accepted' }],
      },
    ),
  );
  const queue = queueOf(watch).map(({ name, path }) =>
    entry(
      { project, task: name, path },
      {
        kind: 'queued',
        label: name,
        description: vscode.workspace.asRelativePath(path),
        icon: 'database',
        command: 'unifiedQg.encode',
        parameters: [vscode.Uri.file(path)],
      },
    ),
  );
  const count = watch.overview?.heldOut ?? 0;
  const heldOut = {
    kind: 'heldOut',
    label: 'Held out',
    description: `${counted(count, 'accepted question')}, not to be learned`,
    tooltip:
      'Their passages are dev or test passages, which the model is scored on and never trains on.',
    icon: 'lock',
  };
  return [...sets, ...queue, ...(count > 0 ? [entry({ project }, heldOut)] : [])];
}

function taskEntries(watch: Watch, { tasks, unfinished }: ProjectOverview): Entry[] {
  const { project } = watch;
  const learned = tasks.map((task) => taskEntry(project, task, tasks.at(-1)!));
  const label = runText(watch);
  if (label !== undefined) {
    const look = { kind: 'run', label, icon: 'sync~spin', command: 'unifiedQg.tasks' };
    return [...learned, entry({ project }, look)];
  }
  if (!unfinished) return learned;
  const { name, resumesFrom } = unfinished;
  const description = `unfinished, resumes from ${resumesFrom}`;
  const look = { kind: 'unfinished', label: name, description, icon: 'debug-pause' };
  return [...learned, entry({ project, task: name }, { ...look, command: 'unifiedQg.tasks' })];
}

/** The scores are those of the present model, which the `latest` task left. */
function taskEntry(project: string, task: TaskEntry, latest: TaskEntry): Entry {
  const { name, rows, replay, budget } = task;
  const place = { project, task: name };
  const scores = scoresText(latest.scores.find((each) => each.task === name));
  const worse = latest.setbacks.some((setback) => setback.task === name);
  const sampled = budget && budget.available > rows.train;
  const trained = `${counted(rows.train, 'training row')}${sampled ? ` of ${budget.available.toLocaleString('en')}` : ''}`;
  const marks = (['pinned', 'excluded'] as const).flatMap((mark) =>
    replay[mark] > 0 ? [`${replay[mark]} ${mark}`] : [],
  );
  const replaySet = entry(place, {
    kind: 'replay',
    label: 'Replay set',
    description: [counted(replay.rows, 'row'), ...marks].join(', '),
    icon: 'history',
    command: 'unifiedQg.replay',
  });
  return entry(place, {
    kind: task.canRollBack ? 'task.undoable' : 'task',
    label: name,
    description: [...(worse ? ['got worse'] : []), scores ?? trained].join(' · '),
    tooltip: [
      name,
      scores ?? 'No test rows, so no scores',
      `${trained}, learned ${new Date(task.learnedAt).toLocaleString()}`,
      ...(worse ? [`It got worse when "${latest.name}" was learned.`] : []),
    ].join('\n'),
    ...(worse ? { icon: 'warning', colour: 'list.warningForeground' } : { icon: 'mortar-board' }),
    command: 'unifiedQg.tasks',
    children: [replaySet],
  });
}

function scoresText({ rows, loss, bleu4 }: Partial<TaskScores> = {}): string | undefined {
  if (!rows || loss === undefined) return undefined;
  const bleu = bleu4 === undefined ? '' : `BLEU-4 ${bleu4.toFixed(1)}, `;
  return `${bleu}loss ${loss.toFixed(2)} on ${counted(rows, 'test row')}`;
}

async function modelEntries(watch: Watch, { tasks }: ProjectOverview): Promise<Entry[]> {
  const { project, context } = watch;
  const name = modelOf(watch);
  const state = tasks.length > 0 ? `with ${counted(tasks.length, 'task')}` : 'not trained yet';
  const model = entry(
    { project },
    {
      kind: 'model',
      label: basename(name),
      description: state,
      tooltip: `${name}, ${state}`,
      icon: 'hubot',
      command: 'unifiedQg.chooseModel',
    },
  );
  const auto = (modelOptions(project).device ?? 'auto') === 'auto';
  const found = await watch.deviceInUse().then(
    ({ device, reason }) => ({
      label: `Device: ${device}`,
      description: auto ? 'chosen by speed' : undefined,
      tooltip: reason,
      icon: 'chip',
    }),
    (error: unknown) => ({
      label: 'No device',
      description: explain(context.log, error),
      icon: 'error',
    }),
  );
  const settings = { command: 'workbench.action.openSettings', parameters: ['unifiedQg.device'] };
  return [model, entry({ project }, { kind: 'device', ...found, ...settings })];
}

/** Labels and tooltips are plain strings, never Markdown, so an author's text stays text. */
function entry(place: Place, look: Look): Entry {
  const { kind, label, description, tooltip, icon, colour, command, parameters, children } = look;
  const { Expanded, None } = vscode.TreeItemCollapsibleState;
  const item = new vscode.TreeItem(plain(label), children ? Expanded : None);
  item.id = JSON.stringify([kind, place]);
  item.contextValue = kind;
  item.description = description && plain(description);
  item.tooltip = plain(tooltip ?? [label, description].filter(Boolean).join('\n'));
  item.iconPath = new vscode.ThemeIcon(icon, colour ? new vscode.ThemeColor(colour) : undefined);
  if (command) item.command = { title: 'Open', command, arguments: parameters ?? [place] };
  return { ...place, item, children: children && (() => children) };
}
