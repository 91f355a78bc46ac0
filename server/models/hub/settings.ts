import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { ExpectedError, hasCode, messageOf } from '../../errors';

// The variables and defaults are those of Python's huggingface_hub, so that both share one cache.

export function cacheFolder(): string {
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
      'HF_ENDPOINT is not an address. Write it as https://host, or unset it.',
    );
  }
  return address.replace(/\/+$/, '');
}

export function token(): string | undefined {
  const path = pathIn('HF_TOKEN_PATH') ?? join(home(), 'token');
  try {
    return variable('HF_TOKEN') ?? (readFileSync(path, 'utf8').trim() || undefined);
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw new ExpectedError(`Cannot read ${path}: ${messageOf(error)}. Mend it, or set HF_TOKEN.`);
  }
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
function variable(name: string): string | undefined {
  const value = process.env[name]?.trim();
  return value === '' ? undefined : value;
}
