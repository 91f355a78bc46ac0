import type { Command } from 'commander';
import { rollBack } from '../../project/tasks/rollback';
import { command, type CommonFlags } from '../options';
import { Terminal } from '../terminal';

export function addRollback(program: Command): void {
  command(program, 'rollback <task>', 'undo a task and the later ones').action(
    async (task: string, flags: CommonFlags) => {
      const rollback = await rollBack(flags.project, task);
      const { undone, current, questions } = rollback;
      const sentences = [
        `Undid ${undone.map((name) => `"${name}"`).join(', ')}.`,
        current === undefined
          ? 'The project has no task now, so its model can be chosen again.'
          : `The model is as "${current}" left it.`,
        ...(questions > 0 ? [`Reviewed questions that are no longer learned: ${questions}.`] : []),
      ];
      await new Terminal(flags).print(rollback, sentences.join(' '));
    },
  );
}
