import { setTimeout as sleep } from 'node:timers/promises';
import { ExpectedError, InputError } from '../../errors';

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

export interface Refusal {
  model: string;
  host: string;
  status: number;
  /** The hub's `X-Error-Code`. */
  code?: string;
  retryAfter?: string;
  sentToken: boolean;
}

/** Says what an HTTP failure means for the author. */
export function explain({ model, host, status, code, retryAfter, sentToken }: Refusal): Error {
  const answered = `${host} answered ${status} for ${model}`;
  if (code === 'RevisionNotFound') {
    return new InputError(`${answered}: it has no such revision. Check the branch, tag or commit.`);
  }
  if (status === 401 || status === 403) {
    // The hub answers alike for a private model and for one that does not exist.
    const remedy = sentToken
      ? 'check that your token (HF_TOKEN, or the saved one) is valid and may read it'
      : 'set HF_TOKEN to a token that may read it';
    return new InputError(
      code === 'GatedRepo'
        ? `${answered}: the model is gated. Accept its terms on its page, and ${remedy}.`
        : `${answered}. Check the name or folder; if the model is private, ${remedy}.`,
    );
  }
  if (status === 404) {
    return new InputError(
      `${answered}: there is no such model, nor a folder of that name. Check the spelling.`,
    );
  }
  const wait = /^\d+$/.test(retryAfter ?? '') ? Number(retryAfter) : undefined;
  if (status === 429) {
    const when = wait ? `in ${wait} seconds` : 'in a few minutes';
    const more = sentToken ? '' : ', or set HF_TOKEN for a higher limit';
    return new PassingError(`${answered}: too many requests. Try again ${when}${more}.`, wait);
  }
  return status >= 500
    ? new PassingError(`${answered}: the server is in trouble. Try again later.`, wait)
    : new ExpectedError(`${answered}. Check HF_ENDPOINT and your proxy settings.`);
}
