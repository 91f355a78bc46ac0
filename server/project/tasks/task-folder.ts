import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import * as z from 'zod';
import type { Weights } from '../../backends/backend';
import { ADAPTER_CONFIG_FILE, ADAPTER_WEIGHTS_FILE } from '../../models/adapter';
import { adapterConfigText } from '../../models/adapter-config';
import { describeLike } from '../../models/model-folder';
import { readHeader, safetensorsBytes } from '../../models/safetensors';
import type { Trainee } from '../../models/tuning';
import { checkedWeights, WEIGHTS_FILE } from '../../models/weights';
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
  /** The starter's own questions, on which it keeps up what the task does not teach. */
  'progress/rehearsed': Example[];
}

const OPTIONAL: (keyof StoredRows)[] = ['marks', 'progress/rehearsed'];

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
  /** A model's config and tokenizer, with its weights or with an adapter in PEFT's layout. */
  readonly model: string;
  /** In a first task that was imported, the model under its adapter, if no hub has that. */
  readonly base: string;
  /** What is needed only until the task is learned. */
  readonly progress: string;

  constructor(
    readonly project: string,
    readonly name: string,
  ) {
    this.path = join(layoutOf(project).learned, name);
    this.model = join(this.path, 'model');
    this.base = join(this.path, 'base');
    this.progress = join(this.path, PROVISIONAL);
  }

  /** Starts the folder of the project's `number`th task, with the config and tokenizer of `model`. */
  static async create(project: string, number: number, model: string): Promise<TaskFolder> {
    const folder = new TaskFolder(project, `task-${number}-${randomBytes(4).toString('hex')}`);
    await folder.makeProvisional();
    await describeLike(folder.model, model);
    return folder;
  }

  async writeWeights({ network, adapter }: Trainee, weights: Weights, best: Best): Promise<void> {
    const metadata = { best: JSON.stringify(best), ...(adapter && { base: adapter.base }) };
    const write = (file: string, content: string | AsyncIterable<Uint8Array>): Promise<void> =>
      replaceFile(join(this.model, file), content);
    if (adapter) await write(ADAPTER_CONFIG_FILE, adapterConfigText(adapter.config));
    const file = adapter ? ADAPTER_WEIGHTS_FILE : WEIGHTS_FILE;
    await write(file, safetensorsBytes(network.shapes, weights, metadata));
  }

  async readWeights({ network }: Trainee): Promise<Weights> {
    const { tensors } = await readHeader(this.weightsFile, REMEDY);
    return checkedWeights(tensors, network.shapes, this.weightsFile, REMEDY);
  }

  /** The weights may be newer than the checkpoint, so they say themselves how good they are. */
  async readBest(): Promise<Best | undefined> {
    const path = this.weightsFile;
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
    return existsSync(this.weightsFile);
  }

  get weightsFile(): string {
    const adapter = join(this.model, ADAPTER_WEIGHTS_FILE);
    return existsSync(adapter) ? adapter : join(this.model, WEIGHTS_FILE);
  }

  private hasRows(kind: keyof StoredRows): boolean {
    return existsSync(this.rowsPath(kind));
  }

  /** The rows as they were written. */
  async readRows<Kind extends keyof StoredRows>(kind: Kind): Promise<StoredRows[Kind]> {
    const rows: unknown[] = [];
    if (OPTIONAL.includes(kind) && !this.hasRows(kind)) return [];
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
