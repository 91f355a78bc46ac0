import type { Command } from 'commander';
import * as jobs from '../../jobs/table';
import { command, type CommonFlags } from '../options';
import { run } from '../run';
import { Terminal } from '../terminal';

export function addRollback(program: Command): void {
  command(program, 'rollback <task>', 'undo a task and the later ones').action(
    async (task: string, flags: CommonFlags) => {
      const terminal = new Terminal(flags);
      const rollback = await run(jobs.rollBack, { project: flags.project, task }, terminal);
      const { undone, current, questions } = rollback;
      const sentences = [
        `Undid ${undone.map((name) => `"${name}"`).join(', ')}.`,
        current === undefined
          ? 'The project has no task now, so its model can be chosen again.'
          : `The model is as "${current}" left it.`,
        ...(questions > 0 ? [`Reviewed questions that are no longer learned: ${questions}.`] : []),
      ];
      await terminal.print(rollback, sentences.join(' '));
    },
  );
}
