// What every reader command settles before it starts.
import type * as vscode from 'vscode';
import type { ModelOptions, ReaderKind } from '../../server/protocol';
import type { Context } from '../context/context';
import { confirmDownload } from '../context/downloads';
import { activeResource, browseForDataset, projectNear, requireSaved } from '../workbench/places';
import { DATASET_NAME } from '../workbench/rows';
import { modelOptions } from '../workbench/settings';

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
  for (const { model, bytes } of await context.server.ask('readerDownloads', {
    options,
    training,
  })) {
    await confirmDownload(model, bytes);
  }
  return options;
}
