import { type Command, Option } from 'commander';
import * as jobs from '../../jobs/table';
import type { ExportOptions } from '../../learning/transfer/export';
import { command, type CommonFlags, modelCommand, type ModelFlags } from '../options';
import { run } from '../run';
import { Terminal } from '../terminal';

export function addExportModel(program: Command): void {
  modelCommand(program, 'export-model <dir>', 'write the model for Hugging Face transformers')
    .option('--continuable', "add the tasks' rows, history and Fisher, for import-model")
    .addOption(
      new Option('--adapter', "the adapter alone, in PEFT's layout").conflicts('continuable'),
    )
    .action(async (folder: string, flags: ModelFlags & ExportOptions) => {
      const terminal = new Terminal(flags);
      const exported = await run(jobs.exportModel, { options: flags, folder }, terminal);
      const text = `Wrote ${exported.folder}. Its README.md gives the input format.`;
      await terminal.print(exported, text);
    });
}

export function addImportModel(program: Command): void {
  command(
    program,
    'import-model <dir>',
    'go on from a model that was exported --continuable',
  ).action(async (folder: string, flags: CommonFlags) => {
    const terminal = new Terminal(flags);
    const imported = await run(jobs.importModel, { project: flags.project, folder }, terminal);
    const names = imported.tasks.map((name) => `"${name}"`).join(', ');
    await terminal.print(imported, `Imported the model, with ${names || 'no new task'}.`);
  });
}
