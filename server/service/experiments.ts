import { PlanDownload, RunExperiment } from '../protocol';
import type { Parent } from './parent';
import { inTrainer } from './trainer';
import { Worker } from './worker';

export function serveExperiments(editor: Parent): void {
  editor.answer(PlanDownload, (request, job) => Worker.once(PlanDownload, request, job));
  editor.answer(RunExperiment, (request, job) => inTrainer(RunExperiment, request, job));
}
