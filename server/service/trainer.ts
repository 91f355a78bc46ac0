import type { Notice, Request } from '../protocol';
import type { Job } from './parent';
import { Worker } from './worker';

/**
 * Runs a training request in a process of its own. A cancellation kills it until its first step, and
 * from then on asks it to take a checkpoint.
 */
export async function inTrainer<P, R>(type: Request<P, R>, params: P, job: Job): Promise<R> {
  const worker = new Worker();
  let hasStepped = false;
  const onNotice = (notice: Notice): void => {
    hasStepped ||= notice.kind === 'progress' && notice.progress.unit === 'steps';
    job.onNotice(notice);
  };
  const early = job.token.onCancellationRequested(() => hasStepped || worker.stop());
  try {
    return await worker.ask(type, params, { onNotice, token: job.token, gently: true });
  } finally {
    early.dispose();
    await worker.stop();
  }
}
