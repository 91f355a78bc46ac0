import { existsSync } from 'node:fs';
import { copyFile, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { enqueue } from './queue';
import type { Watch } from './watch';

const FOLDER = 'unified-qg-sample';
const PROSE = 'canal.md';
const DATASETS = ['facts.jsonl', 'yes-no.jsonl'];

/** Copies the examples into the project, keeping any that are there, and queues their datasets. */
export async function openSample(watch: Watch): Promise<void> {
  const folder = join(watch.project, FOLDER);
  await mkdir(folder, { recursive: true });
  for (const name of [PROSE, ...DATASETS].filter((each) => !existsSync(join(folder, each)))) {
    await copyFile(
      watch.context.extension.asAbsolutePath(join('examples', name)),
      join(folder, name),
    );
  }
  await watch.refresh();
  await enqueue(
    watch,
    DATASETS.map((name) => join(folder, name)),
  );
  // Beside the walkthrough, if that is where the author came from.
  const fromText =
    vscode.window.activeTextEditor || !vscode.window.tabGroups.activeTabGroup.activeTab;
  const viewColumn = fromText ? vscode.ViewColumn.Active : vscode.ViewColumn.Beside;
  await vscode.window.showTextDocument(vscode.Uri.file(join(folder, PROSE)), { viewColumn });
}
