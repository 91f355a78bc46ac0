// The runtime's CPU arena reuses memory from node to node, which halves the time of a step where
// fresh pages are dear, as they are in Electron. But it grows by aligned blocks that double, the
// Node binding has no setting for that, and Electron ends a process that asks for one of 1 GiB. So
// an arena only ever holds a few small tensors at once, and a run with larger ones goes without.
import { MAX_TENSOR_BYTES } from '../../batching';
import type { Runtime, Session } from './runtime';

/** With tensors up to this size, an arena's blocks reach 256 MiB: two doublings short of harm. */
const ARENA_TENSOR_BYTES = 2 ** 25;

/** The largest tensor that a batch should be cut to. */
export function tensorLimit(runtime: Runtime): number {
  return runtime.options.provider === 'cpu' ? ARENA_TENSOR_BYTES : MAX_TENSOR_BYTES;
}

/** Whether a run whose largest tensor has this many bytes should have an arena. */
export function suitsArena(runtime: Runtime, bytes: number): boolean {
  return runtime.options.provider === 'cpu' && bytes <= ARENA_TENSOR_BYTES;
}

/** A session that gives up its arena, for good, at the first run that is too large for one. */
export class GuardedSession {
  private constructor(
    private readonly runtime: Runtime,
    private readonly open: (arena: boolean) => Promise<Session>,
    private arena: boolean,
    private session: Session,
  ) {}

  static async open(
    runtime: Runtime,
    open: (arena: boolean) => Promise<Session>,
  ): Promise<GuardedSession> {
    const arena = suitsArena(runtime, 0);
    return new GuardedSession(runtime, open, arena, await open(arena));
  }

  /** The session for a run whose largest tensor has this many bytes. */
  async fitting(bytes: number): Promise<Session> {
    if (this.arena && !suitsArena(this.runtime, bytes)) {
      const session = await this.open(false);
      await this.release();
      [this.session, this.arena] = [session, false];
    }
    return this.session;
  }

  release(): Promise<void> {
    return this.runtime.release(this.session);
  }
}
