// The words of a remedy that differ between the editor and a terminal.
import { advice } from '../../system/advice';

/** Follows advice to change a variable, which no terminal can change for a running editor. */
export function afterVariable(): string {
  return advice({
    editor: ' The editor reads environment variables when it starts: quit it first.',
    terminal: '',
  });
}

export function giveFolder(): string {
  return advice({
    editor: 'name a folder that holds the model in the setting unifiedQg.model',
    terminal: 'give a folder that holds the model',
  });
}
