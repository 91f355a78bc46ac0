import type { Command } from 'commander';
import { published } from '../../datasets/published';
import { learnedTasks, replayRows } from '../../project/tasks/learned';
import { readUnfinished } from '../../project/tasks/unfinished';
import { resumingPoint } from '../../training/checkpoints';
import { command, type CommonFlags } from '../options';
import { table } from '../tables';
import { Terminal } from '../terminal';

export function addTasks(program: Command): void {
  command(program, 'tasks', 'list the learned tasks').action(async (flags: CommonFlags) => {
    const terminal = new Terminal(flags);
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
  });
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
