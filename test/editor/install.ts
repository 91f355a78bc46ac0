// Packs the extension and installs it, once for all the editor tests.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { CodeServer } from '../../harness/editor/code-server';
import { findPrograms } from '../../harness/editor/programs';
import { packVsix } from '../../scripts/vsix';

declare module 'vitest' {
  interface ProvidedContext {
    /** Lasts for the whole run. Its `extensions` folder has the extension installed. */
    sharedFolder: string;
  }
}

export default async function setup(project: TestProject) {
  const folder = mkdtempSync(join(tmpdir(), 'uqg-editor-'));
  project.provide('sharedFolder', folder);
  const programs = findPrograms();
  // Packing and installing take longer than most tests, so while writing one, go without.
  if (programs && !process.env.UQG_UNPACKED) {
    mkdirSync(join(folder, 'compiled'));
    const env = { NODE_COMPILE_CACHE: join(folder, 'compiled') };
    await new CodeServer(programs, folder, env).install(await packVsix(folder));
  }
  return () => rmSync(folder, { recursive: true, force: true });
}
