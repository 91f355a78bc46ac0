import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { READERS } from '../records/check';
import { FORMATS } from '../records/example';
import { DEVICES, type ModelOptions, PRECISIONS, PRESETS } from '../records/options';
import { DEFAULTS } from '../training/settings';

export interface CommonFlags {
  project: string;
  json?: boolean;
}

export interface ModelFlags extends CommonFlags, ModelOptions {
  limit?: number;
}

/** Adds a subcommand with the flags that every command takes. */
export function command(program: Command, usage: string, description: string): Command {
  return program
    .command(usage)
    .description(description)
    .addOption(
      new Option('--project <dir>', "the project's folder")
        .default(resolve(), 'here')
        .argParser((folder) => resolve(folder)),
    )
    .option('--json', 'print JSON Lines, and nothing else, on stdout');
}

/** Adds a subcommand with the flags of those that run a model. */
export function modelCommand(program: Command, usage: string, description: string): Command {
  return withDeviceFlags(command(program, usage, description))
    .option('--model <id|dir>', "a hub name or a folder (default: the project's model)")
    .addOption(new Option('--preset <name>', 'the encoding and settings').choices(PRESETS))
    .option('--seed <n>', 'the seed of every random choice', wholeNumber(0))
    .option('--limit <n>', 'take at most this many rows', wholeNumber(1));
}

export function withDeviceFlags(subcommand: Command): Command {
  const precision = 'of generating and answering on the CPU (default: int8)';
  return subcommand
    .addOption(new Option('--device <name>', 'where to compute (default: auto)').choices(DEVICES))
    .addOption(threadsOption())
    .addOption(new Option('--precision <name>', precision).choices(PRECISIONS));
}

export function threadsOption(): Option {
  return new Option('--threads <n>', 'CPU threads (default: all)').argParser(wholeNumber(1, 1024));
}

export function beamsOption(): Option {
  const description = `the width of the search; 1 is greedy (default: ${DEFAULTS.beams})`;
  return new Option('--beams <k>', description).argParser(wholeNumber(1, 32));
}

export function checkpointOption(): Option {
  const description = `the time between checkpoints (default: ${DEFAULTS.checkpointSeconds})`;
  return new Option('--checkpoint-seconds <x>', description).argParser(nonNegativeNumber);
}

export function forceOption(): Option {
  return new Option(
    '--force',
    'replace files that this command did not write, or that were edited',
  );
}

export function readerOption(description: string): Option {
  return new Option('--reader <kind>', description).choices(READERS);
}

export function formatOption(): Option {
  return new Option('--format <name>', "every row's format (default: inferred)").choices(FORMATS);
}

export function formatsOption(description: string): Option {
  return new Option('--format <names>', description).argParser((text) =>
    text.split(',').map((name) => {
      const format = FORMATS.find((known) => known === name.trim());
      if (!format) throw new InvalidArgumentError(`Choose from ${FORMATS.join(', ')}.`);
      return format;
    }),
  );
}

export function wholeNumber(least: number, most = Infinity): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) < least || Number(text) > most) {
      const range = most === Infinity ? `${least} or more` : `from ${least} to ${most}`;
      throw new InvalidArgumentError(`Give a whole number, ${range}.`);
    }
    return Number(text);
  };
}

export function nonNegativeNumber(text: string): number {
  const value = text.trim() === '' ? NaN : Number(text);
  if (!Number.isFinite(value) || value < 0) {
    throw new InvalidArgumentError('Give a number, 0 or more.');
  }
  return value;
}
