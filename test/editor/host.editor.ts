// Runs host-suite.ts in desktop VS Code where that can be downloaded, and in code-server elsewhere.
// UQG_VSCODE names a version of the desktop editor, such as `stable`, and insists on it.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { downloadAndUnzipVSCode, runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { CodeServer } from '../../harness/editor/code-server';
import { findPrograms, type Programs, PROGRAMS_NEEDED } from '../../harness/editor/programs';
import { writeTinyModel } from '../../harness/tiny-model';
import { ROOT } from '../../scripts/bundles';
import { messageOf } from '../../server/system/errors';
import { BEHIND_PROXY, filesIn, MODEL, startHub, startProxy } from '../models/hub-stand-in';
import { needsOutsideCi } from '../support/needs';
import { scratch } from '../support/scratch';
import { lendSmallModel } from '../support/small-model';
import type { Report } from './host-main';
import { compileCache } from './installed';

/** Inside the extension's folder, so that the suite is handed the same `vscode` object. */
const SUITE = join(ROOT, '.cache/host-suite');

const editor = (await desktopEditor()) ?? findPrograms();

test('the extension-host suite passes', needsOutsideCi(PROGRAMS_NEEDED, editor), async () => {
  await build({
    entryPoints: ['host-main.ts', 'host-suite.ts'].map((file) => join(ROOT, 'test/editor', file)),
    outdir: SUITE,
    bundle: true,
    platform: 'node',
    external: ['vscode', 'mocha'],
  });
  const authorization = 'Basic made-up';
  const proxy = await startProxy({ authorization });
  const workspaceProxy = await startProxy({ authorization });
  const project = scratch();
  mkdirSync(join(project, '.vscode'));
  writeFileSync(
    join(project, '.vscode/settings.json'),
    JSON.stringify({
      'unifiedQg.model': MODEL,
      'unifiedQg.device': 'cpu',
      'unifiedQg.threads': 1,
      'http.proxy': workspaceProxy.url,
    }),
  );
  const hub = await startHub(filesIn(await writeTinyModel(scratch())));
  const env = {
    HF_ENDPOINT: hub.url.replace('127.0.0.1', BEHIND_PROXY),
    // The tiny model borrows the small one's starter, and the hub on loopback has only the tiny one.
    HF_HUB_CACHE: await lendSmallModel(scratch()),
    HF_HUB_OFFLINE: '0',
    UQG_HOST_PROXY: JSON.stringify({ url: proxy.url, authorization }),
    UQG_HOST_REPORT: join(scratch(), 'report.json'),
  };

  if (typeof editor === 'string') await inDesktop(editor, project, env);
  else await inBrowser(editor!, project, env);

  const { passed, failed } = JSON.parse(readFileSync(env.UQG_HOST_REPORT, 'utf8')) as Report;
  console.log(passed.map((title) => `✓ ${title}`).join('\n'));
  expect(failed).toEqual([]);
  expect(passed).not.toEqual([]);
  expect(workspaceProxy.tunnels).toEqual([]);
});

async function desktopEditor(): Promise<string | undefined> {
  // Whoever names a version wants that editor tested, so nothing stands in for it.
  if (process.env.UQG_VSCODE) return downloadDesktop(process.env.UQG_VSCODE);
  const headless =
    process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY;
  if (process.env.UQG_CODE_SERVER || headless) return undefined;
  return downloadDesktop('stable').catch((error: unknown) => {
    console.warn(`VS Code could not be downloaded (${messageOf(error)}). Trying code-server.`);
    return undefined;
  });
}

async function downloadDesktop(version: string): Promise<string> {
  const program = await downloadAndUnzipVSCode(version);
  // Since 1.110 the program on macOS is Code. The runner knows that only in versions for Node 22.
  return existsSync(program) ? program : join(dirname(program), 'Code');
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
  const editor = new CodeServer(programs, scratch(), { ...compileCache(), ...env });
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
