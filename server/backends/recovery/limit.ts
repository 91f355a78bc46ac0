import { mkdir, readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { replaceFile } from '../../system/atomic';
import { isUnwritable } from '../../system/errors';

const MOST_HALVINGS = 6;
/** The memory may have been another program's, so a limit is not believed for ever. */
export const REMEMBERED_MS = 7 * 24 * 3600 * 1000;

/** The largest batch that a device has memory for: found by halving, and kept for later jobs. */
export class Limit {
  private halvings = 0;
  private remembered: number;

  private constructor(
    public size: number,
    private readonly file?: string,
  ) {
    this.remembered = size;
  }

  /** Starts at `most`, or at what an earlier job left in `file`. */
  static async open(most: number, file?: string): Promise<Limit> {
    const known = file === undefined ? Infinity : await recall(file).catch(() => Infinity);
    return new Limit(Math.min(most, known), file);
  }

  /** Goes to half the size that failed, and says whether it could. */
  halve(failed = Infinity): boolean {
    const half = Math.min(this.size, failed) / 2;
    if (half === Infinity || this.halvings === MOST_HALVINGS) return false;
    this.halvings++;
    this.size = half;
    return true;
  }

  /** Called once a batch has fitted. A model that fits at no size leaves no limit behind. */
  async remember(): Promise<void> {
    if (this.file === undefined || this.size === this.remembered) return;
    this.remembered = this.size;
    try {
      await mkdir(dirname(this.file), { recursive: true });
      await replaceFile(this.file, String(this.size));
    } catch (error) {
      if (!isUnwritable(error)) throw error;
    }
  }
}

async function recall(file: string): Promise<number> {
  const [{ mtimeMs }, size] = [await stat(file), Number(await readFile(file, 'utf8'))];
  return size > 0 && Date.now() - mtimeMs < REMEMBERED_MS ? size : Infinity;
}
