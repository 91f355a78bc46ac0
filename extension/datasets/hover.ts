import * as vscode from 'vscode';
import type { InspectedRow, Piece } from '../../server/protocol';
import type { Context } from '../context/context';
import { counted } from '../workbench/notify';
import { projectNear } from '../workbench/places';
import { modelOptions } from '../workbench/settings';
import { datasetAt } from './choices';

export const DATASET_FILES = { scheme: 'file', pattern: '**/*.{jsonl,json,csv,tsv,gift,gift.txt}' };

/** A file that says none of these near its start is not worth starting the server for. */
const DATASET_SIGN = /(^|["\t,;])(question|passage|context|article|qas)s?(["\t,;]|$)|^::/im;
const MOST_ROWS = 3;

/** Shows the encoding of the dataset row under the pointer. */
export class RowHover implements vscode.HoverProvider {
  constructor(private readonly context: Context) {}

  async provideHover(
    document: vscode.TextDocument,
    { line }: vscode.Position,
    token: vscode.CancellationToken,
  ): Promise<vscode.Hover | undefined> {
    const { server, log } = this.context;
    const dataset = datasetAt(this.context, document.uri.fsPath);
    const start = document.getText(new vscode.Range(0, 0, 40, 0)).slice(0, 20_000);
    // The server reads the disk, whose lines an unsaved edit may have moved.
    if (document.isDirty || !(dataset.read?.map ?? dataset.read?.key ?? DATASET_SIGN.test(start)))
      return undefined;
    try {
      const options = modelOptions(projectNear(document.uri));
      // Only a command asks to download.
      if (await server.ask('downloadNeeded', { options, weights: false })) return undefined;
      const request = { options, dataset, line: line + 1, count: MOST_ROWS };
      const rows = await server.ask('rowsAtLine', request, { token });
      return rows.length > 0 ? new vscode.Hover(rows.map(describe)) : undefined;
    } catch (error) {
      // Pointing at a file is not asking to be told that it is no dataset.
      log.debug(`No hover for ${dataset.path}:`, error);
      return undefined;
    }
  }
}

function describe({
  format,
  failure,
  input,
  target,
  tokens,
  cut,
  unknown,
}: InspectedRow): vscode.MarkdownString {
  const spelled = (pieces: Piece[]): string => pieces.map(({ text }) => text).join('');
  const facts = [
    format,
    counted(tokens.input, 'token'),
    ...(cut.before || cut.after ? ['passage cut'] : []),
  ];
  const lines = [
    `input:  ${input.map(({ pieces }) => spelled(pieces)).join(' ')}`,
    `target: ${spelled(target)}`,
    ...(unknown.length > 0 ? [`unseen: ${unknown.join(' ')}`] : []),
  ];
  // Each line starts with our label, so no text of the author's can close the code block.
  const body = (failure ? [`error: ${failure}`] : lines).map((text) =>
    text.replace(/\s*[\n\r\u2028\u2029]\s*/g, ' '),
  );
  return new vscode.MarkdownString(`**Unified QG** · ${facts.join(' · ')}\n`).appendCodeblock(
    body.join('\n'),
    'plaintext',
  );
}
