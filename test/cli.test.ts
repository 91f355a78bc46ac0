import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { jsonLines, rowsAbout, taskAbout } from '../harness/tasks';
import { writeTinyModel } from '../harness/tiny-model';
import { CLI, commandLine } from './support/command-line';
import { scratch } from './support/scratch';

const here = scratch();
const uqg = await commandLine(here, 'tiny');

await writeTinyModel(join(here, 'tiny'));
const damaged = join(await writeTinyModel(join(here, 'damaged')), 'model.safetensors');
const bytes = readFileSync(damaged);
writeFileSync(damaged, bytes.fill(0xff, bytes.length - 400));
for (const subject of ['bridge', 'harbour']) {
  writeFileSync(join(here, `${subject}.jsonl`), jsonLines(taskAbout(subject, 16, 2, 30)));
}
writeFileSync(join(here, 'broken.jsonl'), `${jsonLines(rowsAbout('city', 2))}{"passage": \n`);
writeFileSync(join(here, 'bare.jsonl'), jsonLines(rowsAbout('city', 2, { question: undefined })));

const QUICK =
  '--device cpu --threads 1 --epochs 4 --learning-rate 0.02 --batch-size 4 --replay-size 5';
const first = uqg(`train bridge.jsonl --name bridge --model tiny ${QUICK} --json`);
const second = uqg(`train harbour.jsonl --name harbour ${QUICK}`);

describe('after two tasks', () => {
  test('train has printed events, ending with the summary', () => {
    expect(first.status, first.stderr).toBe(0);
    expect(new Set(first.rows.map(({ event }) => event))).toEqual(
      new Set(['start', 'step', 'epoch', 'summary']),
    );
    expect(first.rows.at(-1)).toMatchObject({ event: 'summary', name: 'bridge' });
    expect(second.stdout).toMatch(/5 replayed[^]*penalty[^]*Learned "harbour"[^]*bridge +30 /);
  });

  test('tasks lists them', () => {
    const { rows } = uqg('tasks --json');
    expect(rows).toMatchObject([{ name: 'bridge', lambda: 0, similarity: 0 }, { name: 'harbour' }]);
    expect(rows[1].lambda).toBeGreaterThan(0);
    expect(uqg('tasks').stdout).toMatch(/^task .*\nbridge .*\nharbour .*\n$/);
  });

  test('replay shows the kept rows', () => {
    expect(uqg('replay --json').rows).toHaveLength(10);
    const kept = { task: 'harbour', difficulty: expect.any(Number), split: 'train' };
    expect(uqg('replay harbour --json').rows).toMatchObject(Array(5).fill(kept));
  });

  test('evaluate scores each task, or a file', () => {
    const { rows } = uqg('evaluate --device cpu --threads 1 --json');
    expect(rows).toMatchObject([
      { task: 'bridge', rows: 30 },
      { task: 'harbour', rows: 30 },
    ]);
    expect(rows[1].rougeL).toBeGreaterThan(0);
    expect(rows).toEqual(uqg('tasks --json').rows[1].scores);
    expect(uqg('evaluate harbour.jsonl --device cpu --threads 1 --json').rows).toEqual([
      { ...rows[1], task: 'harbour.jsonl' },
    ]);
  });

  test('generate writes one question a row, in order, and keeps the gold one', () => {
    const { rows } = uqg(
      'generate bridge.jsonl --limit 5 --no-check --device cpu --threads 1 --json',
    );
    const expected = taskAbout('bridge').slice(0, 5);
    expect(rows).toMatchObject(
      expected.map(({ id, question }) => ({
        id,
        references: [question],
        origin: 'model',
        score: expect.any(Number),
      })),
    );
  });

  test('generate reads prose from stdin', () => {
    const { rows } = uqg(
      'generate - --answer 1931 --device cpu --threads 1 --json',
      'The bridge was built in 1931.',
    );
    expect(rows).toMatchObject([{ format: 'extractive', answer: '1931', answerStart: 24 }]);
  });

  test('export-model writes a folder that brings its input format to another project', () => {
    expect(
      uqg(
        'train bridge.jsonl --name b|c --model tiny --preset paper --project paper --epochs 1 --device cpu --threads 1',
      ).status,
    ).toBe(0);
    expect(uqg('export-model out --project paper --json').rows).toMatchObject([{ tasks: ['b|c'] }]);
    expect(readdirSync(join(here, 'out'))).toEqual(
      expect.arrayContaining(['config.json', 'model.safetensors', 'tokenizer.json']),
    );
    expect(readFileSync(join(here, 'out/README.md'), 'utf8')).toMatch(
      /\| b\\\|c \| strider \| 16 \| 30 [^]*\n {4}Answer: ANSWER Passage: PASSAGE\n/,
    );
    const generate = (flags: string, writer: string) => {
      const { rows } = uqg(
        `generate bridge.jsonl --limit 3 --device cpu --threads 1 --json ${flags}`,
      );
      expect(rows.map((row) => row.writer)).toEqual([writer, writer, writer]);
      return rows.map((row) => ({ ...row, writer: undefined }));
    };
    const own = generate('--project paper', 'tiny after b|c');
    expect(generate('--model out --project elsewhere', 'out')).toEqual(own);
    expect(generate('--model out --project elsewhere --preset default', 'out')).not.toEqual(own);
  });
});

test('evaluate leaves out the training rows of a dataset with no test split', () => {
  writeFileSync(join(here, 'untested.jsonl'), jsonLines(taskAbout('city', 9, 4, 0)));
  expect(uqg('evaluate untested.jsonl --device cpu --threads 1 --json').rows).toMatchObject([
    { rows: 4 },
  ]);
});

test('train goes on when nobody reads its events', async () => {
  const command = `train bridge.jsonl --name unread --model tiny --project unread ${QUICK} --json`;
  const child = spawn(process.execPath, [CLI, ...command.split(' ')], { cwd: here });
  child.stdout.destroy();
  expect(await once(child, 'exit')).toEqual([0, null]);
  expect(uqg('tasks --project unread --json').rows).toMatchObject([{ name: 'unread' }]);
});

test('devices has one that auto takes', () => {
  const { rows } = uqg('devices --json');
  expect(rows.map(({ device }) => device)).toEqual(['cpu', 'webgpu', 'tensorflow']);
  expect(rows.filter(({ auto }) => auto)).toHaveLength(1);
});

test('a broken row is reported with its line, and the rest are used', () => {
  const { status, rows, stderr } = uqg('generate broken.jsonl --device cpu --threads 1 --json');
  expect([status, rows.length]).toEqual([0, 2]);
  expect(stderr).toContain('broken.jsonl:3: skipped');
});

test.each([
  ['generate bridge.jsonl --beams 0', 2, /whole number/],
  ['generate -', 2, /standard input holds no prose/],
  ['generate missing.txt', 2, /missing\.txt/],
  ['generate broken.jsonl --strict', 2, /broken\.jsonl:3/],
  ['generate bridge.jsonl --model ./nowhere', 2, /no model folder at "\.\/nowhere"/],
  ['generate bridge.jsonl --model some/model', 1, /HF_HUB_OFFLINE/],
  ['generate bridge.jsonl --device tensorflow', 1, /not installed.*uqg setup-tensorflow/],
  ['generate bridge.jsonl --model damaged --device cpu --threads 1', 1, /weights are damaged/],
  ['train bridge.jsonl', 2, /--name/],
  ['train bare.jsonl --name bare', 2, /bare\.jsonl:1: skipped[^]*no row can be trained on/],
  ['train bridge.jsonl --name wild --learning-rate 1e30 --device cpu --threads 1', 1, /NaN/],
  ['replay river', 2, /no task named "river"\. It has "bridge", "harbour"/],
  ['evaluate --project empty', 2, /learned no task yet/],
  ['export-model tiny', 2, /tiny is in use/],
])('uqg %s exits with %i and says why', (command, status, message) => {
  const result = uqg(command);
  expect(result.stderr).toMatch(message);
  expect(result.stderr).not.toMatch(/\n +at /);
  expect(result.status).toBe(status);
});
