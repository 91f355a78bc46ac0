import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FORMATS } from '../../server/records/example';
import type { Question } from '../../server/records/question';
import { Random } from '../../server/system/random';
import { temporaryFolder } from '../python';

export const COUNT = 12;

/** A question, with its place in its build's run. Its `number` tells a labeller neither. */
export interface Entry {
  number: number;
  build: string;
  place: number;
  question: Question;
}

/** Runs a build on each document that it has not yet asked about. */
export function writeRuns(documents: string, work: string, build: string, cli: string): void {
  const folder = join(work, 'runs', build);
  mkdirSync(folder, { recursive: true });
  for (const name of readdirSync(documents)) {
    const output = join(folder, `${name}.jsonl`);
    if (existsSync(output)) continue;
    const flags = ['--count', `${COUNT}`, '--format', FORMATS.join(), '--json'];
    const command = [cli, 'generate', join(documents, name), ...flags];
    const started = performance.now();
    writeFileSync(output, execFileSync(process.execPath, command, { cwd: temporaryFolder() }));
    console.log(`${name}: ${((performance.now() - started) / 1000).toFixed(1)} s`);
  }
}

export function buildsIn(work: string): string[] {
  return readdirSync(join(work, 'runs')).sort();
}

/** Every build's questions on a document, shuffled in the same way on each call. */
export function entriesOn(name: string, work: string): Entry[] {
  const entries = buildsIn(work).flatMap((build) =>
    linesOf(join(work, 'runs', build, `${name}.jsonl`)).map((line, place) => {
      return { build, place, question: JSON.parse(line) as Question };
    }),
  );
  const seed = Buffer.from(name).reduce((sum, byte) => sum + byte);
  return new Random(seed).shuffled(entries).map((entry, at) => ({ ...entry, number: at + 1 }));
}

export function linesOf(path: string): string[] {
  return readFileSync(path, 'utf8').split(/\r?\n/).filter(Boolean);
}
