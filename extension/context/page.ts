import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';
import type { FromPage, Kept, PageName, ToPage } from '../../webview/messages';
import { showFailure } from '../workbench/notify';
import type { Context } from './context';

/** What a page is about: its project, or its dataset. */
interface Seat {
  title: string;
  place: string;
  /** The panel that a reload of the window has brought back. */
  restored?: vscode.WebviewPanel;
}

/** Has the editor bring a page back after a reload, with what the page had kept. */
export function restorePages(
  context: Context,
  name: PageName,
  restore: (restored: vscode.WebviewPanel, kept: Kept & { place: string }) => unknown,
): void {
  const deserializeWebviewPanel = (panel: vscode.WebviewPanel, kept?: Kept): Promise<void> => {
    if (kept?.place === undefined) panel.dispose();
    else restore(panel, { ...kept, place: kept.place });
    return Promise.resolve();
  };
  context.own(
    vscode.window.registerWebviewPanelSerializer(`unifiedQg.${name}`, { deserializeWebviewPanel }),
  );
}

/** One of the pages in webview/, open beside the editor. */
export class Page<Name extends PageName> {
  readonly panel: vscode.WebviewPanel;
  /** What was posted before the page could hear it. */
  private waiting: ToPage[Name][] | undefined = [];
  private closed = false;

  constructor(
    context: Context,
    name: Name,
    { title, place, restored }: Seat,
    onMessage: (message: FromPage[Name]) => Promise<void>,
  ) {
    const { extensionUri } = context.extension;
    // A half-typed edit must survive a look at another tab.
    const looks = { enableFindWidget: true, retainContextWhenHidden: true };
    this.panel =
      restored ??
      vscode.window.createWebviewPanel(`unifiedQg.${name}`, title, vscode.ViewColumn.Beside, looks);
    const { webview } = this.panel;
    webview.options = {
      enableScripts: true,
      localResourceRoots: ['dist', 'media'].map((folder) =>
        vscode.Uri.joinPath(extensionUri, folder),
      ),
    };
    webview.html = shell(name, webview, extensionUri);
    webview.onDidReceiveMessage((message: FromPage[Name]) => {
      if (message.type === 'ready') {
        void webview.postMessage({ type: 'place', place });
        for (const early of this.waiting ?? []) void webview.postMessage(early);
        this.waiting = undefined;
      }
      onMessage(message).catch((error: unknown) => showFailure(context.log, error));
    });
    this.panel.onDidDispose(() => (this.closed = true));
  }

  post(message: ToPage[Name]): void {
    if (this.waiting) this.waiting.push(message);
    else if (!this.closed) void this.panel.webview.postMessage(message);
  }
}

/** No author's text is ever part of this HTML: it comes in messages, and is rendered as text. */
function shell(name: PageName, webview: vscode.Webview, root: vscode.Uri): string {
  const nonce = randomBytes(16).toString('base64');
  const url = (path: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(root, path)).toString();
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="stylesheet" href="${url('media/page.css')}">
    <link rel="stylesheet" href="${url(`media/${name}.css`)}">
    <title>Unified QG</title>
  </head>
  <body data-page="${name}">
    <script nonce="${nonce}" src="${url('dist/webview.js')}"></script>
  </body>
</html>`;
}
