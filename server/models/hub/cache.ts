import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { copyFile, mkdir, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { renameWhenFree } from '../../system/atomic';
import type { HubFile } from './client';
import { COMMIT, hubCacheFolder } from './settings';

/**
 * One model's folder in the standard Hugging Face cache. `blobs/` holds content by hash,
 * `snapshots/COMMIT/` links file names to blobs, `refs/` maps branches to commits, and
 * `.no_exist/COMMIT/` remembers the files that a commit lacks.
 */
export class ModelCache {
  readonly root: string;

  constructor(name: string) {
    this.root = join(hubCacheFolder(), `models--${name.replace('/', '--')}`);
  }

  commitOf(revision: string): string | undefined {
    if (COMMIT.test(revision)) return revision;
    const path = join(this.root, 'refs', revision);
    if (!existsSync(path) || !statSync(path).isFile()) return undefined;
    const commit = readFileSync(path, 'utf8').trim();
    return COMMIT.test(commit) ? commit : undefined;
  }

  async rememberCommit(revision: string, commit: string): Promise<void> {
    if (this.commitOf(revision) === commit) return;
    await place(join(this.root, 'refs', revision), (draft) => writeFile(draft, commit));
  }

  snapshot(commit: string): string {
    return join(this.root, 'snapshots', commit);
  }

  blob({ hash }: HubFile): string {
    return join(this.root, 'blobs', hash);
  }

  hasBlob(file: HubFile): boolean {
    return existsSync(this.blob(file)) && statSync(this.blob(file)).size === file.size;
  }

  isAbsent(commit: string, name: string): boolean {
    return existsSync(join(this.root, '.no_exist', commit, name));
  }

  async rememberAbsent(commit: string, name: string): Promise<void> {
    await place(join(this.root, '.no_exist', commit, name), (draft) => writeFile(draft, ''));
  }

  /** Shows a blob in its snapshot: a link, or a copy where links are not allowed (Windows). */
  async publish(file: HubFile): Promise<void> {
    const path = join(this.snapshot(file.commit), file.name);
    const blob = this.blob(file);
    await place(path, (draft) =>
      symlink(relative(dirname(path), blob), draft, 'file').catch(() => copyFile(blob, draft)),
    );
  }
}

/** Makes a file under another name first, so that no other process sees half of it. */
async function place(path: string, make: (draft: string) => Promise<void>): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    await make(draft);
    await renameWhenFree(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}
