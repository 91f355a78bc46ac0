// What the product (product.ts) and its peers (peer.py) are asked to do, each in its own process.
import { execFileSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { Pair } from '../../server/backends/backend';
import { jsonFile, python } from '../python';

export const THREADS = availableParallelism();
export const ROUNDS = 3;

interface Common {
  /** A model's folder. */
  model: string;
  threads: number;
}

/** Steps with dropout, clipping and AdamW, after an untimed one on `warmUp`. */
export interface Training extends Common {
  kind: 'train';
  warmUp: Pair[];
  batches: Pair[][];
  ewc?: boolean;
  /** The folder of an adapter to train on the frozen model. Absent: every weight is trained. */
  adapter?: string;
}

/** Beam search on each list of prompts, after an untimed one on the first prompt. */
export interface Generation extends Common {
  kind: 'generate';
  prompts: number[][][];
  beams: number;
  maxTokens: number;
  /** The folder of the model as CTranslate2 converted it, or is to. Absent: transformers. */
  ctranslate2?: string;
}

export interface Timing {
  /** For each batch, or each list of prompts. */
  seconds: number[];
  peakBytes: number;
  /** What EWC adds to one of the product's steps. */
  penaltySeconds?: number;
}

export function timeProduct(job: Training | Generation): Timing {
  const parameters = ['--import', 'tsx', join(__dirname, 'product-main.ts'), jsonFile(job)];
  return JSON.parse(execFileSync(process.execPath, parameters, { encoding: 'utf8' })) as Timing;
}

export function timePeer(job: Training | Generation): Timing {
  return JSON.parse(python('speed/peer.py', jsonFile(job))) as Timing;
}

export async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}
