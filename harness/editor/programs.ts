import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

export interface Programs {
  /** The command that starts code-server. */
  codeServer: [string, ...string[]];
  chromium: string;
}

const REMEDY = {
  codeServer:
    'code-server was not found. Install it (micromamba create -p DIR -c conda-forge code-server) ' +
    'and set UQG_CODE_SERVER to DIR, or put it on the PATH.',
  chromium: 'Chromium was not found. Install it (apt-get install chromium), or set UQG_CHROMIUM.',
};

/** The programs that run a workbench in a browser. In CI their absence is a failure. */
export function findPrograms(tests: string): Programs | undefined {
  const codeServer = findCodeServer();
  const chromium =
    process.env.UQG_CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome');
  if (codeServer && chromium) return { codeServer, chromium };
  const message = `${tests} cannot run. ${codeServer ? REMEDY.chromium : REMEDY.codeServer}`;
  if (process.env.CI) throw new Error(message);
  console.warn(`SKIPPED: ${message}`);
  return undefined;
}

function findCodeServer(): Programs['codeServer'] | undefined {
  const named = process.env.UQG_CODE_SERVER;
  const program = named ? join(named, 'bin', 'code-server') : onPath('code-server');
  if (!program || !existsSync(program)) return undefined;
  // conda's wrapper script works only in an activated environment, so go round it.
  const node = join(dirname(program), 'node');
  const entry = join(dirname(program), '../share/code-server/out/node/entry.js');
  return existsSync(node) && existsSync(entry) ? [node, entry] : [realpathSync(program)];
}

function onPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}
