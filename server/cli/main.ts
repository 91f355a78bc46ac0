import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { ExpectedError, InputError, StoppedError } from '../errors';
import { keepOutOfGit } from '../project/git';
import { addAnswer } from './answer';
import { addAugment } from './augment';
import { addConvert } from './convert';
import { addDevices, addSetupTensorFlow } from './devices';
import { addEncode } from './encode';
import { addEvaluate } from './evaluate';
import { addExperiment } from './experiment';
import { addExport } from './export';
import { addExportModel, addImportModel } from './export-model';
import { addDeleteSet, addForget } from './forget';
import { addGenerate } from './generate';
import { addRollback } from './rollback';
import { addScore } from './score';
import { addReplay, addTasks } from './tasks';
import { exitWhenUnread, Terminal } from './terminal';
import { addRebuild, addTrain } from './train';
import { addTrainReader } from './train-reader';

const COMMANDS = [
  addConvert,
  addEncode,
  addGenerate,
  addTrain,
  addTasks,
  addReplay,
  addRollback,
  addRebuild,
  addEvaluate,
  addScore,
  addExport,
  addDeleteSet,
  addForget,
  addExportModel,
  addImportModel,
  addAnswer,
  addTrainReader,
  addAugment,
  addExperiment,
  addDevices,
  addSetupTensorFlow,
];

/** Returns the exit code: 2 for bad usage or input, 130 for Ctrl+C, 1 for any other failure. */
async function main(): Promise<number> {
  const program = new Command('uqg')
    .description('Generate questions from passages with a local model that keeps learning.')
    .version(version)
    .exitOverride()
    .hook('preAction', async (_program, command) => {
      const { project } = command.opts<{ project?: string }>();
      if (project !== undefined) await keepOutOfGit(project);
    });
  for (const add of COMMANDS) add(program);

  try {
    await program.parseAsync();
    return 0;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    if (error instanceof StoppedError) {
      new Terminal({}).note(error.message);
      return 130;
    }
    const unforeseen = error instanceof Error ? (error.stack ?? error.message) : String(error);
    new Terminal({}).note(`error: ${error instanceof ExpectedError ? error.message : unforeseen}`);
    return error instanceof InputError ? 2 : 1;
  }
}

exitWhenUnread();
void main().then((code) => (process.exitCode = code));
