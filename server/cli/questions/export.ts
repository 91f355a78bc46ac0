import type { Command } from 'commander';
import { acceptedForExport } from '../../project/reviews/export';
import { command } from '../options';
import { Terminal } from '../terminal';
import { type OutputFlags, withOutputFlags, writeRows } from './output';

export function addExport(program: Command): void {
  const description = 'write the accepted questions of a set, or of all, with origin and reviewer';
  withOutputFlags(command(program, 'export [set]', description)).action(exportSet);
}

async function exportSet(set: string | undefined, flags: OutputFlags): Promise<void> {
  const terminal = new Terminal(flags);
  const { rows, disputed, problems } = await acceptedForExport(flags.project, set);
  for (const problem of problems) terminal.problem(problem);
  if (disputed > 0)
    terminal.warn('disputed questions are left out. Settle them in the review page.');
  await writeRows(() => rows, { ...flags, command: 'export' }, terminal, { disputed });
}
