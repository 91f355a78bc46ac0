import type { Checker } from '../answering/check/checker';
import type { Encoder, Row } from '../encoding/rows';
import type { Question } from '../records/question';
import type { Starter } from '../starter/starter';
import type { Reporter } from '../system/reporter';

/** What the pipeline asks of the models that it runs on. */
export interface Writer {
  readonly model: Encoder & { identity: string };
  /** Each row's wordings, likeliest first. */
  write(rows: readonly Row[], beams: number): Promise<Question[][]>;
  starter(reporter: Reporter): Promise<Starter>;
  /** Nothing, where questions are not checked. */
  checker(reporter: Reporter): Promise<Checker | undefined>;
}
