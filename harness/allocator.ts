import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Half the aligned block at which Electron ends a process. */
export const LIMIT_MIB = 512;

export function canWatchAllocations(): boolean {
  return process.platform === 'linux' && spawnSync('cc', ['--version']).status === 0;
}

/** Builds allocator.c in `folder`. The result runs Node, and gives its largest allocation in MiB. */
export function allocationWatcher(folder: string): (...parameters: string[]) => number {
  const [library, log] = [join(folder, 'allocator.so'), join(folder, 'allocator.log')];
  execFileSync('cc', ['-O2', '-shared', '-fPIC', '-o', library, join(__dirname, 'allocator.c')]);
  return (...parameters) => {
    writeFileSync(log, '');
    execFileSync(process.execPath, parameters, {
      env: { ...process.env, LD_PRELOAD: library, ALLOCATOR_LOG: log },
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    const sizes = readFileSync(log, 'utf8').match(/\d+/g);
    if (!sizes) throw new Error(`${library} was not loaded.`);
    return Math.max(...sizes.map(Number)) / 2 ** 20;
  };
}
