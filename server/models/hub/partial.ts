import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { renameWhenFree } from '../../system/atomic';
import { hasCode } from '../../system/errors';
import { isRunning } from '../../system/processes';

// An unfinished download carries its writer's process id in its name, and changes hands by an atomic
// rename. So two processes never write one file, and there is no lock to wait for or to go stale.

const PARTIAL = /^(?<hash>[0-9a-f]+)\.uqg-(?<owner>\d+)-[0-9a-f]+\.incomplete$/;
const NOBODY = 0;

/** A file that only this call writes to, holding as much of `blob` as earlier tries fetched. */
export async function claimPartial(blob: string): Promise<string> {
  await mkdir(dirname(blob), { recursive: true });
  const mine = partialOf(blob, process.pid);
  for (const { path } of abandoned(blob)) {
    try {
      await renameWhenFree(path, mine);
      return mine;
    } catch (error) {
      if (!hasCode(error, 'ENOENT')) throw error;
    }
  }
  await writeFile(mine, '');
  return mine;
}

/** Leaves what was fetched for the next try, in this process or another. */
export async function releasePartial(blob: string, partial: string): Promise<void> {
  if (existsSync(partial)) await renameWhenFree(partial, partialOf(blob, NOBODY));
}

export async function removeAbandoned(blob: string): Promise<void> {
  for (const { path } of abandoned(blob)) await rm(path, { force: true });
}

export function resumableBytes(blob: string): number {
  return abandoned(blob)[0]?.size ?? 0;
}

/** The unfinished downloads of `blob` that nobody is writing, longest first. */
function abandoned(blob: string): { path: string; size: number }[] {
  const folder = dirname(blob);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => {
      const { hash, owner } = PARTIAL.exec(name)?.groups ?? {};
      return hash === basename(blob) && (Number(owner) === NOBODY || !isRunning(Number(owner)));
    })
    .map((name) => join(folder, name))
    .map((path) => ({ path, size: statSync(path, { throwIfNoEntry: false })?.size ?? 0 }))
    .sort((a, b) => b.size - a.size);
}

function partialOf(blob: string, owner: number): string {
  return `${blob}.uqg-${owner}-${randomBytes(4).toString('hex')}.incomplete`;
}
