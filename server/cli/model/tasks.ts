import type { Command } from 'commander';
import { published } from '../../datasets/published';
import { keepRatesOf } from '../../project/reviews/keep-rates';
import { Reviews } from '../../project/reviews/reviews';
import { learnedTasks, replayRows } from '../../project/tasks/learned';
import { readUnfinished } from '../../project/tasks/unfinished';
import { resumingPoint } from '../../training/checkpoints';
import { command, type CommonFlags } from '../options';
import { table } from '../tables';
import { Terminal } from '../terminal';

export function addTasks(program: Command): void {
  const tasks = command(program, 'tasks', "list the learned tasks, and each writer's keep rate");
  tasks.option('--keep-rates', 'list the keep rates alone');
  tasks.action(async (flags: CommonFlags & { keepRates?: boolean }) => {
    const terminal = new Terminal(flags);
    if (!flags.keepRates) await printTasks(flags, terminal);
    // Under --json, all lines are of one kind.
    if (flags.keepRates ?? !flags.json) await printKeepRates(flags, terminal);
  });
}

async function printKeepRates({ project }: CommonFlags, terminal: Terminal): Promise<void> {
  const rates = keepRatesOf((await new Reviews(project).list()).reviews);
  const rows = rates.map(({ writer = 'not recorded', rate, kept, edited, rejected, unjudged }) => {
    const percent = rate === undefined ? undefined : `${Math.round(100 * rate)}%`;
    return [writer, percent, kept, edited, rejected, unjudged];
  });
  const header = ['writer', 'keep rate', 'kept unedited', 'edited', 'rejected', 'not judged'];
  await terminal.printAll(rates, `\n${table(header, rows)}`);
}

async function printTasks(flags: CommonFlags, terminal: Terminal): Promise<void> {
  const tasks = await learnedTasks(flags.project);
  if (tasks.length === 0) terminal.note(`${flags.project} has learned no task yet.`);
  const begun = await readUnfinished(flags.project);
  if (begun) {
    terminal.note(
      `"${begun.facts.name}" is unfinished. If it has stopped, "uqg train --resume" goes on from ` +
        `${await resumingPoint(begun.folder)}.`,
    );
  }
  const rows = tasks.map(({ name, strategy, rows: counts, similarity, lambda }) => {
    const now = tasks.at(-1)!.scores.find(({ task }) => task === name);
    const penalty = [similarity.toFixed(3), Number(lambda.toPrecision(3))];
    const scores = [now?.rows, now?.loss?.toFixed(3), now?.bleu4?.toFixed(2)];
    return [name, strategy, counts.train, counts.kept, ...penalty, ...scores];
  });
  const header = [
    'task',
    'strategy',
    'rows',
    'kept',
    'similarity',
    'λ',
    'test rows',
    'loss',
    'BLEU-4',
  ];
  await terminal.printAll(tasks, table(header, rows));
}

export function addReplay(program: Command): void {
  command(program, 'replay [task]', 'show the kept examples, hardest first').action(
    async (task: string | undefined, flags: CommonFlags) => {
      const terminal = new Terminal(flags);
      const kept = await replayRows(flags.project, task);
      if (kept.length === 0) terminal.note(`${flags.project} has no kept examples.`);
      const rows = kept.map((row) => {
        const pair = `${row.question ?? ''}  [${row.answer ?? ''}]`.replace(/\n/g, ' ');
        return [row.task, row.difficulty.toFixed(2), pair];
      });
      await terminal.printAll(
        kept.map((row) => published(row, flags.project)),
        table(['task', 'difficulty', 'question  [answer]'], rows),
      );
    },
  );
}
