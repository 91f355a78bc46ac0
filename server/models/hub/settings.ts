import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { advice } from '../../system/advice';
import { ExpectedError, hasCode, messageOf } from '../../system/errors';
import { afterVariable } from './remedies';

export const COMMIT = /^[0-9a-f]{40}$/;

// The variables and defaults are those of Python's huggingface_hub, so that both share one cache.

export function hubCacheFolder(): string {
  return pathIn('HF_HUB_CACHE') ?? pathIn('HUGGINGFACE_HUB_CACHE') ?? join(home(), 'hub');
}

export function isOffline(): boolean {
  return /^(1|on|yes|true)$/i.test(variable('HF_HUB_OFFLINE') ?? '');
}

/** The hub's address, with no final slash. */
export function endpoint(): string {
  const address = variable('HF_ENDPOINT') ?? 'https://huggingface.co';
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw new ExpectedError(
      `HF_ENDPOINT is not an address. Write it as https://host, or unset it.${afterVariable()}`,
    );
  }
  return address.replace(/\/+$/, '');
}

export interface Token {
  value: string;
  /** The variable or file that holds it. */
  place: string;
}

export function token(): Token | undefined {
  const given = variable('HF_TOKEN');
  if (given) return { value: given, place: 'the environment variable HF_TOKEN' };
  const path = tokenPath();
  try {
    const value = readFileSync(path, 'utf8').trim();
    return value ? { value, place: path } : undefined;
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    const other = advice({ editor: 'delete it', terminal: 'set HF_TOKEN' });
    throw new ExpectedError(`Cannot read ${path}: ${messageOf(error)}. Mend it, or ${other}.`);
  }
}

export function tokenPath(): string {
  return pathIn('HF_TOKEN_PATH') ?? join(home(), 'token');
}

/** A path made absolute, with a leading `~` as the home folder. */
export function absolute(path: string): string {
  return resolve(path.replace(/^~(?=$|[/\\])/, () => homedir()));
}

function home(): string {
  const caches = pathIn('XDG_CACHE_HOME') ?? join(homedir(), '.cache');
  return pathIn('HF_HOME') ?? join(caches, 'huggingface');
}

function pathIn(name: string): string | undefined {
  const path = variable(name);
  return path === undefined ? undefined : absolute(path);
}

/** An empty variable counts as unset. */
export function variable(name: string): string | undefined {
  const value = process.env[name]?.trim();
  return value === '' ? undefined : value;
}
