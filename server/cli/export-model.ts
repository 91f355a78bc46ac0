import type { Command } from 'commander';
import { exportModel } from '../models/export';
import { modelCommand, type ModelFlags } from './options';
import { Terminal } from './terminal';

export function addExportModel(program: Command): void {
  modelCommand(
    program,
    'export-model <dir>',
    'write the model for Hugging Face transformers',
  ).action(async (folder: string, flags: ModelFlags) => {
    const terminal = new Terminal(flags);
    const exported = await exportModel(flags, folder, terminal);
    await terminal.print(
      exported,
      `Wrote ${exported.folder}. Its README.md gives the input format.`,
    );
  });
}
