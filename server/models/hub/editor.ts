/** The editor's `http` section as the author typed it, so a value may be of any type. */
export type HttpSection = Record<string, unknown>;

let section: HttpSection | undefined;

/** Downloads that begin after this follow the editor's settings. */
export function followEditor(http: HttpSection | undefined): void {
  section = http;
}

/** Undefined in a terminal. */
export function editorSection(): HttpSection | undefined {
  return section;
}
