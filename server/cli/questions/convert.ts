import type { Command } from 'commander';
import { type DatasetFlags, readChoicesOf, withDatasetFlags } from '../dataset-flags';
import { command, formatOption } from '../options';
import { type OutputFlags, withOutputFlags, writeRows } from './output';

type ConvertFlags = OutputFlags & DatasetFlags;

export function addConvert(program: Command): void {
  const converting = command(program, 'convert <path>', 'write a dataset in another layout');
  withOutputFlags(withDatasetFlags(converting).addOption(formatOption())).action(
    (path: string, flags: ConvertFlags) =>
      writeRows({ dataset: { path, read: readChoicesOf(flags) } }, flags),
  );
}
