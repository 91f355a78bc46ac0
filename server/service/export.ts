import type { Example } from '../datasets/example';
import { readDataset } from '../datasets/read';
import {
  checkApart,
  describeLoss,
  type Examples,
  writeDataset,
  writeSplits,
} from '../datasets/write';
import { acceptedForExport } from '../project/reviews-export';
import type { Dataset, Exported, ExportRequest } from '../protocol';
import { reportingTo } from '../reporter';
import { cancelled, type Job } from './parent';

export async function exportRows(
  { project, dataset, set, to, output, splits }: ExportRequest,
  job: Job,
): Promise<Exported> {
  const write = async (examples: Examples, disputed = 0): Promise<Exported> => {
    async function* untilCancelled(): AsyncGenerator<Example> {
      for await (const example of examples()) {
        // Failing here makes the writer remove its half-written file.
        if (job.token.isCancellationRequested) throw cancelled();
        yield example;
      }
    }
    const written = await (splits ? writeSplits : writeDataset)(output, untilCancelled, { to });
    return { rows: written.rows, losses: written.losses.map(describeLoss), disputed };
  };

  if (dataset) {
    await checkApart(dataset.path, output, splits);
    return write(rowsOf(dataset, job));
  }
  const { rows, disputed, problems } = await acceptedForExport(project, set);
  problems.forEach(job.problem);
  return write(() => rows, disputed);
}

/** A writer may read the rows more than once. Their problems are told the first time. */
function rowsOf({ path, read }: Dataset, job: Job): Examples {
  const whole = { ...read, remarks: true };
  const reporting = { ...whole, ...reportingTo(job) };
  let passes = 0;
  return () => readDataset(path, passes++ === 0 ? reporting : whole);
}
