import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { open, rm, stat } from 'node:fs/promises';
import { renameWhenFree } from '../../system/atomic';
import { ExpectedError } from '../../system/errors';
import type { HubClient, HubFile } from './client';
import { claimPartial, releasePartial, removeAbandoned } from './partial';
import { networkSettings } from './refusals';
import { withRetries } from './retries';

/** Fetches a file to `blob`, which appears only once it is whole and its hash is right. */
export async function download(
  hub: HubClient,
  file: HubFile,
  blob: string,
  onProgress: (bytes: number) => void,
): Promise<void> {
  const partial = await claimPartial(blob);
  try {
    await fill(partial, hub, file, onProgress);
    const hash = await hashOf(partial, file);
    if (hash !== file.hash) {
      await rm(partial);
      throw new ExpectedError(
        `${hub.model}'s ${file.name} arrived damaged: its hash is ${hash}, not ${file.hash}. ` +
          `It was discarded. Try again; if this repeats, check ${networkSettings()}.`,
      );
    }
    await renameWhenFree(partial, blob);
  } finally {
    await releasePartial(blob, partial);
  }
  await removeAbandoned(blob);
}

async function fill(
  partial: string,
  hub: HubClient,
  file: HubFile,
  onProgress: (bytes: number) => void,
): Promise<void> {
  let { size } = await stat(partial);
  const output = await open(partial, 'r+');
  const fetchRest = async (): Promise<void> => {
    if (size >= file.size) return;
    for await (const { bytes, at } of hub.chunks(file, size)) {
      const { bytesWritten } = await output.write(bytes, 0, bytes.length, at);
      // A full disk first writes short; it is the write after that one that says why.
      if (bytesWritten < bytes.length) {
        await output.write(bytes, bytesWritten, bytes.length - bytesWritten, at + bytesWritten);
      }
      size = at + bytes.length;
      if (size > file.size) return;
      onProgress(size);
    }
  };
  try {
    await withRetries(fetchRest, hub.signal, () => size);
    await output.sync();
  } finally {
    await output.close();
  }
}

async function hashOf(path: string, { hash, size }: HubFile): Promise<string> {
  const digest =
    hash.length === 64 ? createHash('sha256') : createHash('sha1').update(`blob ${size}\0`);
  for await (const bytes of createReadStream(path, { highWaterMark: 1 << 20 })) {
    digest.update(bytes as Buffer);
  }
  return digest.digest('hex');
}
