import * as vscode from 'vscode';
import type { Context } from '../context/context';
import { chooseColumns } from './choices';
import { DATASET_FILES, RowHover } from './hover';
import { encode, restoreInspectors } from './inspector-page';

export function activateDatasets(context: Context): void {
  context.commands({ encode, chooseColumns });
  restoreInspectors(context);
  context.own(vscode.languages.registerHoverProvider(DATASET_FILES, new RowHover(context)));
}
