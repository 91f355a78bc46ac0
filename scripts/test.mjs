import { spawnSync } from 'node:child_process';
import process from 'node:process';
import { install } from './fresh-clone.mjs';

install();
const parameters = ['node_modules/tsx/dist/cli.mjs', 'scripts/test.ts', ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, parameters, { stdio: 'inherit' }).status ?? 1;
