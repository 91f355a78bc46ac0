// A clone's random id names its review logs.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, realpath } from 'node:fs/promises';
import { hostname, userInfo } from 'node:os';
import { join } from 'node:path';
import { replaceFile } from '../system/atomic';
import { machineId } from '../system/machine';
import { layoutOf } from './layout';

let owner: string | undefined;

/** Nothing, before this clone's first entry. */
export async function keptCloneId(project: string): Promise<string | undefined> {
  const kept = await idKeptFor(thisOwner(), project);
  if (kept) return kept;
  // Format version 1 began by keeping it under the host's name.
  const earlier = await idKeptFor(hostname(), project);
  if (earlier) await keep(project, earlier).catch(() => undefined);
  return earlier;
}

export async function newCloneId(project: string): Promise<string> {
  const id = randomUUID();
  await keep(project, id);
  return id;
}

async function keep(project: string, id: string): Promise<void> {
  await replaceFile(signatureOf(project, id), '');
  await replaceFile(await fileOf(thisOwner(), project), id);
}

/** Whether this user took that id on this machine, wherever the project was then. */
export function wasOwnId(project: string, id: string): boolean {
  return existsSync(signatureOf(project, id));
}

function signatureOf(project: string, id: string): string {
  const hash = createHash('sha256').update(`${thisOwner()}:${id}`);
  return join(layoutOf(project).local, `signed-${hash.digest('hex').slice(0, 16)}`);
}

function thisOwner(): string {
  return (owner ??= `${machineId() ?? ''} ${process.getuid?.() ?? userInfo().username}`);
}

async function idKeptFor(holder: string, project: string): Promise<string | undefined> {
  const kept = await fileOf(holder, project)
    .then((file) => readFile(file, 'utf8'))
    .catch(() => '');
  return /^[\da-f-]{36}$/.test(kept) ? kept : undefined;
}

/** It goes by machine, user and path, so a copied or a shared folder gets a log for each. */
async function fileOf(holder: string, project: string): Promise<string> {
  const place = createHash('sha256').update(`${holder}:${await realpath(project)}`);
  return join(layoutOf(project).local, `clone-${place.digest('hex').slice(0, 16)}`);
}
