import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Dataset, Notice } from '../../server/protocol';
import type { FromPage } from '../../webview/messages';
import type { Context } from '../context/context';
import { agreeToTokenizers } from '../context/downloads';
import { Page, restorePages } from '../context/page';
import { explain, isCancellation } from '../workbench/notify';
import {
  activeResource,
  browseForDataset,
  projectNear,
  requireSaved,
  showSource,
} from '../workbench/places';
import { modelOptions } from '../workbench/settings';
import { chooseColumns, withChoices } from './choices';

export async function encode(context: Context, resource = activeResource()): Promise<void> {
  const dataset = resource ?? (await browseForDataset('file'));
  await requireSaved(dataset);
  await agreeToTokenizers(context, modelOptions(projectNear(dataset)));
  void new InspectorPage(context, dataset).load({ agreed: true });
}

export function restoreInspectors(context: Context): void {
  restorePages(context, 'inspector', (panel, { place }) =>
    new InspectorPage(context, vscode.Uri.file(place), panel).load(),
  );
}

/** A dataset as the model sees it. A worker holds the rows until the page closes or reloads. */
class InspectorPage {
  private readonly page: Page<'inspector'>;
  private inspection = { id: '', ending: new vscode.CancellationTokenSource() };

  constructor(
    private readonly context: Context,
    private readonly dataset: vscode.Uri,
    restored?: vscode.WebviewPanel,
  ) {
    const title = `Encoding of ${basename(dataset.fsPath)}`;
    this.page = new Page(
      context,
      'inspector',
      { title, place: dataset.fsPath, restored },
      (message) => this.hear(message),
    );
    const saves = vscode.workspace.onDidSaveTextDocument(({ uri }) => {
      if (`${uri.toString()}/`.startsWith(`${dataset.toString()}/`)) void this.load();
    });
    this.page.panel.onDidDispose(() => {
      saves.dispose();
      this.inspection.ending.cancel();
    });
  }

  /** The model may have changed since the author `agreed` to its download. */
  async load({ agreed = false } = {}): Promise<void> {
    const { context, page } = this;
    this.inspection.ending.cancel();
    const inspection = { id: randomUUID(), ending: new vscode.CancellationTokenSource() };
    this.inspection = inspection;
    const { token } = inspection.ending;
    try {
      const options = modelOptions(projectNear(this.dataset));
      if (!agreed) await agreeToTokenizers(context, options);
      await withChoices(context, this.dataset.fsPath, (dataset: Dataset) => {
        page.post({ type: 'reading', name: basename(dataset.path) });
        const addProblem = context.problems.begin(dataset.path);
        const onNotice = (notice: Notice): void => {
          if (token.isCancellationRequested) return;
          if (notice.kind === 'summary') page.post({ type: 'summary', summary: notice.summary });
          if (notice.kind === 'warning' || notice.kind === 'splits') {
            page.post({ type: 'note', text: notice.message });
          }
          if (notice.kind === 'problem') addProblem(notice.problem);
        };
        const request = { inspection: inspection.id, options, dataset };
        return context.server.ask('inspect', request, { onNotice, token });
      });
    } catch (error) {
      if (token.isCancellationRequested) return;
      const reason = isCancellation(error)
        ? 'The dataset was not read.'
        : explain(context.log, error);
      page.post({ type: 'failed', reason });
    }
  }

  private async hear(message: FromPage['inspector']): Promise<void> {
    switch (message.type) {
      case 'ready':
        return;
      case 'rows': {
        const { id } = this.inspection;
        const rows = await this.context.server.ask('inspectedRows', {
          inspection: id,
          ...message.range,
        });
        if (id === this.inspection.id) this.page.post({ type: 'rows', range: message.range, rows });
        return;
      }
      case 'source':
        return showSource(vscode.Uri.file(message.file), message.line);
      case 'problems':
        return vscode.commands.executeCommand('workbench.actions.view.problems');
      case 'columns':
        await chooseColumns(this.context, this.dataset);
        return this.load();
      case 'reload':
        return this.load();
    }
  }
}
