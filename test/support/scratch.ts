import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

const folders: string[] = [];
afterAll(() =>
  folders.forEach((folder) => rmSync(folder, { recursive: true, force: true, maxRetries: 5 })),
);

/** A new empty folder, removed when the test file ends. */
export function scratch() {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'uqg-test-')));
  folders.push(folder);
  return folder;
}
