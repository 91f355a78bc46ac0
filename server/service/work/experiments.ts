import * as protocol from '../../protocol';
import type { Parent } from '../parent';

export function workOnExperiments(server: Parent): void {
  server.answer(protocol.PlanDownload, async ({ plan }) => {
    const { downloadFor } = await import('../../experiment/experiment');
    return (await downloadFor(plan)) ?? null;
  });

  server.answer(protocol.RunExperiment, async (request, job) => {
    const { runExperiment } = await import('../../experiment/experiment');
    return (await runExperiment({ ...request, stop: job.stop }, job, () => undefined)).markdown;
  });
}
