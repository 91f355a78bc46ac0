import { basename } from 'node:path';
import * as vscode from 'vscode';
import { PlanDownload, RunExperiment } from '../../server/protocol';
import type { Context } from '../context';
import { confirm } from '../downloads';
import { withProgress } from '../jobs';
import { activeResource, browseFor, projectNear, requireSaved } from '../places';
import { modelOptions } from '../settings';

/** Runs an experiment's plan, or takes it up again, and shows its report. */
export async function compareStrategies(context: Context, resource?: vscode.Uri): Promise<void> {
  const active = activeResource();
  const uri =
    resource ??
    (active?.path.endsWith('.plan.json') ? active : await browseFor('file', 'Choose a plan'));
  await requireSaved(uri);
  const plan = uri.fsPath;
  const download = await context.server.ask(PlanDownload, { plan });
  if (download) await confirm(download.model, download.bytes);

  const { device, threads, precision } = modelOptions(projectNear(uri));
  const report = await withProgress(context, { title: basename(plan) }, (listener) =>
    context.server.ask(RunExperiment, { plan, device, threads, precision }, listener),
  );
  await vscode.commands.executeCommand('markdown.showPreview', vscode.Uri.file(report));
}
