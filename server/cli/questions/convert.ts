import type { Command } from 'commander';
import { readDataset } from '../../datasets/read';
import type { Examples } from '../../datasets/write';
import { requireApart } from '../../files/outputs';
import type { ReadOptions } from '../../records/read-options';
import { type DatasetFlags, readOptionsOf, withDatasetFlags } from '../dataset-flags';
import { command, formatOption } from '../options';
import { Terminal } from '../terminal';
import { type OutputFlags, withOutputFlags, writeRows } from './output';

type ConvertFlags = OutputFlags & DatasetFlags;

export function addConvert(program: Command): void {
  const converting = command(program, 'convert <path>', 'write a dataset in another layout');
  withOutputFlags(withDatasetFlags(converting).addOption(formatOption())).action(convert);
}

async function convert(path: string, flags: ConvertFlags): Promise<void> {
  const terminal = new Terminal(flags);
  const problems = { skipped: 0, mended: 0 };
  const options: ReadOptions = {
    ...readOptionsOf(flags, terminal),
    remarks: true,
    columns: true,
    onProblem(problem) {
      problems[problem.outcome]++;
      terminal.problem(problem);
    },
  };
  // A writer may read the rows more than once. Their problems are told the first time.
  const again = { ...options, onProblem: undefined, onWarning: undefined, onSplits: undefined };
  let passes = 0;
  if (flags.output !== undefined) await requireApart(path, flags.output, flags.splits);
  const rows: Examples = () => readDataset(path, passes++ ? again : options);
  await writeRows(rows, { ...flags, command: 'convert' }, terminal, problems);
}
