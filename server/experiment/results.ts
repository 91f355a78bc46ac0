import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import type { RowCounts } from '../metrics/score';
import type { StrategyName } from '../records/strategies';
import { advice } from '../system/advice';
import { replaceFile } from '../system/atomic';
import { InputError } from '../system/errors';
import { readJson } from '../system/json-file';

const remedy = (): string =>
  `Delete the file to do that run again, or ${advice({ terminal: 'name another folder with -o', editor: 'give the plan another name' })}.`;

/** The model after one more task. It holds counts, and none of the datasets' text. */
const Stage = z.object({
  seconds: z.number(),
  lambda: z.number(),
  /** The rows that this task leaves for later ones. */
  keptBytes: z.number(),
  /** For each task so far. */
  scores: z.array(z.object({ loss: z.number(), rows: z.array(z.custom<RowCounts>()).min(1) })),
});
export type Stage = z.infer<typeof Stage>;

const Stored = z.object({
  version: z.literal(1),
  plan: z.string(),
  device: z.string(),
  modelBytes: z.number(),
  stages: z.array(Stage),
});

export interface RunId {
  strategy: StrategyName;
  seed: number;
}

export type Progress = Pick<z.infer<typeof Stored>, 'device' | 'modelBytes' | 'stages'>;
export type Run = RunId & Progress;

/** A folder of results: a file for each finished run, which machines can pool. */
export class Results {
  constructor(
    readonly folder: string,
    private readonly plan: string,
  ) {}

  fileOf({ strategy, seed }: RunId): string {
    return join(this.folder, 'runs', `${strategy}-${seed}.json`);
  }

  /** Where unfinished runs keep their models. */
  get work(): string {
    return join(this.folder, 'work', this.plan);
  }

  async read(file: string): Promise<Progress | undefined> {
    if (!existsSync(file)) return undefined;
    const { plan, device, modelBytes, stages } = await readJson(file, Stored, remedy());
    if (plan === this.plan) return { device, modelBytes, stages };
    throw new InputError(`${file} is from a plan with other settings or rows. ${remedy()}`);
  }

  async write(file: string, progress: Progress): Promise<void> {
    await mkdir(dirname(file), { recursive: true });
    await replaceFile(file, `${JSON.stringify({ version: 1, plan: this.plan, ...progress })}\n`);
  }
}
