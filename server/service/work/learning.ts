import { Work } from '../../protocol';
import type { Parent } from '../parent';

export function workOnLearning(server: Parent): void {
  server.answer(Work.Estimate, async (request, job) => {
    const { estimateTraining } = await import('../../learning/estimate');
    return estimateTraining(request, job);
  });

  server.answer(Work.Train, async (request, job) => {
    const { learnTask } = await import('../../learning/learn-task');
    return learnTask(request, job, (event) => job.onNotice({ kind: 'training', event }));
  });
}
