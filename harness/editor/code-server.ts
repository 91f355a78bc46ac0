import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type Browser, chromium, type Page } from 'playwright-core';
import { hubCacheFolder } from '../../server/models/hub/settings';
import type { Programs } from './programs';

/** An editor that shows nothing unasked, and calls nobody. */
const QUIET = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.enableExperiments': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'json.schemaDownload.enable': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  'git.enabled': false,
  'files.autoSave': 'off',
  'remote.autoForwardPorts': false,
  // Whatever moves is drawn in software, on the cores that the tests need.
  'workbench.reduceMotion': 'on',
  'editor.cursorBlinking': 'solid',
  'editor.minimap.enabled': false,
};

/** Those that act on the files that the extension reads. Loading the other 80 takes seconds. */
const BUILT_INS = /^(json|markdown-(basics|language)|log$|theme-defaults|node_modules)/;

/** No setting stills the editor's progress bars. */
const NO_ANIMATIONS = `{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('*, ::before, ::after { animation: none !important }');
  if (window === top) document.adoptedStyleSheets.push(sheet);
}`;

const SERVER_FLAGS = `--bind-addr 127.0.0.1:0 --auth none --disable-telemetry --disable-update-check
  --disable-proxy --disable-workspace-trust --disable-getting-started-override`.split(/\s+/);

const BROWSER_FLAGS = [
  '--disable-gpu',
  // A workbench lives for a minute, too short to repay optimising its code.
  '--js-flags=--no-turbofan --no-maglev',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** VS Code's workbench and extension host, served on loopback to a headless browser. */
export class CodeServer {
  private server?: ChildProcess;
  private browser?: Browser;
  private readonly flags: string[];
  private readonly env: NodeJS.ProcessEnv;

  /** `home` is an empty folder for the editor's profile and extensions. */
  constructor(
    private readonly programs: Programs,
    home: string,
    env: NodeJS.ProcessEnv = {},
  ) {
    mkdirSync(join(home, 'data/User'), { recursive: true });
    writeFileSync(join(home, 'data/User/settings.json'), JSON.stringify(QUIET));
    this.flags = [
      '--user-data-dir',
      join(home, 'data'),
      '--extensions-dir',
      join(home, 'extensions'),
    ];
    if (programs.builtIns) {
      const folder = join(home, 'built-in');
      mkdirSync(folder);
      for (const name of readdirSync(programs.builtIns).filter((each) => BUILT_INS.test(each))) {
        symlinkSync(join(programs.builtIns, name), join(folder, name));
      }
      this.flags.push('--builtin-extensions-dir', folder);
    }
    const xdg = ['CONFIG', 'DATA', 'CACHE'].map(
      (kind) => [`XDG_${kind}_HOME`, join(home, kind)] as const,
    );
    this.env = {
      ...process.env,
      ...Object.fromEntries(xdg),
      // Moving XDG_CACHE_HOME would move the models too.
      HF_HUB_CACHE: hubCacheFolder(),
      EXTENSIONS_GALLERY: '{}',
      // Inside an editor's terminal, this would hand the folder to that editor.
      VSCODE_IPC_HOOK_CLI: undefined,
      ...env,
    };
  }

  async install(vsix: string): Promise<void> {
    const [program, ...entry] = this.programs.codeServer;
    await promisify(execFile)(program, [...entry, ...this.flags, '--install-extension', vsix], {
      env: this.env,
    });
  }

  /** Starts the editor, and returns a blank page with the address to send it to. */
  async start(): Promise<{ page: Page; host: string }> {
    const [program, ...entry] = this.programs.codeServer;
    const server = spawn(program, [...entry, ...this.flags, ...SERVER_FLAGS], {
      env: this.env,
      detached: true,
    });
    this.server = server;
    // It has a process group of its own, which a signal to the tests' group does not reach.
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => this.kill());
    const host = await new Promise<string>((resolve, reject) => {
      let output = '';
      const hear = (text: Buffer): void => {
        const address = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(
          (output += String(text)),
        )?.[1];
        if (address) resolve(address);
      };
      server.stdout.on('data', hear);
      server.stderr.on('data', hear);
      server
        .on('error', reject)
        .on('exit', () => reject(new Error(`code-server ended:\n${output}`)));
    });
    this.browser = await chromium.launch({
      executablePath: this.programs.chromium,
      args: BROWSER_FLAGS,
    });
    const page = await this.browser.newPage({
      viewport: { width: 1400, height: 900 },
      // Compressing the workbench for each editor takes seconds.
      extraHTTPHeaders: { 'accept-encoding': 'identity' },
    });
    await page.addInitScript(NO_ANIMATIONS);
    page.setDefaultTimeout(60_000);
    return { page, host };
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (this.kill()) await once(this.server!, 'exit');
  }

  /** Returns whether the editor was running. */
  private kill(): boolean {
    const { server } = this;
    if (!server?.pid || server.exitCode !== null || server.signalCode) return false;
    return process.kill(-server.pid, 'SIGKILL');
  }
}
