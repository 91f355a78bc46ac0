// Runs host-suite.ts in desktop VS Code where that can be downloaded, and in code-server elsewhere.
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { downloadAndUnzipVSCode, runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/bundles';
import { messageOf } from '../../server/errors';
import { locateModel } from '../../server/models/hub/locate';
import { SMALL_MODEL } from '../../server/options';
import { silent } from '../../server/reporter';
import { MODEL, startHub } from '../models/hub-stand-in';
import { scratch } from '../support/scratch';
import { writeTinyModel } from '../support/tiny-model';
import { CodeServer } from './code-server';
import type { Report } from './host-main';
import { findPrograms, type Programs } from './programs';

/** Inside the extension's folder, so that the suite is handed the same `vscode` object. */
const SUITE = join(ROOT, '.cache/host-suite');

test('the extension-host suite passes', async ({ skip }) => {
  const editor = (await desktopEditor()) ?? findPrograms('The extension-host suite');
  if (!editor) return skip();

  await build({
    entryPoints: ['host-main.ts', 'host-suite.ts'].map((file) => join(ROOT, 'test/editor', file)),
    outdir: SUITE,
    bundle: true,
    platform: 'node',
    external: ['vscode', 'mocha'],
  });
  const project = scratch();
  mkdirSync(join(project, '.vscode'));
  writeFileSync(
    join(project, '.vscode/settings.json'),
    JSON.stringify({ 'unifiedQg.model': MODEL }),
  );
  const model = await writeTinyModel(scratch());
  const hub = await startHub(
    Object.fromEntries(readdirSync(model).map((name) => [name, readFileSync(join(model, name))])),
  );
  const env = {
    HF_ENDPOINT: hub.url,
    HF_HUB_CACHE: scratch(),
    HF_HUB_OFFLINE: '0',
    UQG_HOST_REPORT: join(scratch(), 'report.json'),
  };

  // The tiny model borrows the small one's starter, and the hub on loopback has only the tiny one.
  const { folder } = await locateModel(SMALL_MODEL, { weights: true, reporter: silent });
  const small = join(folder, '../..');
  symlinkSync(small, join(env.HF_HUB_CACHE, basename(small)), 'junction');

  if (typeof editor === 'string') await inDesktop(editor, project, env);
  else await inBrowser(editor, project, env);

  const { passed, failed } = JSON.parse(readFileSync(env.UQG_HOST_REPORT, 'utf8')) as Report;
  console.log(passed.map((title) => `✓ ${title}`).join('\n'));
  expect(failed).toEqual([]);
  expect(passed).not.toEqual([]);
});

async function desktopEditor(): Promise<string | undefined> {
  const headless =
    process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY;
  if (process.env.UQG_CODE_SERVER || headless) return undefined;
  return downloadAndUnzipVSCode().catch((error: unknown) => {
    console.warn(`VS Code could not be downloaded (${messageOf(error)}). Trying code-server.`);
    return undefined;
  });
}

async function inDesktop(program: string, project: string, env: Record<string, string>) {
  await runTests({
    vscodeExecutablePath: program,
    extensionDevelopmentPath: ROOT,
    extensionTestsPath: join(SUITE, 'host-main.js'),
    extensionTestsEnv: env,
    launchArgs: [
      project,
      '--disable-extensions',
      '--disable-telemetry',
      `--user-data-dir=${scratch()}`,
    ],
  });
}

async function inBrowser(programs: Programs, project: string, env: Record<string, string>) {
  const editor = new CodeServer(programs, scratch(), env);
  onTestFinished(() => editor.stop());
  const { page, host } = await editor.start();
  let exit!: () => void;
  const exited = new Promise<void>((resolve) => (exit = resolve));
  await page.exposeFunction('codeAutomationExit', exit);
  await page.exposeFunction('codeAutomationLog', () => undefined);
  const payload = JSON.stringify([
    ['extensionDevelopmentPath', `vscode-remote://${host}${ROOT}`],
    ['extensionTestsPath', `vscode-remote://${host}${SUITE}/host-main.js`],
  ]);
  await page.goto(`http://${host}/?${new URLSearchParams({ folder: project, payload })}`);
  await exited;
}
