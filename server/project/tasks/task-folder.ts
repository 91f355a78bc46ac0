import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import * as z from 'zod';
import type { Weights } from '../../backends/backend';
import type { Shapes } from '../../backends/ops';
import { describeLike } from '../../models/model-folder';
import { readHeader, safetensorsBytes } from '../../models/safetensors';
import { WEIGHTS_FILE } from '../../models/weights';
import type { Example } from '../../records/example';
import { Best, type Curve, StoredCurve } from '../../records/run-events';
import type { KeptRow, ReplayMark } from '../../records/task';
import { renameWhenFree, replaceFile } from '../../system/atomic';
import { InputError, messageOf } from '../../system/errors';
import { parseJson, readJson } from '../../system/json-file';
import { layoutOf } from '../layout';
import { PROVISIONAL } from './history';

const ROWS_PER_WRITE = 1000;
const REMEDY = 'Restore the file, or roll its task back.';
const START_OVER = 'Restore the file, or delete its "learned" folder to train afresh.';

/** The rows that a learned task keeps. */
export const KINDS = ['train', 'replay', 'marks', 'dev', 'test'] as const;

export interface StoredRows {
  /** Hardest first. Later tasks never read these: the inspector and a rebuild do. */
  train: KeptRow[];
  replay: KeptRow[];
  marks: (KeptRow & { mark: ReplayMark })[];
  dev: Example[];
  test: Example[];
  /** Until the task is learned: its new rows and the earlier tasks' kept ones, as they were planned. */
  'progress/train': Example[];
  'progress/kept': Example[];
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

/** All that one task leaves behind: its model and its rows. */
export class TaskFolder {
  readonly path: string;
  /** A model folder in the Hugging Face layout. */
  readonly model: string;
  /** What is needed only until the task is learned. */
  readonly progress: string;

  constructor(
    readonly project: string,
    readonly name: string,
  ) {
    this.path = join(layoutOf(project).learned, name);
    this.model = join(this.path, 'model');
    this.progress = join(this.path, PROVISIONAL);
  }

  /** Starts the folder of the project's `number`th task, with the config and tokenizer of `model`. */
  static async create(project: string, number: number, model: string): Promise<TaskFolder> {
    const folder = new TaskFolder(project, `task-${number}-${randomBytes(4).toString('hex')}`);
    await folder.makeProvisional();
    await describeLike(folder.model, model);
    return folder;
  }

  writeWeights(shapes: Shapes, weights: Weights, best: Best): Promise<void> {
    const bytes = safetensorsBytes(shapes, weights, { best: JSON.stringify(best) });
    return replaceFile(join(this.model, WEIGHTS_FILE), bytes);
  }

  /** The weights may be newer than the checkpoint, so they say themselves how good they are. */
  async readBest(): Promise<Best | undefined> {
    const path = join(this.model, WEIGHTS_FILE);
    const { best } = this.hasWeights() ? (await readHeader(path, REMEDY)).metadata : {};
    return best === undefined ? undefined : parseJson(best, Best, path, REMEDY);
  }

  /** Comes before the change of the index that adds or drops the task. */
  async makeProvisional(): Promise<void> {
    await mkdir(this.progress, { recursive: true });
  }

  /** It is renamed first: half of a folder must not pass for a learned task. */
  async remove(): Promise<void> {
    const trash = `${this.path}.${randomBytes(4).toString('hex')}.tmp`;
    await renameWhenFree(this.path, trash);
    await rm(trash, { recursive: true, maxRetries: 5 });
  }

  removeModel(): Promise<void> {
    return rm(this.model, { recursive: true, force: true });
  }

  hasWeights(): boolean {
    return existsSync(join(this.model, WEIGHTS_FILE));
  }

  private hasRows(kind: keyof StoredRows): boolean {
    return existsSync(this.rowsPath(kind));
  }

  /** The rows as they were written. */
  async readRows<Kind extends keyof StoredRows>(kind: Kind): Promise<StoredRows[Kind]> {
    const rows: unknown[] = [];
    if (kind === 'marks' && !this.hasRows(kind)) return [];
    const path = this.rowsPath(kind);
    const file = await open(path).catch((error: unknown) => {
      throw new InputError(`${path} cannot be read (${messageOf(error)}). ${REMEDY}`);
    });
    try {
      let number = 0;
      for await (const line of file.readLines()) {
        number++;
        if (line) rows.push(parseJson(line, Row, `${path}:${number}`, REMEDY));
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
