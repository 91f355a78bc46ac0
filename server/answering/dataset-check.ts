import type { Example } from '../datasets/example';
import { Asked, markedIfRepeat } from '../generation/asked';
import type { Reporter } from '../reporter';
import type { Checker } from './checker';
import type { Answered } from './reader';
import type { Checked } from './round-trip';

/** Answers a dataset's own questions. A row that has an answer gets a check, and is never changed. */
export async function* checkDataset(
  checker: Checker,
  examples: readonly Example[],
  reporter: Reporter,
  strict?: boolean,
): AsyncGenerator<Checked<Answered>> {
  const asked = new Asked();
  for await (const row of checker.readers.stream(examples, reporter, { strict })) {
    const [verdict] = await checker.verdictsOn([row]);
    yield row.answer === undefined
      ? { ...row, check: undefined }
      : markedIfRepeat({ ...row, check: checker.checkOf(row, verdict) }, asked);
    asked.add(row);
  }
}
