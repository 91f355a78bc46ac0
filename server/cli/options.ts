import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { DEVICES, type ModelOptions, PRESETS } from '../options';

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
  return command(program, usage, description)
    .option('--model <id|dir>', "a hub name or a folder (default: the project's model)")
    .addOption(new Option('--preset <name>', 'the encoding and settings').choices(PRESETS))
    .addOption(new Option('--device <name>', 'where to compute (default: auto)').choices(DEVICES))
    .option('--threads <n>', 'CPU threads', wholeNumber(1))
    .option('--seed <n>', 'the seed of every random choice', wholeNumber(0))
    .option('--limit <n>', 'take at most this many rows', wholeNumber(1));
}

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) < least) {
      throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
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
