// Writing rows in a layout, for the commands that do.
import { pipeline } from 'node:stream/promises';
import { type Command, Option } from 'commander';
import {
  describeLoss,
  emptySplits,
  type Examples,
  OUTPUT_LAYOUTS,
  type OutputLayout,
  outputLayoutOf,
  writeDataset,
  writeSplits,
  writeTo,
  type Written,
} from '../../datasets/write';
import type { Claim } from '../../files/outputs';
import { usesForExport } from '../../project/tasks/learned';
import { InputError } from '../../system/errors';
import { type CommonFlags, forceOption, wholeNumber } from '../options';
import type { Terminal } from '../terminal';

export interface OutputFlags extends CommonFlags, Claim {
  to?: OutputLayout;
  output?: string;
  splits?: boolean;
  seed?: number;
}

export function withOutputFlags(command: Command): Command {
  return command
    .addOption(
      new Option(
        '--to <layout>',
        "the layout to write (default: by the output's name, or jsonl)",
      ).choices(OUTPUT_LAYOUTS),
    )
    .option(
      '-o, --output <path>',
      'the file to write, or with --splits the folder (default: stdout)',
    )
    .addOption(forceOption())
    .option('--splits', 'write train, dev and test files and a dataset card')
    .option('--seed <n>', 'the seed that shuffles options', wholeNumber(0));
}

/** Writes the rows, and says how many. `others` counts, once they are written, rows of other fates. */
export async function writeRows(
  examples: Examples,
  flags: OutputFlags,
  terminal: Terminal,
  others: Record<string, number>,
): Promise<void> {
  const written = await write(examples, flags);
  for (const loss of written.losses) terminal.warn(describeLoss(loss));
  for (const warning of emptySplits(written)) terminal.warn(warning);
  const counts = Object.entries({ written: written.rows, ...others });
  const summary = `${counts.map(([fate, count]) => `${count} ${fate}`).join(', ')}.`;
  const { output } = flags;
  if (output === undefined) terminal.note(`Rows: ${summary}`);
  else await terminal.print({ output, ...written, ...others }, `${output}: ${summary}`);
}

async function write(examples: Examples, flags: OutputFlags): Promise<Written> {
  const { output, splits, seed, json, project, command, force } = flags;
  if (output === undefined) {
    const { to = 'jsonl' } = flags;
    if (splits) throw new InputError('--splits writes several files. Name a folder with -o.');
    if (json && to !== 'jsonl')
      throw new InputError(`--json prints JSON Lines. Write ${to} with -o.`);
    return writeTo((bytes) => pipeline(bytes, process.stdout, { end: false }), examples, {
      to,
      seed,
      project,
    });
  }
  const to = flags.to ?? (splits ? 'jsonl' : outputLayoutOf(output));
  if (!to)
    throw new InputError(
      `${output}: its name shows no layout. Add --to ${OUTPUT_LAYOUTS.join('|')}.`,
    );
  const options = { to, seed, project, command, force };
  if (!splits) return writeDataset(output, examples, options);
  const uses = await usesForExport(project, { ofQuestions: command === 'export' });
  return writeSplits(output, examples, { ...options, uses });
}
