import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, open, stat, truncate } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as z from 'zod';
import { requireOutsideProjectState } from '../../files/outputs';
import { outputNamed } from '../../records/output-layouts';
import { replaceFile } from '../../system/atomic';
import { InputError, messageOf } from '../../system/errors';
import { readJson } from '../../system/json-file';

const Progress = z.object({
  version: z.literal(1),
  /** A hash of the input and the settings. */
  job: z.string(),
  blocks: z.int().nonnegative(),
  bytes: z.int().nonnegative(),
  /** How long the file may have grown if the next block was being added. */
  atMost: z.int().nonnegative(),
});
type Progress = z.infer<typeof Progress>;

const REMEDY = 'Delete it and its .progress file, or name another with -o.';

/** JSON Lines that grow a block at a time. `FILE.progress` lets a stopped job take them up again. */
export class BlockFile {
  private constructor(
    private readonly path: string,
    private progress: Progress,
  ) {}

  /** `description` holds all that decides the output. */
  static async open(path: string, description: unknown): Promise<BlockFile> {
    await requireOutsideProjectState(path);
    const job = createHash('sha256').update(JSON.stringify(description)).digest('hex');
    if (!existsSync(path)) {
      const named = outputNamed(path);
      // People call JSON Lines ".json" too.
      if (named && named.to !== 'jsonl' && named.to !== 'squad') {
        const lines = `${named.stem}.jsonl`;
        throw new InputError(
          `${path}: -o writes JSON Lines. Give -o ${lines}, and then run "uqg convert ${lines} -o ${path}".`,
        );
      }
      const file = new BlockFile(path, { version: 1, job, blocks: 0, bytes: 0, atMost: 0 });
      await file.write('', 0);
      return file;
    }
    if (!existsSync(`${path}.progress`)) {
      throw new InputError(`${path} already exists. Delete it, or name another file with -o.`);
    }
    const progress = await readJson(`${path}.progress`, Progress, REMEDY);
    if (progress.job !== job) {
      throw new InputError(`${path} was begun with other input, settings or models. ${REMEDY}`);
    }
    const { size } = await stat(path);
    if (size < progress.bytes || size > progress.atMost) {
      throw new InputError(`${path} has been changed since it was written. ${REMEDY}`);
    }
    return new BlockFile(path, progress);
  }

  /** How many it holds whole. */
  get blocks(): number {
    return this.progress.blocks;
  }

  add(records: readonly object[]): Promise<void> {
    return this.write(linesOf(records), 1);
  }

  /** Saves the start of a block. A run that takes the file up again writes that block anew. */
  begin(records: readonly object[]): Promise<void> {
    return this.write(linesOf(records), 0);
  }

  private async write(text: string, blocks: number): Promise<void> {
    const { path, progress } = this;
    const bytes = progress.bytes + Buffer.byteLength(text);
    try {
      await mkdir(dirname(path), { recursive: true });
      await this.record({ ...progress, atMost: Math.max(progress.atMost, bytes) });
      // Windows cannot shorten a file through a handle that appends.
      if (existsSync(path)) await truncate(path, progress.bytes);
      const file = await open(path, 'a');
      try {
        await file.appendFile(text);
        await file.sync();
      } finally {
        await file.close();
      }
      const whole = blocks > 0 && { blocks: progress.blocks + blocks, bytes };
      await this.record({ ...progress, ...whole, atMost: bytes });
    } catch (error) {
      throw new InputError(
        `Cannot write ${path} (${messageOf(error)}). Mend that, and the same command goes on.`,
      );
    }
  }

  private async record(progress: Progress): Promise<void> {
    await replaceFile(`${this.path}.progress`, `${JSON.stringify(progress)}\n`);
    this.progress = progress;
  }
}

function linesOf(records: readonly object[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}
