import { realpath } from 'node:fs/promises';
import { resolve, sep } from 'node:path';
import type { Example } from '../datasets/example';
import { readDataset, type ReadOptions } from '../datasets/read';
import { describeLoss, type Examples, writeDataset, writeSplits } from '../datasets/write';
import { InputError } from '../errors';
import { Reviews } from '../project/reviews';
import type { Dataset, ExportRequest } from '../protocol';
import type { Reporter } from '../reporter';

export async function exportRows(
  { project, dataset, to, output, splits }: ExportRequest,
  reporter: Reporter,
): Promise<{ rows: number; losses: string[] }> {
  if (dataset) await checkApart(dataset.path, output, splits);
  const examples = dataset ? rowsOf(dataset, reporter) : () => acceptedIn(project);
  const { rows, losses } = await (splits ? writeSplits : writeDataset)(output, examples, { to });
  return { rows, losses: losses.map(describeLoss) };
}

/** A writer may read the rows more than once. Their problems are told the first time. */
function rowsOf({ path, read }: Dataset, reporter: Reporter): Examples {
  const reporting: ReadOptions = {
    ...read,
    onProblem: (problem) => reporter.problem(problem),
    onWarning: (message) => reporter.warn(message),
  };
  let passes = 0;
  return () => readDataset(path, passes++ === 0 ? reporting : read);
}

async function* acceptedIn(project: string): AsyncGenerator<Example> {
  yield* await new Reviews(project).accepted();
}

async function checkApart(input: string, output: string, splits: boolean): Promise<void> {
  const real = async (path: string): Promise<string> =>
    (await realpath(path).catch(() => resolve(path))) + sep;
  const [from, to] = [await real(input), await real(output)];
  if (to.startsWith(from) || (splits && resolve(from, '..') === resolve(to))) {
    throw new InputError(
      `${output}: it would be written over or among the input. Choose another place.`,
    );
  }
}
