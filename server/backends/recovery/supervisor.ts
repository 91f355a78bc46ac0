import { ExpectedError, messageOf } from '../../system/errors';
import type { Reporter } from '../../system/reporter';
import type { Backend } from '../backend';
import { causeOf } from '../cause';
import type { Limit } from './limit';

/** Dawn hands out an invalid buffer when it has no memory, and complains once that is used. */
const OUT_OF_MEMORY =
  /out.of.(device.)?memory|outofmemory|\bOOM\b|Invalid Buffer|failed to allocate/i;

/** Holds something on a device, such as a learner, and opens it again after a failure there. */
export class Supervised<Held extends { dispose(): Promise<void> }> {
  private held?: { thing: Held; backend: Backend };

  constructor(
    private readonly supervisor: Supervisor,
    private readonly steps: {
      open: (backend: Backend) => Promise<Held>;
      /** Brings a newly opened one to where the last one was. */
      restore?: (held: Held) => Promise<void>;
      /** Halved when memory runs out, before the next one opens. */
      limit?: Limit;
    },
  ) {}

  /** Whether it has moved to the backend of last resort. */
  get isSafe(): boolean {
    return this.held !== undefined && this.held.backend === this.supervisor.fallback;
  }

  /** `size` is that of the work's batch, in the limit's unit. */
  async use<Result>(work: (held: Held) => Promise<Result>, size?: number): Promise<Result> {
    const { limit } = this.steps;
    for (;;) {
      const backend = this.held?.backend ?? this.supervisor.current;
      try {
        if (!this.held) {
          this.held = { thing: await this.steps.open(backend), backend };
          await this.steps.restore?.(this.held.thing);
        }
        const result = await work(this.held.thing);
        if (size !== undefined && !this.isSafe) await limit?.remember();
        return result;
      } catch (error) {
        if (error instanceof ExpectedError || backend === this.supervisor.fallback) throw error;
        await this.dispose();
        this.supervisor.recover(error, backend, () => limit?.halve(size) ?? false);
      }
    }
  }

  async dispose(): Promise<void> {
    const { held } = this;
    this.held = undefined;
    // A lost device cannot even give its memory back.
    await held?.thing.dispose().catch(() => undefined);
  }
}

/** Decides where work goes on after a GPU fails. */
export class Supervisor {
  constructor(
    public current: Backend,
    /** Absent where the author named the device. */
    readonly fallback: Backend | undefined,
    private readonly reporter: Reporter,
  ) {}

  recover(error: unknown, { device }: Backend, shrink: () => boolean): void {
    const cause = causeOf(error);
    if (OUT_OF_MEMORY.test(messageOf(error)) && shrink()) {
      this.reporter.warn(`The ${device} device ran out of memory. It takes smaller parts now.`);
    } else if (this.fallback) {
      this.reporter.warn(`The ${device} device failed (${cause}). The work goes on on the CPU.`);
      this.current = this.fallback;
    } else {
      throw new ExpectedError(
        `The ${device} device failed (${cause}). Set the device to auto, which would go on on ` +
          'the CPU, or use a smaller model.',
      );
    }
  }
}
