import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, inject } from 'vitest';
import { CodeServer } from '../../harness/editor/code-server';
import { findPrograms, PROGRAMS_NEEDED } from '../../harness/editor/programs';
import { Workbench } from '../../harness/editor/workbench';
import { ROOT } from '../../scripts/bundles';
import { needsOutsideCi } from '../support/needs';
import { scratch } from '../support/scratch';

interface Project {
  /** The text of each file, by its path in the project. */
  files?: Record<string, string>;
  settings?: Record<string, unknown>;
  /** Runs before the editor starts. It may return variables for the editor's environment. */
  prepare?: (project: string, extensions: string) => Promise<NodeJS.ProcessEnv | void>;
}

/** Its fields are there once the tests run. */
export interface Installed {
  workbench: Workbench;
  project: string;
  /** The editor's profile, with its settings and logs. */
  home: string;
  /** Where this editor's own copy of the extension is. */
  extension: string;
  /** The processes that run a script of that copy, or the one whose name begins with `script`. */
  processes: (script?: string) => number[];
}

/** Editors run side by side, and `auto` would spend seconds timing a software GPU in each. */
const ONE_CORE = { 'unifiedQg.device': 'cpu', 'unifiedQg.threads': 1 };

/** Tests that share a workbench, open on a new project, with the packaged extension installed. */
export function describeInstalled(
  title: string,
  { files = {}, settings = {}, prepare }: Project,
  tests: (installed: Installed) => void,
): void {
  const programs = findPrograms();
  describe(title, needsOutsideCi(PROGRAMS_NEEDED, programs), () => {
    const installed = { processes: (script) => running(installed.extension, script) } as Installed;
    let editor: CodeServer | undefined;

    beforeAll(async () => {
      const project = (installed.project = scratch());
      const all = {
        ...files,
        '.vscode/settings.json': JSON.stringify({ ...ONE_CORE, ...settings }),
      };
      for (const [name, text] of Object.entries(all)) {
        mkdirSync(dirname(join(project, name)), { recursive: true });
        writeFileSync(join(project, name), text);
      }
      const home = (installed.home = scratch());
      installed.extension = copyExtension(join(home, 'extensions'));
      editor = new CodeServer(programs!, home, {
        ...compileCache(),
        ...(await prepare?.(project, join(home, 'extensions'))),
      });
      const { page, host } = await editor.start();
      installed.workbench = new Workbench(page);
      await installed.workbench.openFolder(host, project);
    });
    afterAll(() => editor?.stop());
    beforeEach(({ onTestFailed, task }) =>
      onTestFailed(() => installed.workbench.saveScreenshot(`failed ${task.name}`)),
    );
    tests(installed);
  });
}

/** Lets each editor's Node start from the code that an earlier one compiled. */
export function compileCache() {
  return { NODE_COMPILE_CACHE: join(inject('sharedFolder'), 'compiled') };
}

/** A copy for each editor tells its processes from those of the others. */
function copyExtension(extensions: string) {
  const copy = join(extensions, 'unified-qg');
  mkdirSync(extensions);
  if (process.env.UQG_UNPACKED) {
    symlinkSync(ROOT, copy, 'junction');
  } else {
    const from = join(inject('sharedFolder'), 'extensions');
    const name = readdirSync(from).find((each) => each.startsWith('unified-qg'))!;
    cpSync(join(from, name), copy, { recursive: true });
  }
  return copy;
}

function running(extension: string, script = '') {
  return execFileSync('ps', ['-A', '-ww', '-o', 'pid=,args='], { encoding: 'utf8' })
    .split('\n')
    .filter((line) => line.includes(join(extension, 'dist', script)))
    .map((line) => parseInt(line));
}
