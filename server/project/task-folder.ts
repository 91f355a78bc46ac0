import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Weights } from '../backends/backend';
import type { Shapes } from '../backends/ops';
import type { Example } from '../datasets/example';
import { InputError, messageOf } from '../errors';
import { parseJson, readJson } from '../json-file';
import type { KeptRow } from '../learning/task';
import { DESCRIPTION_FILES, WEIGHTS_FILE } from '../models/checkpoint';
import { safetensorsBytes } from '../models/safetensors';
import { replaceFile } from './atomic';
import { START_OVER } from './history';
import { layoutOf } from './layout';

export interface StoredRows {
  replay: KeptRow[];
  dev: Example[];
  test: Example[];
}

const Provenance = z.object({
  /** The ids of the reviewed questions that the task was made of. */
  questions: z.array(z.string()),
  /** The keys of the task's passages, so that later tasks leave each where it is. */
  passages: z.object({
    train: z.array(z.string()),
    dev: z.array(z.string()),
    test: z.array(z.string()),
  }),
});
export type Provenance = z.infer<typeof Provenance>;

const Row = z.looseObject({
  id: z.string(),
  passage: z.string(),
  distractors: z.array(z.string()),
});

/** All that one task leaves behind: its model, and the few rows that later tasks need. */
export class TaskFolder {
  readonly path: string;
  /** A model folder in the Hugging Face layout. */
  readonly model: string;

  constructor(
    project: string,
    readonly name: string,
  ) {
    this.path = join(layoutOf(project).learned, name);
    this.model = join(this.path, 'model');
  }

  /** Starts the folder of the project's `number`th task, with the config and tokenizer of `model`. */
  static async create(project: string, number: number, model: string): Promise<TaskFolder> {
    const folder = new TaskFolder(project, `task-${number}-${randomBytes(4).toString('hex')}`);
    await mkdir(folder.model, { recursive: true });
    for (const file of DESCRIPTION_FILES.filter((name) => existsSync(join(model, name)))) {
      await replaceFile(join(folder.model, file), await readFile(join(model, file)));
    }
    return folder;
  }

  writeWeights(shapes: Shapes, weights: Weights): Promise<void> {
    return replaceFile(join(this.model, WEIGHTS_FILE), safetensorsBytes(shapes, weights));
  }

  removeModel(): Promise<void> {
    return rm(this.model, { recursive: true, force: true });
  }

  /** The rows as they were when the task was learned. */
  async readRows<Kind extends keyof StoredRows>(kind: Kind): Promise<StoredRows[Kind]> {
    const path = join(this.path, `${kind}.jsonl`);
    const text = await readFile(path, 'utf8').catch((error: unknown) => {
      throw new InputError(`${path} cannot be read (${messageOf(error)}). ${START_OVER}`);
    });
    const rows = text
      .split('\n')
      .flatMap((line, at) => (line ? [parseJson(line, Row, `${path}:${at + 1}`, START_OVER)] : []));
    return rows as unknown as StoredRows[Kind];
  }

  writeRows<Kind extends keyof StoredRows>(kind: Kind, rows: StoredRows[Kind]): Promise<void> {
    const lines = rows.map((row) => `${JSON.stringify(row)}\n`);
    return replaceFile(join(this.path, `${kind}.jsonl`), lines.join(''));
  }

  readProvenance(): Promise<Provenance> {
    return readJson(join(this.path, 'provenance.json'), Provenance, START_OVER);
  }

  writeProvenance(provenance: Provenance): Promise<void> {
    return replaceFile(join(this.path, 'provenance.json'), JSON.stringify(provenance));
  }
}
