// What tells one machine, and one process, from another. A host's name will not do: macOS, and some
// Linux desktops, take a new one from each network.
import { execFileSync } from 'node:child_process';
import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';

/** The same across restarts. Machines that were made from one disk image may share it. */
export function machineId(): string | undefined {
  switch (process.platform) {
    case 'darwin':
      return /"IOPlatformUUID" = "(.+)"/.exec(
        outputOf('/usr/sbin/ioreg', '-rd1', '-c', 'IOPlatformExpertDevice') ?? '',
      )?.[1];
    case 'win32':
      // Only its owner renames a Windows machine.
      return hostname();
    default:
      return ifThere(() => readFileSync('/etc/machine-id', 'utf8'));
  }
}

/** Processes that have the same one can ask after each other by their numbers. */
export function processSpace(): string | undefined {
  if (process.platform !== 'linux') return machineId();
  return ifThere(() => `${bootId()} ${readlinkSync('/proc/self/ns/pid')}`);
}

/** When a process started, which tells it from a later one with its number. */
export function birthOf(pid: number): string | undefined {
  switch (process.platform) {
    case 'linux':
      return ifThere(() => {
        const status = readFileSync(`/proc/${pid}/stat`, 'utf8');
        // The start time is the 20th field after the name.
        return `${bootId()} ${status.slice(status.lastIndexOf(')') + 2).split(' ')[19]!}`;
      });
    case 'win32': {
      // Unlike Get-Process, this may ask about other users' processes, and the system's own.
      const found = `Get-CimInstance Win32_Process -Filter 'ProcessId=${pid}'`;
      const script = `(${found}).CreationDate.ToFileTimeUtc()`;
      return outputOf(powerShell(), '-NoProfile', '-NonInteractive', '-Command', script);
    }
    default:
      return outputOf('/bin/ps', '-o', 'lstart=', '-p', String(pid));
  }
}

function bootId(): string {
  return readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
}

function outputOf(program: string, ...parameters: string[]): string | undefined {
  return ifThere(() =>
    execFileSync(program, parameters, {
      encoding: 'utf8',
      // A time must read the same whoever asks, and wherever the laptop has travelled.
      env: { ...process.env, LC_ALL: 'C', TZ: 'UTC' },
      stdio: ['ignore', 'pipe', 'ignore'],
      windowsHide: true,
    }),
  );
}

function ifThere(read: () => string): string | undefined {
  try {
    return read().trim() || undefined;
  } catch {
    return undefined;
  }
}

/** By its whole path, because Windows looks for a program in the working folder first. */
export function powerShell(): string {
  const windows = process.env.SystemRoot ?? 'C:\\Windows';
  return join(windows, 'System32/WindowsPowerShell/v1.0/powershell.exe');
}
