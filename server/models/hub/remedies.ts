// The words of a remedy that differ between the editor and a terminal.
import { editorSection } from './editor';

export function either(inEditor: string, inTerminal: string): string {
  return editorSection() ? inEditor : inTerminal;
}

/** Follows advice to change a variable, which no terminal can change for a running editor. */
export function afterVariable(): string {
  return either(' The editor reads environment variables when it starts: quit it first.', '');
}

export function giveFolder(): string {
  return either(
    'name a folder that holds the model in the setting unifiedQg.model',
    'give a folder that holds the model',
  );
}
