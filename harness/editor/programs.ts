import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

export interface Programs {
  /** The command that starts code-server. */
  codeServer: [string, ...string[]];
  /** The folder of its built-in extensions, where that is known. */
  builtIns?: string;
  chromium: string;
}

export const PROGRAMS_NEEDED =
  'an editor (put code-server and Chromium on the PATH, or set UQG_CODE_SERVER and UQG_CHROMIUM)';

/** The headless shell comes first, because it has no interface of its own to start. */
const BROWSERS = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];

/** The programs that run a workbench in a browser, if this machine has them both. */
export function findPrograms(): Programs | undefined {
  const [codeServer, chromium] = [findCodeServer(), findChromium()];
  return codeServer && chromium ? { ...codeServer, chromium } : undefined;
}

export function findChromium(): string | undefined {
  return process.env.UQG_CHROMIUM ?? onPath(...BROWSERS);
}

function findCodeServer(): Omit<Programs, 'chromium'> | undefined {
  const named = process.env.UQG_CODE_SERVER;
  const program = named ? join(named, 'bin', 'code-server') : onPath('code-server');
  if (!program || !existsSync(program)) return undefined;
  // conda's wrapper script works only in an activated environment, so go round it.
  const node = join(dirname(program), 'node');
  const home = join(dirname(program), '../share/code-server');
  const entry = join(home, 'out/node/entry.js');
  return existsSync(node) && existsSync(entry)
    ? { codeServer: [node, entry], builtIns: join(home, 'lib/vscode/extensions') }
    : { codeServer: [realpathSync(program)] };
}

export function onPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}
