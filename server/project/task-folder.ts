import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { z } from 'zod';
import type { Weights } from '../backends/backend';
import type { Shapes } from '../backends/ops';
import type { Example } from '../datasets/example';
import { InputError, messageOf } from '../errors';
import { parseJson, readJson } from '../json-file';
import type { Curve } from '../learning/curve';
import type { KeptRow, ReplayMark } from '../learning/task';
import { WEIGHTS_FILE } from '../models/checkpoint';
import { safetensorsBytes } from '../models/safetensors';
import { replaceFile } from './atomic';
import { START_OVER } from './history';
import { layoutOf } from './layout';
import { describeLike } from './model-folder';

const ROWS_PER_WRITE = 1000;

export interface StoredRows {
  /** Hardest first. Later tasks never read these: the inspector and a rebuild do. */
  train: KeptRow[];
  replay: KeptRow[];
  marks: (KeptRow & { mark: ReplayMark })[];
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

const StoredCurve = z.object({
  points: z.array(z.object({ step: z.int(), loss: z.number(), penalty: z.number() })),
  epochs: z.array(
    z.object({ epoch: z.int(), step: z.int(), loss: z.number(), devLoss: z.number().optional() }),
  ),
});

/** All that one task leaves behind: its model and its rows. */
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
    await describeLike(folder.model, model);
    return folder;
  }

  writeWeights(shapes: Shapes, weights: Weights): Promise<void> {
    return replaceFile(join(this.model, WEIGHTS_FILE), safetensorsBytes(shapes, weights));
  }

  removeModel(): Promise<void> {
    return rm(this.model, { recursive: true, force: true });
  }

  hasWeights(): boolean {
    return existsSync(join(this.model, WEIGHTS_FILE));
  }

  hasRows(kind: keyof StoredRows): boolean {
    return existsSync(this.rowsPath(kind));
  }

  /** The rows as they were written. A task with no training rows stored has its replay set. */
  async readRows<Kind extends keyof StoredRows>(kind: Kind): Promise<StoredRows[Kind]> {
    const rows: unknown[] = [];
    if (kind === 'marks' && !this.hasRows(kind)) return [];
    const path = this.rowsPath(kind === 'train' && !this.hasRows(kind) ? 'replay' : kind);
    const file = await open(path).catch((error: unknown) => {
      throw new InputError(`${path} cannot be read (${messageOf(error)}). ${START_OVER}`);
    });
    try {
      let number = 0;
      for await (const line of file.readLines()) {
        number++;
        if (line) rows.push(parseJson(line, Row, `${path}:${number}`, START_OVER));
      }
    } finally {
      await file.close();
    }
    return rows as StoredRows[Kind];
  }

  writeRows<Kind extends keyof StoredRows>(kind: Kind, rows: StoredRows[Kind]): Promise<void> {
    return replaceFile(this.rowsPath(kind), Readable.from(chunksOf(rows)));
  }

  /** Nothing, for a task that left none. */
  async readCurve(): Promise<Curve | undefined> {
    const path = join(this.path, 'curve.json');
    return existsSync(path) ? readJson(path, StoredCurve, 'Delete the file.') : undefined;
  }

  writeCurve(curve: Curve): Promise<void> {
    return replaceFile(join(this.path, 'curve.json'), JSON.stringify(curve));
  }

  readProvenance(): Promise<Provenance> {
    return readJson(join(this.path, 'provenance.json'), Provenance, START_OVER);
  }

  writeProvenance(provenance: Provenance): Promise<void> {
    return replaceFile(join(this.path, 'provenance.json'), JSON.stringify(provenance));
  }

  private rowsPath(kind: keyof StoredRows): string {
    return join(this.path, `${kind}.jsonl`);
  }
}

/** A large dataset is longer than a string may be. */
function* chunksOf(rows: readonly Example[]): Generator<Buffer> {
  for (let start = 0; start < rows.length; start += ROWS_PER_WRITE) {
    // Readers of lines take these two separators, which JSON leaves bare, for line ends.
    const lines = rows.slice(start, start + ROWS_PER_WRITE).map((row) => JSON.stringify(row));
    const text = lines.join('\n').replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029');
    yield Buffer.from(`${text}\n`);
  }
}
