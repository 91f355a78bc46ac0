import type { Explainer } from '../../learning/results/explain';
import { ReplayLister } from '../../learning/results/replay-listing';
import * as protocol from '../../protocol';
import type { TrainEvent } from '../../records/run-events';
import { silent } from '../../system/reporter';
import type { Job, Parent } from '../parent';

export function workOnLearning(server: Parent): void {
  server.answer(protocol.Device, async (options) => {
    const { openBackend } = await import('../../backends/devices');
    let reason: string | undefined;
    const { device } = await openBackend(options, { ...silent, note: (text) => (reason = text) });
    return { device, reason };
  });

  server.answer(protocol.Work.Estimate, async (request, job) => {
    const { estimateTraining } = await import('../../learning/planning/estimate');
    return estimateTraining(request, job);
  });

  server.answer(protocol.Work.Train, async (request, job) => {
    const { learnTask } = await import('../../learning/run/learn-task');
    return learnTask({ ...request, stop: job.stop }, job, eventsTo(job));
  });

  server.answer(protocol.Resume, async (options, job) => {
    const { resumeTask } = await import('../../learning/run/learn-task');
    return resumeTask({ ...options, stop: job.stop }, job, eventsTo(job));
  });

  server.answer(protocol.ExportModel, async ({ options, folder }, job) => {
    const { exportModel } = await import('../../learning/transfer/export');
    return exportModel(options, folder, job);
  });

  server.answer(protocol.ImportModel, async ({ project, folder, givingUp }, job) => {
    const { importModel } = await import('../../learning/transfer/continuation');
    return importModel(project, folder, job, { givingUp });
  });

  server.answer(protocol.EstimateRebuild, async (request, job) => {
    const { estimateRebuild } = await import('../../learning/run/rebuild');
    return estimateRebuild(request, job);
  });

  server.answer(protocol.Rebuild, async (request, job) => {
    const { rebuild } = await import('../../learning/run/rebuild');
    return rebuild({ ...request, stop: job.stop }, { reporter: job, onEvent: eventsTo(job) });
  });

  const lister = new ReplayLister();
  server.answer(protocol.ListReplay, ({ project, task, ...range }) =>
    lister.list(project, task, range),
  );
  server.answer(protocol.ToggleMark, async ({ project, task, id, mark }) => {
    await lister.toggle(project, task, id, mark);
    return null;
  });

  // The server replaces a worker whose model is stale, so this is opened once.
  let explainer: Explainer | undefined;
  server.answer(protocol.ExplainRows, async ({ options, rows }, job) => {
    const { Explainer } = await import('../../learning/results/explain');
    explainer ??= await Explainer.open(options, job);
    return explainer.explain(rows);
  });
}

function eventsTo(job: Job): (event: TrainEvent) => void {
  return (event) => job.onNotice({ kind: 'training', event });
}
