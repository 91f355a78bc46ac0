import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { learnedTasks } from '../../server/project/tasks/learned';
import { readUnfinished } from '../../server/project/tasks/unfinished';
import { jsonLines, taskAbout } from '../tasks';

const SETTINGS = '--epochs 2 --batch-size 4 --replay-size 2 --learning-rate 0.01 --beams 1';
const MACHINE = '--device cpu --threads 1 --checkpoint-seconds 0 --json';

/** So many milliseconds after the trainer has printed so many events. */
export interface Moment {
  events: number;
  delay: number;
}

/** Has `uqg` resume the project's task, or start its next. Returns whether it was killed. */
export async function train(
  { built, project, model }: Record<'built' | 'project' | 'model', string>,
  kill?: Moment,
): Promise<boolean> {
  const name = `task${(await learnedTasks(project)).length + 1}`;
  const data = join(project, `${name}.jsonl`);
  await writeFile(data, jsonLines(taskAbout(name, 12, 2, 2)));
  const job = (await readUnfinished(project))
    ? ['--resume']
    : [data, '--name', name, '--model', model, ...SETTINGS.split(' ')];
  const parameters = ['train', ...job, '--project', project, ...MACHINE.split(' ')];
  const child = spawn(process.execPath, [join(built, 'cli.js'), ...parameters]);

  let events = 0;
  const heard = (): void => {
    if (events++ === kill?.events) setTimeout(() => child.kill('SIGKILL'), kill.delay);
  };
  heard();
  createInterface(child.stdout).on('line', heard);
  const [said] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  if (child.exitCode) throw new Error(`uqg ${parameters.join(' ')} failed:\n${said}`);
  return child.signalCode !== null;
}
