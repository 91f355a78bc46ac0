import type { Command } from 'commander';
import * as jobs from '../../jobs/table';
import { type DatasetFlags, readChoicesOf, withDatasetFlags } from '../dataset-flags';
import { beamsOption, formatOption, modelCommand, type ModelFlags } from '../options';
import { run } from '../run';
import { scoreTable } from '../tables';
import { Terminal } from '../terminal';

export function addEvaluate(program: Command): void {
  withDatasetFlags(modelCommand(program, 'evaluate [path]', 'score on every task, or on a dataset'))
    .addOption(beamsOption())
    .addOption(formatOption())
    .action(async (path: string | undefined, flags: ModelFlags & DatasetFlags) => {
      const terminal = new Terminal(flags);
      const request = { ...flags, data: path, read: readChoicesOf(flags) };
      const scores = await run(jobs.evaluate, request, terminal);
      await terminal.printAll(scores, scoreTable(scores));
    });
}
