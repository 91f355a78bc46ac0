// Having a language model write in the local model's place.
import type { Command } from 'commander';
import { faultOfAddress, isLoopback, type WriterChoice } from '../../records/writer';
import { InputError } from '../../system/errors';
import type { Terminal } from '../terminal';

export interface WriterFlags {
  writer?: string;
  writerModel?: string;
  instruction?: string;
}

export function withWriterFlags(command: Command): Command {
  return command
    .option('--writer <url>', 'have an OpenAI-compatible server write (its key: UQG_WRITER_KEY)')
    .option('--writer-model <name>', "which of that server's models")
    .option('--instruction <text>', 'what the writer is to aim for, such as "for 12-year-olds"');
}

/** Nothing, for the local model. No file or variable can name an address: only the flag does. */
export function writerOf(flags: WriterFlags, terminal: Terminal): WriterChoice | undefined {
  const { writer: url, writerModel: name, instruction } = flags;
  if (url === undefined) {
    if (name === undefined && instruction === undefined) return undefined;
    throw new InputError('--writer-model and --instruction are for a server. Add --writer URL.');
  }
  const fault = faultOfAddress(url);
  if (fault) throw new InputError(`--writer: ${fault}`);
  if (!name) throw new InputError("Name one of the server's models with --writer-model NAME.");
  const { host, protocol } = new URL(url);
  if (!isLoopback(url))
    terminal.note(`Passages are sent to ${host}${protocol === 'http:' ? ', unencrypted' : ''}.`);
  return { name, instruction, server: { url, key: process.env.UQG_WRITER_KEY?.trim() } };
}
