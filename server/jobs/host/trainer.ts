import type { Notice } from '../notices';
import type { JobName, Listener } from '../wire';
import { Worker } from './worker';

/** A cancelled trainer has hung once it is silent for this many of its longest pauses, and milliseconds. */
const PATIENCE = { pauses: 4, least: 10_000 };

/**
 * Runs a training request in a process of its own. A cancellation kills it until it has taken a step,
 * and from then on asks it to take a checkpoint.
 */
export async function inTrainer(
  name: JobName,
  request: unknown,
  listener: Required<Listener>,
): Promise<unknown> {
  const worker = new Worker();
  const heard = { steps: 0, at: 0, longestPause: 0 };
  let deadline: NodeJS.Timeout | undefined;
  const onNotice = (notice: Notice): void => {
    const unit = notice.kind === 'progress' ? notice.progress.unit : undefined;
    const now = performance.now();
    if (heard.steps > 0) heard.longestPause = Math.max(heard.longestPause, now - heard.at);
    heard.at = now;
    // Each step is announced as it begins.
    heard.steps += Number(unit === 'steps');
    // A checkpoint takes as long as the disk does.
    if (unit === 'bytes') clearTimeout(deadline);
    listener.onNotice(notice);
  };
  const cancellation = listener.token.onCancellationRequested(() => {
    const patience = Math.max(PATIENCE.least, PATIENCE.pauses * heard.longestPause);
    deadline = setTimeout(() => void worker.stop(), heard.steps > 1 ? patience : 0);
  });
  try {
    return await worker.ask(name, request, { ...listener, onNotice, gentle: true });
  } finally {
    cancellation.dispose();
    clearTimeout(deadline);
    await worker.stop();
  }
}
