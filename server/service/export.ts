import type { Example } from '../datasets/example';
import { readDataset, type ReadOptions } from '../datasets/read';
import {
  checkApart,
  describeLoss,
  type Examples,
  writeDataset,
  writeSplits,
} from '../datasets/write';
import { Reviews } from '../project/reviews';
import type { Dataset, ExportRequest } from '../protocol';
import { cancelled, type Job } from './parent';

export async function exportRows(
  { project, dataset, to, output, splits }: ExportRequest,
  job: Job,
): Promise<{ rows: number; losses: string[] }> {
  if (dataset) await checkApart(dataset.path, output, splits);
  const examples = dataset ? rowsOf(dataset, job) : () => acceptedIn(project);
  const { rows, losses } = await (splits ? writeSplits : writeDataset)(output, examples, { to });
  return { rows, losses: losses.map(describeLoss) };
}

/** A writer may read the rows more than once. Their problems are told the first time. */
function rowsOf({ path, read }: Dataset, job: Job): Examples {
  const reporting: ReadOptions = { ...read, onProblem: job.problem, onWarning: job.warn };
  let passes = 0;
  return async function* () {
    for await (const example of readDataset(path, passes++ === 0 ? reporting : read)) {
      // Failing here makes the writer remove its half-written file.
      if (job.token.isCancellationRequested) throw cancelled();
      yield example;
    }
  };
}

async function* acceptedIn(project: string): AsyncGenerator<Example> {
  yield* await new Reviews(project).accepted();
}
