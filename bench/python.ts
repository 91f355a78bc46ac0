import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const INTERPRETER = process.env.UQG_PYTHON ?? 'python3';

/** Runs a script under bench/ and returns its stdout. `UQG_PYTHON` has bench/requirements.txt. */
export function python(script: string, ...parameters: string[]): string {
  return execFileSync(INTERPRETER, [join(__dirname, script), ...parameters], {
    encoding: 'utf8',
    maxBuffer: Infinity,
    stdio: ['ignore', 'pipe', 'inherit'],
    env: { ...process.env, HF_HUB_DISABLE_PROGRESS_BARS: '1' },
  });
}

export function pythonAccepts(code: string): boolean {
  return spawnSync(INTERPRETER, ['-c', code]).status === 0;
}

const folders: string[] = [];
process.on('exit', () => folders.forEach((path) => rmSync(path, { recursive: true, force: true })));

/** A folder that is removed when the process ends. */
export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'uqg-bench-'));
  folders.push(folder);
  return folder;
}

export function jsonFile(value: unknown): string {
  const path = join(temporaryFolder(), 'input.json');
  writeFileSync(path, JSON.stringify(value));
  return path;
}
