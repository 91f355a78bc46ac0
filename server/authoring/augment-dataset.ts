// Augmenting a dataset's file, and measuring what that does for a reader.
import { passageKey } from '../datasets/splits';
import { writeDataset } from '../datasets/write';
import { requireApart, requireReplaceable } from '../files/outputs';
import { heldOutOf, readComplete } from '../learning/planning/task-data';
import { compareReaders, type Comparison } from '../learning/reader/comparison';
import type { Tuning } from '../learning/reader/tuning';
import type { Example } from '../records/example';
import type { ModelOptions } from '../records/options';
import type { Dataset } from '../records/read-options';
import { advice } from '../system/advice';
import { InputError } from '../system/errors';
import type { Reporter } from '../system/reporter';
import { type Augmented, type Augmenting, augmentWith, trainingRows } from './augment';

export interface AugmentRequest extends Augmenting, Tuning {
  options: ModelOptions;
  dataset: Dataset;
  limit?: number;
  /** A file for the dataset's rows and the new ones, as JSON Lines. */
  output?: string;
  force?: boolean;
  /** Trains a reader without the new rows and with them, and scores both. */
  compare?: boolean;
  /** The comparison's rows. Absent: the dataset's test or dev split. */
  test?: string;
}

/** `onAdded` hears of the new rows before the comparison, which takes long. */
export async function augmentDataset(
  request: AugmentRequest,
  reporter: Reporter,
  onAdded: (rows: Augmented[]) => void,
): Promise<{ rows: number; added: number; comparison?: Comparison }> {
  const { options, dataset, limit, output, force, compare } = request;
  const claim = { command: 'augment', force, to: 'jsonl', project: options.project } as const;
  if (output !== undefined) {
    await requireApart(dataset.path, output);
    await requireReplaceable([output], claim);
  }
  const read = { ...dataset.read, columns: true, remarks: true };
  const examples = await readComplete(dataset.path, read, reporter);
  const test = compare ? await testRows(request, examples, reporter) : [];
  const tested = new Set(test.map(passageKey));
  const marked = examples.map((row): Example =>
    tested.has(passageKey(row)) ? { ...row, split: 'test' } : row,
  );
  const original = trainingRows(marked, dataset.path, reporter).slice(0, limit);

  const settings = { ...options, ...request };
  const added = await augmentWith(settings, original, reporter);
  if (output !== undefined) await writeDataset(output, () => [...examples, ...added], claim);
  onAdded(added);
  reporter.note?.(`Added ${added.length} rows to ${original.length}.`);
  const counts = { rows: examples.length, added: added.length };
  if (!compare) return counts;
  const rows = { original, added, test: test.slice(0, limit) };
  return { ...counts, comparison: await compareReaders(settings, rows, reporter) };
}

async function testRows(
  { dataset, test }: AugmentRequest,
  examples: Example[],
  reporter: Reporter,
): Promise<Example[]> {
  const given =
    test === undefined
      ? examples.filter(({ split }) => split === 'test' || split === 'dev')
      : await readComplete(test, dataset.read, reporter);
  if (given.length > 0) return heldOutOf('test', given, reporter);
  const remedy = advice({ terminal: 'Give some with --test.', editor: 'Add some.' });
  throw new InputError(`${test ?? dataset.path} has no dev or test rows to compare on. ${remedy}`);
}
