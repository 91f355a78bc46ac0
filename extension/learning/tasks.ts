// Commands on a learned task.
import { confirm, counted, inform, plain, Refusal } from '../workbench/notify';
import { pick } from '../workbench/prompts';
import { requireIdle } from './runs';
import { ReplayPage } from './views/replay-page';
import type { Watch } from './watch';

export async function inspectReplay(watch: Watch, task?: string): Promise<void> {
  const { tasks } = await watch.refresh();
  if (tasks.length === 0) {
    throw new Refusal('There is no replay set yet. Each task leaves one: run Train Next Task.');
  }
  ReplayPage.show(watch, task ?? tasks.at(-1)!.name);
}

export async function rollBack(watch: Watch, given?: string): Promise<void> {
  const { context, project } = watch;
  const { tasks: learned, unfinished } = await watch.refresh();
  const tasks = [...learned, ...(unfinished ? [{ ...unfinished, canRollBack: true }] : [])];
  if (tasks.length === 0) throw new Refusal('No task is learned yet, so there is none to undo.');
  requireIdle(watch);
  const items = tasks
    .filter(({ canRollBack }) => canRollBack)
    .map(({ name }) => ({ label: plain(name), name }))
    .reverse();
  const placeHolder = 'Which task should be undone, with those after it?';
  const task = given ?? (await pick(items, { placeHolder })).name;

  const index = tasks.findIndex(({ name }) => name === task);
  // The server says why any other cannot be undone.
  if (tasks[index]?.canRollBack) {
    const later = tasks.slice(index + 1).map(({ name }) => `"${name}"`);
    const detail = [
      ...(later.length > 0 ? [`This also undoes ${later.join(', ')}.`] : []),
      index > 0
        ? `The model returns to how "${tasks[index - 1]!.name}" left it.`
        : 'The project returns to its base model.',
      'What was learned since is deleted. Your reviews are kept.',
    ].join(' ');
    await confirm(`Roll back "${task}"?`, detail, 'Roll Back');
  }
  const { undone, questions } = await context.server.ask('rollBack', { project, task });
  await watch.refresh();
  context.projectChanged.fire(project);
  const waiting = questions > 0 ? ` ${counted(questions, 'question')} can be learned again.` : '';
  void inform(`Rolled back ${undone.map((name) => `"${name}"`).join(', ')}.${waiting}`);
}
