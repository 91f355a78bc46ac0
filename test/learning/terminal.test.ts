// The learning commands of `uqg`, as a scheduler or a script meets them.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jsonLines, taskAbout } from '../../harness/tasks';
import { writeTinyModel } from '../../harness/tiny-model';
import { CLI } from '../support/command-line';
import { needsPosix } from '../support/needs';
import { scratch } from '../support/scratch';

const project = scratch();
await writeTinyModel(join(project, 'tiny'));
writeFileSync(join(project, 'river.jsonl'), jsonLines(taskAbout('river', 2000, 2, 3)));

const TRAIN = 'train river.jsonl --name river --model tiny --device cpu --threads 1 --beams 1';
const words = (command: string) => [CLI, ...command.split(' ')];
const uqg = (command: string) =>
  spawnSync(process.execPath, words(command), { cwd: project, encoding: 'utf8' });

test('a terminated trainer frees the project, and says so', needsPosix, async () => {
  const trainer = spawn(process.execPath, words(`${TRAIN} --epochs 500`), { cwd: project });
  await once(trainer.stdout, 'data');
  const lock = join(project, '.uqg/learned/trainer.lock');
  expect(existsSync(lock)).toBe(true);
  trainer.kill('SIGTERM');
  expect(await once(trainer, 'exit')).toEqual([null, 'SIGTERM']);
  expect(existsSync(lock)).toBe(false);
  expect(readFileSync(join(project, '.uqg/learned/run.jsonl'), 'utf8')).toContain(
    '"state":"stopped"',
  );
});

test('a budget says how many rows it took, and a rollback undoes the task', () => {
  expect(uqg(`${TRAIN} --minutes 1e-9`).stdout).toContain('16 of 2000 training rows');
  expect(uqg('rebuild --model tiny --device cpu --estimate').stdout).toMatch(/^16 training rows/);
  expect(JSON.parse(uqg('rollback river --json').stdout)).toEqual({
    undone: ['river'],
    questions: 0,
  });
});

test.each([
  ['rollback sea', /no task named "sea"/],
  ['train --name sea', /path or --set/],
  ['train --name sea --set sea', /No accepted question is waiting to be learned in the set "sea"/],
  [`${TRAIN} --minutes 0`, /above 0/],
  ['rebuild', /nothing to rebuild/],
])('uqg %s is bad usage', (command, message) => {
  expect(uqg(command)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});
