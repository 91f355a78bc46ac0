// What every reader command settles before it starts.
import type * as vscode from 'vscode';
import { type ModelOptions, ReaderDownloads, type ReaderKind } from '../../server/protocol';
import type { Context } from '../context';
import { confirm } from '../downloads';
import { activeResource, browseForDataset, projectNear, requireSaved } from '../places';
import { DATASET_NAME } from '../rows';
import { modelOptions } from '../settings';

/** The dataset that a menu was opened on, or the open one, or one that the author finds. */
export async function datasetFor(resource?: vscode.Uri): Promise<vscode.Uri> {
  const active = activeResource();
  const dataset =
    resource ??
    (active && DATASET_NAME.test(active.path) ? active : await browseForDataset('file'));
  await requireSaved(dataset);
  return dataset;
}

/** The options for reading near a file, once the author has agreed to what they download. */
export async function agreeToReaders(
  context: Context,
  resource: vscode.Uri,
  training?: ReaderKind,
): Promise<ModelOptions> {
  const options = modelOptions(projectNear(resource));
  for (const { model, bytes } of await context.server.ask(ReaderDownloads, { options, training })) {
    await confirm(model, bytes);
  }
  return options;
}
