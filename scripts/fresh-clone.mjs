// What `npm start` and `npm test` share. They run before anything is installed, so they use Node alone.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import process from 'node:process';

const STAMP = 'node_modules/.installed-lock';

/** Installs the dependencies, unless node_modules already holds what the lock file lists. */
export function install() {
  const wanted = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');
  if (existsSync(STAMP) && readFileSync(STAMP, 'utf8') === wanted) return;
  npm('ci', '--include=dev', '--no-audit', '--no-fund');
  writeFileSync(STAMP, wanted);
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
