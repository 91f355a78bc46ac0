// What a program does beyond its own process, as strace sees it.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathWithin } from '../server/system/paths';

const CHANGES = /^(creat|mkdir|rmdir|rename|unlink|link|symlink|truncate|chmod|fchmodat|mknod)/;
/** No file here lasts. One in /dev/shm does, and the temporary folder may be there. */
const DEVICE = /^\/(dev(?!\/shm\/)|proc)\//;

export interface Trace {
  /** Every path that it changed, or opened for writing. */
  written: string[];
  /** Every attempt to open a network socket, or to listen or connect on any socket. */
  network: string[];
}

/** Runs a command that must succeed, with all its children. `scratch` is an empty folder. */
export function traced(
  command: string[],
  options: { cwd: string; env: NodeJS.ProcessEnv },
  scratch: string,
): Trace {
  const flags = ['-ff', '-y', '--seccomp-bpf', '-s', '4096', '-e', 'trace=%file,%network'];
  const run = spawnSync('strace', [...flags, '-o', join(scratch, 'trace'), ...command], options);
  if (run.status !== 0) throw run.error ?? new Error(run.stderr.toString());
  const calls = readdirSync(scratch).flatMap((file) =>
    readFileSync(join(scratch, file), 'utf8').split('\n'),
  );
  const writes = calls.filter((call) => CHANGES.test(call) || /O_(WRONLY|RDWR|CREAT)/.test(call));
  const written = writes
    .filter((call) => !/ = -1 EEXIST/.test(call))
    .flatMap((call) => [...call.matchAll(/(?:<([^>]*)>, )?"([^"]*)"/g)])
    .map(([, folder = options.cwd, path]) => resolve(folder, path!));
  return {
    written: [...new Set(written)],
    network: calls.filter((call) => /^(socket\(AF_(INET|PACKET)|connect|bind|listen)/.test(call)),
  };
}

export function writtenOutside({ written }: Trace, folders: string[]): string[] {
  return written.filter(
    (path) => !DEVICE.test(path) && folders.every((each) => pathWithin(each, path) === undefined),
  );
}
