import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { type ReaderKind, READERS } from '../../records/check';
import { FORMATS } from '../../records/example';
import type { ModelOptions } from '../../records/options';
import type { Query } from '../../records/question';
import { removeFrom, replaceFile } from '../../system/atomic';
import { readVersioned } from '../../system/json-file';
import type { Reporter } from '../../system/reporter';
import { type CheckpointPlace, hasCheckpoint } from '../../training/checkpoints';
import { layoutOf, prepareProject } from '../layout';

const VERSION = 1;

const Question = z.looseObject({
  id: z.string(),
  format: z.enum(FORMATS),
  passage: z.string(),
  question: z.string(),
  distractors: z.array(z.string()),
});

/** How the masked LM and a seq2seq reader did on the same extractive dev rows. */
const Contest = z.object({
  rows: z.array(Question),
  mlmF1: z.number(),
  seq2seqF1: z.number(),
  /** Which seq2seq reader that was: its folder's name, or the starter's. */
  seq2seq: z.string(),
});
export type Contest = Omit<z.infer<typeof Contest>, 'rows'> & { rows: Query[] };

const Stored = z.object({
  folder: z.string().regex(/^\w[\w-]*$/),
  base: z.string(),
  trainedAt: z.string(),
  contest: Contest.optional(),
});

/** A reader that the project trained. */
export interface TunedReader {
  /** A model folder in the Hugging Face layout. */
  path: string;
  base: string;
  trainedAt: string;
  contest?: Contest;
}

export async function readTunedReader(
  project: string,
  kind: ReaderKind,
): Promise<TunedReader | undefined> {
  const file = join(homeOf(project), `${kind}.json`);
  if (!existsSync(file)) return undefined;
  const remedy = 'Delete the file, and train the reader again.';
  const { folder, base, trainedAt, contest } = await readVersioned(file, VERSION, Stored, remedy);
  return { path: join(homeOf(project), folder), base, trainedAt, contest };
}

/** Changes whenever the project's tuned readers do. */
export async function readersStamp({ project }: ModelOptions): Promise<string> {
  const tuned = await Promise.all(READERS.map((kind) => readTunedReader(project, kind)));
  return JSON.stringify(tuned.map((reader) => [reader?.path, reader?.contest?.seq2seq]));
}

/** Makes this the project's reader of its kind, in one step. */
export async function saveTunedReader(
  project: string,
  kind: ReaderKind,
  { path, ...reader }: TunedReader,
): Promise<void> {
  const stored = { version: VERSION, folder: basename(path), ...reader };
  await replaceFile(join(homeOf(project), `${kind}.json`), `${JSON.stringify(stored)}\n`);
}

export interface ReaderFolders {
  /** A new model folder. */
  path: string;
  checkpoints: CheckpointPlace;
}

/**
 * Lends folders to the run with this fingerprint. Afterwards only the saved reader's is kept, and
 * after a failure the checkpoints too.
 */
export async function withReaderFolders<T>(
  project: string,
  { kind, fingerprint }: { kind: ReaderKind; fingerprint: string },
  reporter: Reporter,
  work: (folders: ReaderFolders) => Promise<T>,
): Promise<T> {
  const home = homeOf(project);
  // A reader in a newer format must not be replaced.
  await readTunedReader(project, kind);
  await prepareProject(project);
  const name = `${kind}.progress-${fingerprint}`;
  const checkpoints = { name, progress: join(home, name) };
  await mkdir(checkpoints.progress, { recursive: true });
  await removeFrom(checkpoints.progress, (file) => file.endsWith('.tmp'));
  const isProgress = (each: string): boolean => each.startsWith(`${kind}.progress-`);
  for (const other of (await readdir(home)).filter(isProgress)) {
    const progress = join(home, other);
    if (other === name || !hasCheckpoint({ name: other, progress })) continue;
    reporter.warn(
      'A stopped run had other rows or settings, so this one starts afresh. That one stays in ' +
        `${progress} until this reader is trained.`,
    );
  }
  const path = join(home, `${kind}-${randomBytes(4).toString('hex')}`);
  try {
    const result = await work({ path, checkpoints });
    await removeFrom(home, isProgress);
    return result;
  } finally {
    const kept = (await readTunedReader(project, kind))?.path;
    // Where the index is lost or stale, another folder may hold the only trained reader.
    const isSpare = (folder: string): boolean =>
      kept !== undefined && existsSync(kept) ? folder !== kept : folder === path;
    await removeFrom(home, (each) => each.startsWith(`${kind}-`) && isSpare(join(home, each)));
  }
}

function homeOf(project: string): string {
  return join(layoutOf(project).local, 'readers');
}
