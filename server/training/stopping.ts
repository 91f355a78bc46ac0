// Stopping a run so that it loses no step. Between steps the checkpointer looks for a stop; all other
// work can be done again, and ends at its next report.
import { StoppedError } from '../system/errors';
import { forwardingTo, type Reporter } from '../system/reporter';

export function throwIfStopped(stop?: AbortSignal): void {
  if (stop?.aborted) throw new StoppedError('Stopped. The training so far is saved.');
}

export function stoppable(reporter: Reporter, stop?: AbortSignal): Reporter {
  return {
    ...forwardingTo(reporter),
    progress(progress) {
      if (progress.unit === 'rows') throwIfStopped(stop);
      reporter.progress(progress);
    },
  };
}
