import * as vscode from 'vscode';
import { faultOfAddress, isLoopback } from '../../../server/protocol';
import { plain } from '../../workbench/notify';
import { type Chosen, chosenWriter, EDITOR } from './chosen';

/** Shows for as long as passages would go to anything but the local model. */
export function showWriter(): vscode.Disposable {
  const item = vscode.window.createStatusBarItem(
    'unifiedQg.writer',
    vscode.StatusBarAlignment.Left,
  );
  item.name = 'Unified QG Writer';
  item.command = 'unifiedQg.chooseWriter';
  const update = (): void => {
    const chosen = chosenWriter();
    if (!chosen) {
      item.hide();
      return;
    }
    const { icon, where } = placeOf(chosen);
    const label = plain(`Unified QG: questions are written by ${chosen.model}, ${where}`);
    item.text = `$(${icon}) Writer: ${plain(chosen.model)}`;
    item.tooltip = label;
    item.accessibilityInformation = { label };
    item.show();
  };
  update();
  return vscode.Disposable.from(
    item,
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration('unifiedQg') && update(),
    ),
  );
}

function placeOf({ place }: Chosen): { icon: string; where: string } {
  if (place === EDITOR) return { icon: 'sparkle', where: 'through the editor' };
  if (faultOfAddress(place)) return { icon: 'warning', where: 'whose address is not valid' };
  return { icon: isLoopback(place) ? 'vm' : 'cloud-upload', where: `at ${new URL(place).host}` };
}
