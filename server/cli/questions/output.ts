// Writing rows in a layout, for the commands that do.
import { type Command, Option } from 'commander';
import type { ExportRequest } from '../../authoring/export';
import * as jobs from '../../jobs/table';
import {
  OUTPUT_LAYOUTS,
  type OutputLayout,
  outputLayoutOf,
  OUTPUTS,
} from '../../records/output-layouts';
import { InputError } from '../../system/errors';
import { type CommonFlags, forceOption, wholeNumber } from '../options';
import { run } from '../run';
import { Terminal } from '../terminal';

export interface OutputFlags extends CommonFlags {
  force?: boolean;
  to?: OutputLayout;
  output?: string;
  splits?: boolean;
  seed?: number;
  title?: string;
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
    .option('--seed <n>', 'the seed that shuffles options', wholeNumber(0))
    .option('--title <text>', "the name of a quiz or a deck (default: from the output's name)")
    .addHelpText('after', `\nLayouts:\n${OUTPUT_LAYOUTS.map(helpOn).join('\n')}`);
}

function helpOn(to: OutputLayout): string {
  const { label, description, endings } = OUTPUTS[to];
  return `  ${to.padEnd(11)}${`*${endings[0]}`.padEnd(18)}${label}: ${description}`;
}

/** Writes the rows, and says how many. */
export async function writeRows(
  rows: Pick<ExportRequest, 'dataset' | 'set' | 'status'>,
  flags: OutputFlags,
): Promise<void> {
  const terminal = new Terminal(flags);
  const { project, output, splits, force, seed, title } = flags;
  const request = { ...rows, project, output, splits, force, seed, title, to: layoutOf(flags) };
  const { written, losses, others } = await run(jobs.exportRows, request, terminal);
  if (others.disputed)
    terminal.warn('disputed questions are left out. Settle them in the review page.');
  for (const loss of losses) terminal.warn(loss);
  const counts = Object.entries({ written: written.rows, ...others });
  const summary = `${counts.map(([fate, count]) => `${count} ${fate}`).join(', ')}.`;
  const key = written.key ? ` The answer key is ${written.key}.` : '';
  if (output === undefined) terminal.note(`Rows: ${summary}`);
  else await terminal.print({ output, ...written, ...others }, `${output}: ${summary}${key}`);
}

function layoutOf({ output, splits, json, to: given }: OutputFlags): OutputLayout {
  if (output === undefined) {
    const to = given ?? 'jsonl';
    if (splits) throw new InputError('--splits writes several files. Name a folder with -o.');
    if (json && to !== 'jsonl')
      throw new InputError(`--json prints JSON Lines. Write ${to} with -o.`);
    return to;
  }
  const to = given ?? (splits ? 'jsonl' : outputLayoutOf(output));
  if (to) return to;
  throw new InputError(
    `${output}: its name shows no layout. Add --to ${OUTPUT_LAYOUTS.join('|')}.`,
  );
}
