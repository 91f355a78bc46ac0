import type { Checker } from '../answering/check/checker';
import type { Encoder, Row } from '../encoding/rows';
import type { Example } from '../records/example';
import type { Question } from '../records/question';
import type { Starter } from '../starter/starter';
import type { Reporter } from '../system/reporter';
import type { DatasetRequest, ProseRequest } from './request';

/** Text in, and checked questions out, each with the writer's name. */
export interface Writer {
  /** Distinct questions about some prose, on answers of its own choosing unless one is given. */
  fromProse(request: ProseRequest, reporter: Reporter): AsyncIterable<Question>;
  /** For each block, a question on each of its rows, in order. A gold one moves to `references`. */
  fromBlocks(
    blocks: readonly Example[][],
    request: DatasetRequest,
    reporter: Reporter,
  ): AsyncIterable<Question>[];
}

/** What the local writer's steps ask of the models that they run on. */
export interface LocalModels {
  readonly model: Encoder & { identity: string };
  /** Each row's wordings, likeliest first. */
  write(rows: readonly Row[], beams: number): Promise<Question[][]>;
  starter(reporter: Reporter): Promise<Starter>;
  /** Nothing, where questions are not checked. */
  checker(reporter: Reporter): Promise<Checker | undefined>;
}
