import * as vscode from 'vscode';
import { counted, durationText, plain } from '../../workbench/notify';
import type { Learning, Watch } from '../watch';

/** Shows a run, or else the questions that wait for one. It stays hidden until a project is used. */
export function showStatus(learning: Learning): vscode.Disposable {
  const item = vscode.window.createStatusBarItem(
    'unifiedQg.status',
    vscode.StatusBarAlignment.Left,
  );
  item.name = 'Unified QG';
  const update = (changed: Watch): void => {
    const watch = [...learning.watches.values()].find(({ busy }) => busy) ?? changed;
    const { text, tooltip, command } = statusOf(watch);
    item.text = text;
    item.tooltip = plain(`Unified QG: ${tooltip}`);
    item.accessibilityInformation = { label: `Unified QG: ${tooltip}` };
    item.command = { title: 'Open', command, arguments: [{ project: watch.project }] };
    if (watch.overview) item.show();
    else item.hide();
  };
  return vscode.Disposable.from(item, learning.changed.event(update), learning.ran.event(update));
}

/** What the project is busy with, if anything. */
export function runText({ busy, job, run }: Watch): string | undefined {
  if (!busy) return undefined;
  const live = run?.state === 'running' ? run : undefined;
  return `${live?.tasks ? 'Rebuilding on' : 'Training'} ${live?.name ?? job!.name}`;
}

function statusOf(watch: Watch): { text: string; tooltip: string; command: string } {
  const { run, overview: { waiting = 0, tasks = [] } = {} } = watch;
  const activity = runText(watch);
  if (activity !== undefined) {
    const seconds = run?.state === 'running' && !run.tasks ? run.secondsLeft : undefined;
    const left = seconds ? `, up to ${durationText(seconds)} left` : '';
    return {
      text: `$(sync~spin) Training${left}`,
      tooltip: activity + left,
      command: 'unifiedQg.tasks',
    };
  }
  const learned = counted(tasks.length, 'task');
  return {
    text: `$(mortar-board) ${waiting > 0 ? `${waiting.toLocaleString('en')} to learn` : learned}`,
    tooltip: `${learned} learned, ${counted(waiting, 'accepted question')} to learn`,
    command: 'workbench.view.extension.unifiedQg',
  };
}
