// Whether this machine has the memory and the disk for a job, asked before the job starts.
import { existsSync } from 'node:fs';
import { statfs } from 'node:fs/promises';
import { totalmem } from 'node:os';
import { dirname, resolve } from 'node:path';
import { SMALL_MODEL } from '../records/options';
import { ExpectedError } from './errors';
import type { Reporter } from './reporter';
import { sizeText } from './size-text';

export function machineBytes(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

/** Refuses training on the CPU whose state alone cannot fit, and warns of any tight fit. */
export function requireMemory(
  { stateBytes, memoryBytes = stateBytes }: { stateBytes: number; memoryBytes?: number },
  device: string,
  reporter: Reporter,
): void {
  const need = `Training needs about ${sizeText(memoryBytes)} of memory`;
  if (device === 'cpu' && stateBytes > machineBytes()) {
    throw new ExpectedError(
      `${need}, and this machine has ${sizeText(machineBytes())}. Nothing was changed. Use a ` +
        `smaller model, such as ${SMALL_MODEL}, or train elsewhere and import the model.`,
    );
  }
  // macOS counts its file cache as used, so its free memory says nothing.
  const free = process.platform === 'darwin' ? machineBytes() : process.availableMemory();
  if (memoryBytes > free)
    reporter.warn(`${need}, and ${sizeText(free)} is free. Close other programs.`);
}

/** Refuses to run a model on the CPU if its weights alone cannot fit. */
export function requireMemoryToRun(weightBytes: number): void {
  if (weightBytes <= machineBytes()) return;
  throw new ExpectedError(
    `The model's weights alone need ${sizeText(weightBytes)} of memory, and this machine has ` +
      `${sizeText(machineBytes())}. Use a smaller model, such as ${SMALL_MODEL}.`,
  );
}

/** The room on the disk that holds `path`, or will. A disk that does not say has no limit. */
export async function freeDiskBytes(path: string): Promise<number> {
  let folder = resolve(path);
  while (!existsSync(folder) && dirname(folder) !== folder) folder = dirname(folder);
  const stats = await statfs(folder).catch(() => undefined);
  return stats?.blocks ? stats.bavail * stats.bsize : Infinity;
}

/** `job` starts the sentence: "Training". */
export async function requireDisk(path: string, bytes: number, job: string): Promise<void> {
  const free = await freeDiskBytes(path);
  if (bytes <= free) return;
  throw new ExpectedError(
    `${job} needs ${sizeText(bytes)} in ${path}, and its disk has ${sizeText(free)} free. ` +
      'Nothing was changed. Make room there, and try again.',
  );
}
