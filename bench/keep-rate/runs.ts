import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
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

/** Runs a build on a document, unless it has asked about it, in a new project or a trained one. */
export function writeRun(
  document: string,
  work: string,
  build: string,
  cli: string,
  project = temporaryFolder(),
  more: string[] = [],
): void {
  const name = basename(document);
  const output = runFile(work, build, name);
  if (existsSync(output)) return;
  mkdirSync(dirname(output), { recursive: true });
  const flags = ['--count', `${COUNT}`, '--format', FORMATS.join(), '--threads', '1', '--json'];
  const command = [cli, 'generate', document, ...flags, ...more];
  const started = performance.now();
  writeFileSync(output, execFileSync(process.execPath, command, { cwd: project }));
  console.log(`${name}: ${((performance.now() - started) / 1000).toFixed(1)} s`);
}

export function questionsIn(work: string, build: string, name: string): Question[] {
  return linesOf(runFile(work, build, name)).map((line) => JSON.parse(line) as Question);
}

function runFile(work: string, build: string, name: string): string {
  return join(work, 'runs', build, `${name}.jsonl`);
}

export function buildsIn(work: string): string[] {
  return readdirSync(join(work, 'runs')).sort();
}

/** Every build's questions on a document, shuffled in the same way on each call. */
export function entriesOn(name: string, work: string): Entry[] {
  const entries = buildsIn(work).flatMap((build) =>
    questionsIn(work, build, name).map((question, place) => ({ build, place, question })),
  );
  const seed = Buffer.from(name).reduce((sum, byte) => sum + byte);
  return new Random(seed).shuffled(entries).map((entry, at) => ({ ...entry, number: at + 1 }));
}

export function linesOf(path: string): string[] {
  return readFileSync(path, 'utf8').split(/\r?\n/).filter(Boolean);
}
