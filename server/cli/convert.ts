import { pipeline } from 'node:stream/promises';
import { type Command, Option } from 'commander';
import { readDataset } from '../datasets/read';
import type { ReadOptions } from '../datasets/reading';
import {
  checkApart,
  describeLoss,
  type Examples,
  OUTPUT_LAYOUTS,
  type OutputLayout,
  outputLayoutOf,
  writeDataset,
  writeSplits,
  writeTo,
  type Written,
} from '../datasets/write';
import { InputError } from '../errors';
import { type DatasetFlags, readOptionsOf, withDatasetFlags } from './dataset-flags';
import { command, type CommonFlags, formatOption, wholeNumber } from './options';
import { Terminal } from './terminal';

interface ConvertFlags extends CommonFlags, DatasetFlags {
  to?: OutputLayout;
  output?: string;
  splits?: boolean;
  seed?: number;
}

export function addConvert(program: Command): void {
  withDatasetFlags(command(program, 'convert <path>', 'write a dataset in another layout'))
    .addOption(formatOption())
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
    .option('--splits', 'write train, dev and test files and a dataset card')
    .option('--seed <n>', 'the seed that shuffles options', wholeNumber(0))
    .action(convert);
}

async function convert(path: string, flags: ConvertFlags): Promise<void> {
  const terminal = new Terminal(flags);
  const problems = { skipped: 0, mended: 0 };
  const options: ReadOptions = {
    ...readOptionsOf(flags, terminal),
    onProblem(problem) {
      problems[problem.outcome]++;
      terminal.problem(problem);
    },
  };
  // A writer may read the rows more than once. Their problems are told the first time.
  const again = { ...options, onProblem: undefined, onWarning: undefined };
  let passes = 0;
  const written = await write(path, () => readDataset(path, passes++ ? again : options), flags);

  for (const loss of written.losses) terminal.warn(describeLoss(loss));
  for (const [split, rows] of Object.entries(written.splits ?? {})) {
    if (rows === 0) terminal.warn(`no row fell in the ${split} split, so its file has none.`);
  }
  const summary = `${written.rows} written, ${problems.skipped} skipped, ${problems.mended} mended.`;
  if (flags.output === undefined) terminal.note(`Rows: ${summary}`);
  else
    await terminal.print(
      { output: flags.output, ...written, ...problems },
      `${flags.output}: ${summary}`,
    );
}

async function write(path: string, examples: Examples, flags: ConvertFlags): Promise<Written> {
  const { output, splits, seed, json } = flags;
  if (output === undefined) {
    const { to = 'jsonl' } = flags;
    if (splits) throw new InputError('--splits writes several files. Name a folder with -o.');
    if (json && to !== 'jsonl')
      throw new InputError(`--json prints JSON Lines. Write ${to} with -o.`);
    return writeTo((bytes) => pipeline(bytes, process.stdout, { end: false }), examples, {
      to,
      seed,
    });
  }
  await checkApart(path, output, splits);
  const to = flags.to ?? (splits ? 'jsonl' : outputLayoutOf(output));
  if (!to)
    throw new InputError(
      `${output}: its name shows no layout. Add --to ${OUTPUT_LAYOUTS.join('|')}.`,
    );
  return (splits ? writeSplits : writeDataset)(output, examples, { to, seed });
}
