import type { Job, Running } from '../jobs/job';
import { Loaded } from '../jobs/loaded';
import type { Notice } from '../jobs/notices';
import { forwardingTo } from '../system/reporter';
import type { Terminal } from './terminal';

/** Does a job of the table in this process, whatever place it has in the editor. */
export async function run<Request, Result>(
  job: Job<Request, Result>,
  request: NoInfer<Request>,
  terminal: Terminal,
  onNotice: (notice: Notice) => void = () => undefined,
): Promise<Result> {
  const loaded = new Loaded();
  const stop = terminal.stopOnInterrupt();
  const runningWith = (notify: Running['notify']): Running => ({
    ...forwardingTo(terminal),
    notify,
    stop,
    keep: (open, options) => loaded.keep(open, options, terminal),
    ask: async (other, asked, hear) =>
      await other.run(
        asked,
        runningWith((notice) => {
          if (!hear?.(notice)) notify(notice);
        }),
      ),
  });
  try {
    return await job.run(request, runningWith(onNotice));
  } finally {
    await loaded.close();
  }
}
