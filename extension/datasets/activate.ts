import * as vscode from 'vscode';
import type { Context } from '../context';
import { chooseColumns } from './choices';
import { DATASET_FILES, RowHover } from './hover';
import { encode } from './inspector-page';

export function activateDatasets(context: Context): void {
  context.commands({ encode, chooseColumns });
  context.own(vscode.languages.registerHoverProvider(DATASET_FILES, new RowHover(context)));
}
