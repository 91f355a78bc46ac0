import type { Checker } from '../answering/check/checker';
import type { Checked } from '../answering/check/round-trip';
import type { Answered } from '../answering/reader';
import { Asked, markedIfRepeat } from '../generation/asked';
import type { Example } from '../records/example';
import type { Reporter } from '../system/reporter';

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
