import * as vscode from 'vscode';
import { keepOutOfGit } from '../server/protocol';
import { Context } from './context/context';
import { activateDatasets } from './datasets/activate';
import { activateGeneration } from './generation/activate';
import { activateLearning } from './learning/activate';
import { activateReaders } from './readers/activate';
import { activateReview } from './review/activate';

const AREAS = [
  activateGeneration,
  activateReview,
  activateLearning,
  activateDatasets,
  activateReaders,
];

/** Activation starts no process and loads no model: the first request does. */
export function activate(extension: vscode.ExtensionContext): void {
  const context = new Context(extension);
  extension.subscriptions.push(context);
  for (const activateArea of AREAS) activateArea(context);
  for (const { uri } of vscode.workspace.workspaceFolders ?? []) void keepOutOfGit(uri.fsPath);
}
