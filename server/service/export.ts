import { readDataset } from '../datasets/read';
import {
  describeLoss,
  emptySplits,
  type Examples,
  writeDataset,
  writeSplits,
} from '../datasets/write';
import { requireApart } from '../files/outputs';
import { acceptedForExport } from '../project/reviews/export';
import { usesForExport } from '../project/tasks/learned';
import type { Dataset, Exported, ExportRequest } from '../protocol';
import type { Example } from '../records/example';
import { reportingTo } from '../system/reporter';
import { cancelled, type Job } from './parent';

export async function exportRows(
  { project, dataset, set, to, output, splits, force }: ExportRequest,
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
    const command = dataset ? 'convert' : 'export';
    const uses = splits ? await usesForExport(project, { ofQuestions: !dataset }) : undefined;
    const options = { to, project, uses, command, force } as const;
    const written = await (splits ? writeSplits : writeDataset)(output, untilCancelled, options);
    emptySplits(written).forEach(job.warn);
    return { rows: written.rows, losses: written.losses.map(describeLoss), disputed };
  };

  if (dataset) {
    await requireApart(dataset.path, output, splits);
    return write(rowsOf(dataset, job));
  }
  const { rows, disputed, problems } = await acceptedForExport(project, set);
  problems.forEach(job.problem);
  return write(() => rows, disputed);
}

/** A writer may read the rows more than once. Their problems are told the first time. */
function rowsOf({ path, read }: Dataset, job: Job): Examples {
  const whole = { ...read, remarks: true, columns: true };
  const reporting = { ...whole, ...reportingTo(job) };
  let passes = 0;
  return () => readDataset(path, passes++ === 0 ? reporting : whole);
}
