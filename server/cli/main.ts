#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { keepOutOfGit } from '../project/git';
import { ExpectedError, InputError, StoppedError } from '../system/errors';
import { addDevices, addSetupTensorFlow } from './model/devices';
import { addEvaluate } from './model/evaluate';
import { addExperiment } from './model/experiment';
import { addExportModel, addImportModel } from './model/export-model';
import { addRollback } from './model/rollback';
import { addScore } from './model/score';
import { addReplay, addTasks } from './model/tasks';
import { addRebuild, addTrain } from './model/train';
import { addTrainReader } from './model/train-reader';
import { addAnswer } from './questions/answer';
import { addAugment } from './questions/augment';
import { addConvert } from './questions/convert';
import { addEncode } from './questions/encode';
import { addExport } from './questions/export';
import { addDeleteSet, addForget } from './questions/forget';
import { addGenerate } from './questions/generate';
import { addAccept, addStatus, addUpdate } from './questions/sets';
import { exitWhenUnread, Terminal } from './terminal';

const COMMANDS = [
  addConvert,
  addEncode,
  addGenerate,
  addAccept,
  addStatus,
  addUpdate,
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
// A command that succeeds may still have set a code, as its result.
void main().then((code) => (process.exitCode = code || process.exitCode));
