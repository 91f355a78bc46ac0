import type { ModelOptions } from '../records/options';
import type { Reporter } from '../system/reporter';
import type { Opener } from './job';

/** The models that a process's jobs have asked it to keep. */
export class Loaded {
  private readonly held = new Map<Opener<unknown>, unknown>();

  async keep<T>(open: Opener<T>, options: ModelOptions, reporter: Reporter): Promise<T> {
    if (!this.held.has(open)) this.held.set(open, await open(options, reporter));
    return this.held.get(open) as T;
  }

  async close(): Promise<void> {
    for (const held of this.held.values()) await (held as { close?(): Promise<void> }).close?.();
  }
}
