import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, inject } from 'vitest';
import { CodeServer } from '../../harness/editor/code-server';
import { findPrograms } from '../../harness/editor/programs';
import { Workbench } from '../../harness/editor/workbench';
import { ROOT } from '../../scripts/bundles';
import { packVsix } from '../../scripts/vsix';
import { scratch } from '../support/scratch';

interface Project {
  /** The text of each file, by its path in the project. */
  files?: Record<string, string>;
  settings?: Record<string, unknown>;
  /** Runs before the editor starts. It may return variables for the editor's environment. */
  prepare?: (project: string) => Promise<NodeJS.ProcessEnv | void>;
}

/** Its fields are there once the tests run. */
export interface Installed {
  workbench: Workbench;
  project: string;
}

/** Tests that share a workbench, open on a new project, with the packaged extension installed. */
export function describeInstalled(
  title: string,
  { files = {}, settings = {}, prepare }: Project,
  tests: (installed: Installed) => void,
): void {
  const programs = findPrograms(`The tests of ${title}`);
  describe.runIf(programs)(title, () => {
    const installed = {} as Installed;
    let editor: CodeServer | undefined;

    beforeAll(async () => {
      const project = (installed.project = scratch());
      const all = { ...files, '.vscode/settings.json': JSON.stringify(settings) };
      for (const [name, text] of Object.entries(all)) {
        mkdirSync(dirname(join(project, name)), { recursive: true });
        writeFileSync(join(project, name), text);
      }
      const env = (await prepare?.(project)) ?? {};

      const shared = inject('sharedFolder');
      editor = new CodeServer(programs!, scratch(), env, join(shared, 'extensions'));
      if (!existsSync(join(shared, 'installed'))) {
        // Packing and installing take longer than most tests, so while writing one, go without.
        if (process.env.UQG_UNPACKED) {
          mkdirSync(join(shared, 'extensions'));
          symlinkSync(ROOT, join(shared, 'extensions/unified-qg'), 'junction');
        } else {
          await editor.install(await packVsix(shared));
        }
        writeFileSync(join(shared, 'installed'), '');
      }
      const { page, host } = await editor.start();
      installed.workbench = new Workbench(page);
      await installed.workbench.openFolder(host, project);
    });
    afterAll(() => editor?.stop());
    beforeEach(({ onTestFailed, task }) =>
      onTestFailed(() => installed.workbench.screenshot(`failed ${task.name}`)),
    );
    tests(installed);
  });
}
