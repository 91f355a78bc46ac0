import { createHash } from 'node:crypto';
import { relative, sep } from 'node:path';
import * as vscode from 'vscode';
import type { PassageMark } from '../../server/protocol';
import { SIGNS } from '../../webview/review/names';
import type { Context } from '../context/context';
import { DATASET_NAME } from '../workbench/rows';
import { setting } from '../workbench/settings';
import { rangeOf, sourceFile } from './sources';

/** Marks are looked up again once typing pauses for this many milliseconds. */
const PAUSE = 500;
const MOST_IN_A_HOVER = 10;
/** The workspace's state is no place for the marks of a whole dataset. */
const MOST_REMEMBERED = 500;

/** The marks of a document with this digest. */
interface Found {
  digest: string;
  marks: PassageMark[];
}

/** Passages that have questions, marked in the text editor. */
export class Marks implements vscode.Disposable {
  private readonly styles = {
    same: styleIn('editorCodeLens.foreground'),
    changed: styleIn('editorWarning.foreground'),
  };
  private readonly found = new WeakMap<vscode.TextDocument, Found>();
  private pause?: NodeJS.Timeout;

  /** Starts no process: it shows what the workspace remembers, where the text is still the same. */
  constructor(private readonly context: Context) {
    const { window, workspace } = vscode;
    const lookIfSource = (document: vscode.TextDocument): void => {
      if (this.projectWith(document)) this.lookSoon();
    };
    context.own(
      context.projectChanged.event((project) => void this.learnSources(project)),
      workspace.onDidChangeTextDocument(({ document }) => lookIfSource(document)),
      workspace.onDidSaveTextDocument(lookIfSource),
      workspace.onDidChangeConfiguration((change) => {
        if (change.affectsConfiguration('unifiedQg.markPassages')) this.lookSoon();
      }),
      window.onDidChangeVisibleTextEditors((editors) => {
        for (const editor of editors) if (!this.draw(editor)) lookIfSource(editor.document);
      }),
    );
    for (const editor of window.visibleTextEditors) this.draw(editor);
  }

  /** The ids of the questions on the passage at a position. */
  async questionsAt(document: vscode.TextDocument, position: vscode.Position): Promise<string[]> {
    const marks = await this.marksIn(document);
    const here = marks.find((mark) => rangeOf(document, mark)?.contains(position));
    return here?.questions.map(({ id }) => id) ?? [];
  }

  dispose(): void {
    clearTimeout(this.pause);
    for (const style of Object.values(this.styles)) style.dispose();
  }

  /** The project, if it is known to have questions from this document, and marks are wanted. */
  private projectWith({ uri }: vscode.TextDocument): string | undefined {
    const project = uri.scheme === 'file' && vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath;
    if (!project || !setting('markPassages')) return;
    const sources = this.context.extension.workspaceState.get<string[]>(`sources:${project}`);
    const file = relative(project, uri.fsPath).replaceAll(sep, '/');
    return sources?.includes(file) ? project : undefined;
  }

  private async learnSources(project: string): Promise<void> {
    const { server, extension, log } = this.context;
    try {
      const sources = (await server.ask('listSources', { project })).flatMap(
        ({ file }) => file ?? [],
      );
      await extension.workspaceState.update(`sources:${project}`, sources);
      this.lookSoon();
    } catch (error) {
      log.debug(`No marks in ${project}:`, error);
    }
  }

  private lookSoon(): void {
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      for (const editor of vscode.window.visibleTextEditors) {
        this.look(editor).catch((error: unknown) => {
          this.context.log.debug(`No marks in ${editor.document.uri.fsPath}:`, error);
        });
      }
    }, PAUSE);
  }

  private async look(editor: vscode.TextEditor): Promise<void> {
    const { document } = editor;
    // A dataset is read from the disk. Until it is saved, the editor moves the marks with the rows.
    if (document.isDirty && DATASET_NAME.test(document.uri.path)) return;
    if (this.projectWith(document)) {
      const found = { digest: digestOf(document), marks: await this.marksIn(document) };
      this.found.set(document, found);
      const remembered = found.marks.length <= MOST_REMEMBERED ? found : undefined;
      await this.context.extension.workspaceState.update(keyOf(document), remembered);
    }
    this.draw(editor);
  }

  private async marksIn({ uri }: vscode.TextDocument): Promise<PassageMark[]> {
    const project = vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath;
    if (project === undefined) return [];
    return this.context.server.ask('marksIn', {
      project,
      file: sourceFile(this.context, uri.fsPath),
    });
  }

  /** Returns false where no marks are known for the document's text as it is now. */
  private draw(editor: vscode.TextEditor): boolean {
    const { document } = editor;
    let marks: PassageMark[] = [];
    if (this.projectWith(document)) {
      const { workspaceState } = this.context.extension;
      const found = this.found.get(document) ?? workspaceState.get<Found>(keyOf(document));
      if (found?.digest !== digestOf(document)) return false;
      marks = found.marks;
    }
    for (const [state, style] of Object.entries(this.styles)) {
      const drawn = marks.filter((mark) => mark.state === state);
      editor.setDecorations(
        style,
        drawn.flatMap((mark) => decorationOf(document, mark) ?? []),
      );
    }
    return true;
  }
}

function styleIn(colour: string): vscode.TextEditorDecorationType {
  const color = new vscode.ThemeColor(colour);
  return vscode.window.createTextEditorDecorationType({
    after: { color, margin: '0 0 0 1.5ch', fontStyle: 'italic' },
    overviewRulerColor: color,
    overviewRulerLane: vscode.OverviewRulerLane.Left,
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
}

function decorationOf(
  document: vscode.TextDocument,
  mark: PassageMark,
): vscode.DecorationOptions | undefined {
  const range = rangeOf(document, mark);
  if (!range) return undefined;
  const { questions, state } = mark;
  const open = questions.filter(({ status }) => status !== 'accepted').length;
  const label = [
    ...(open < questions.length ? [`${questions.length - open} accepted`] : []),
    ...(open > 0 ? [`${open} to review`] : []),
    ...(state === 'changed' ? ['passage changed'] : []),
  ].join(', ');

  // Each line starts with our sign, so no text of the author's can close the code block.
  const lines = questions
    .slice(0, MOST_IN_A_HOVER)
    .map(({ status, question }) => `${SIGNS[status]} ${question.replace(/\s+/g, ' ')}`);
  if (questions.length > lines.length) lines.push(`… and ${questions.length - lines.length} more`);
  // Only this part is trusted, and the ids reach it escaped.
  const query = encodeURIComponent(JSON.stringify([questions.map(({ id }) => id)])).replace(
    /[()]/g,
    (bracket) => `%${bracket.charCodeAt(0).toString(16)}`,
  );
  const link = new vscode.MarkdownString(
    `**Unified QG** · ${label} · [Review](command:unifiedQg.reviewPassage?${query})`,
  );
  link.isTrusted = { enabledCommands: ['unifiedQg.reviewPassage'] };
  // A label does not wrap with its line, so it goes on the blank one below where there is one.
  const below = range.end.line + 1;
  const hasRoom = below < document.lineCount && document.lineAt(below).text === '';
  return {
    range: hasRoom ? range.with({ end: new vscode.Position(below, 0) }) : range,
    hoverMessage: [
      link,
      new vscode.MarkdownString().appendCodeblock(lines.join('\n'), 'plaintext'),
    ],
    renderOptions: { after: { contentText: label } },
  };
}

function keyOf({ uri }: vscode.TextDocument): string {
  return `marks:${uri.fsPath}`;
}

function digestOf(document: vscode.TextDocument): string {
  return createHash('sha256').update(document.getText()).digest('base64');
}
