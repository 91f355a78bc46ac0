import { setTimeout as sleep } from 'node:timers/promises';
import { ExpectedError } from '../../system/errors';

/** A failure that may pass: a dropped connection, a busy hub. */
export class PassingError extends ExpectedError {
  constructor(
    message: string,
    /** How long the hub asked us to wait. */
    readonly waitSeconds?: number,
  ) {
    super(message);
  }
}

const MOST_TRIES = 3;
const LONGEST_WAIT_SECONDS = 30;

/** Repeats `attempt` while its failure may pass. Tries after which `progress` grew are free. */
export async function withRetries<T>(
  attempt: () => Promise<T>,
  signal?: AbortSignal,
  progress = (): number => 0,
): Promise<T> {
  let furthest = progress();
  for (let failures = 0; ;) {
    try {
      return await attempt();
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof PassingError)) throw error;
      failures = progress() > furthest ? 0 : failures + 1;
      furthest = Math.max(furthest, progress());
      const seconds = error.waitSeconds ?? 0.25 * 2 ** failures;
      if (failures >= MOST_TRIES || seconds > LONGEST_WAIT_SECONDS) throw error;
      await sleep(seconds * 1000, undefined, { signal });
    }
  }
}
