import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Notice } from '../../server/protocol';
import type { Context } from '../context/context';
import { withProgress } from '../context/progress';
import { withChoices } from '../datasets/choices';
import { counted, inform } from '../workbench/notify';
import { agreeToReaders, datasetFor } from './prepare';
import { scoresText } from './scores';

/** Has a reader answer a dataset's questions. Those that do not pass become Problems. */
export async function checkDataset(context: Context, resource?: vscode.Uri): Promise<void> {
  const uri = await datasetFor(resource);
  const options = await agreeToReaders(context, uri);
  const path = uri.fsPath;
  const addDoubt = context.problems.begin(`check:${path}`);
  const onNotice = (notice: Notice): boolean => {
    if (notice.kind === 'doubt') addDoubt(notice.doubt);
    return notice.kind === 'doubt';
  };
  const { rows, doubted, scores } = await withChoices(context, path, (dataset) =>
    withProgress(
      context,
      { title: `Checking ${basename(path)}`, reading: path, onNotice },
      (listener) => context.server.ask('checkDataset', { options, dataset }, listener),
    ),
  );
  const text = `${(rows - doubted).toLocaleString('en')} of ${counted(rows, 'question')} passed the check.`;
  void inform(rows > 0 ? `${text} The reader has ${scoresText(scores)}.` : text);
  if (doubted > 0) await vscode.commands.executeCommand('workbench.actions.view.problems');
}
