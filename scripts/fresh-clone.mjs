// What `npm start` and `npm test` share. They run before anything is installed: Node alone.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import process from 'node:process';

/** npm's own record of what it installed. */
const INSTALLED = 'node_modules/.package-lock.json';

/** Installs the dependencies, unless node_modules already holds what the lock file lists. */
export function install() {
  const packagesIn = (file) => JSON.parse(readFileSync(file, 'utf8')).packages;
  const installed = existsSync(INSTALLED) ? packagesIn(INSTALLED) : {};
  const stale = Object.entries(packagesIn('package-lock.json')).some(
    ([path, { version, optional }]) => path && !optional && installed[path]?.version !== version,
  );
  if (stale) npm('ci', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error');
}

/** Runs npm with these arguments, and ends this process if it fails. */
export function npm(...args) {
  // Through a shell, because npm is a .cmd file on Windows.
  const { status } = spawnSync(`npm ${args.join(' ')}`, {
    shell: true,
    stdio: 'inherit',
    env: { ...process.env, ORT_DISABLE_TELEMETRY: '1' },
  });
  if (status !== 0) process.exit(status ?? 1);
}
