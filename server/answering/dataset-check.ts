import type { Example } from '../datasets/example';
import { Asked, markedIfRepeat } from '../generation/asked';
import type { Reporter } from '../reporter';
import type { Answered } from './reader';
import type { Readers } from './readers';
import { type Checked, checkOf } from './round-trip';

/** Answers a dataset's own questions. A row that has an answer gets a check, and is never changed. */
export async function* checkDataset(
  readers: Readers,
  examples: readonly Example[],
  reporter: Reporter,
  strict?: boolean,
): AsyncGenerator<Checked<Answered>> {
  const asked = new Asked();
  for await (const row of readers.stream(examples, reporter, { strict })) {
    yield row.answer === undefined ? row : markedIfRepeat({ ...row, check: checkOf(row) }, asked);
    asked.add(row);
  }
}
