import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import process from 'node:process';
import { install, npm } from './fresh-clone.mjs';

function run(program, ...args) {
  const { status, error } = spawnSync(program, args, { stdio: 'inherit' });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

install();
npm('run', '--silent', 'build');
if (!process.env.UQG_PYTHON) {
  const folder = resolve('.cache', 'bench-python');
  const python = join(folder, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');
  if (!existsSync(python)) run('python3', '-m', 'venv', folder);
  run(python, '-m', 'pip', 'install', '--quiet', '-r', 'bench/requirements.txt');
  process.env.UQG_PYTHON = python;
}
run(process.execPath, '--import', 'tsx', 'bench/speed/main.ts', ...process.argv.slice(2));
