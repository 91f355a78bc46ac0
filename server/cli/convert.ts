import type { Command } from 'commander';
import { readDataset } from '../datasets/read';
import { type DatasetFlags, readOptionsOf, withDatasetFlags } from './dataset-flags';
import { command, type CommonFlags } from './options';
import { Terminal } from './terminal';

export function addConvert(program: Command): void {
  withDatasetFlags(
    command(program, 'convert <path>', 'read a dataset and print its records'),
  ).action(async (path: string, flags: CommonFlags & DatasetFlags) => {
    const terminal = new Terminal({ json: true });
    for await (const example of readDataset(path, readOptionsOf(flags, terminal)))
      await terminal.print(example);
  });
}
