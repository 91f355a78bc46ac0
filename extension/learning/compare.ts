import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Context } from '../context/context';
import { confirmDownload } from '../context/downloads';
import { withProgress } from '../context/progress';
import { activeResource, browseFor, projectNear, requireSaved } from '../workbench/places';
import { modelOptions } from '../workbench/settings';

/** Runs an experiment's plan, or takes it up again, and shows its report. */
export async function compareStrategies(context: Context, resource?: vscode.Uri): Promise<void> {
  const active = activeResource();
  const uri =
    resource ??
    (active?.path.endsWith('.plan.json') ? active : await browseFor('file', 'Choose a plan'));
  await requireSaved(uri);
  const plan = uri.fsPath;
  const download = await context.server.ask('planDownload', { plan });
  if (download) await confirmDownload(download.model, download.bytes);

  const { device, threads, precision } = modelOptions(projectNear(uri));
  const { markdown } = await withProgress(context, { title: basename(plan) }, (listener) =>
    context.server.ask('runExperiment', { plan, device, threads, precision }, listener),
  );
  await vscode.commands.executeCommand('markdown.showPreview', vscode.Uri.file(markdown));
}
