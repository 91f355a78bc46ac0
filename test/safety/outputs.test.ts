// What the commands that write may replace, and what they let out.
import fs from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { jsonLines, rowsAbout, taskAbout } from '../../harness/tasks';
import { writeTinyModel } from '../../harness/tiny-model';
import { accept } from '../project/questions';
import { commandLine } from '../support/command-line';
import { contentsOf, learn, textUnder } from '../support/learning';
import { needsPosix } from '../support/needs';
import { scratch } from '../support/scratch';

const here = scratch();
const uqg = await commandLine(here);
const model = await writeTinyModel(scratch());
const read = (name: string) => fs.readFileSync(join(here, name), 'utf8');
function write(name: string, text: string) {
  fs.mkdirSync(dirname(join(here, name)), { recursive: true });
  fs.writeFileSync(join(here, name), text);
}
write('data/rows.jsonl', jsonLines(rowsAbout('bridge', 30)));
await accept(here, rowsAbout('harbour', 3));
const TINY = `--model ${model} --device cpu --threads 1 --beams 2`;

describe.each([
  ['export', 'export'],
  ['convert', 'convert data/rows.jsonl'],
  ['augment', `augment data/rows.jsonl --limit 1 ${TINY}`],
])('%s -o', (name, command) => {
  test("replaces its own output, and needs --force for the author's file", () => {
    const run = (flags = '') => uqg(`${command} -o ${name}.jsonl${flags}`);
    expect([run().status, run().status]).toEqual([0, 0]);
    write(`${name}.jsonl`, `${read(`${name}.jsonl`)}edited\n`);
    expect(run()).toMatchObject({ status: 2, stderr: expect.stringContaining('--force') });
    expect(read(`${name}.jsonl`)).toContain('edited');
    expect(run(' --force').status).toBe(0);
    expect(read(`${name}.jsonl`)).not.toContain('edited');
  });

  test('writes nothing into .uqg, by any path or force', () => {
    const before = contentsOf(join(here, '.uqg'));
    const log = Object.keys(before).find((file) => file.endsWith('.jsonl'))!;
    fs.symlinkSync(join(here, '.uqg'), join(here, `${name}-link`), 'junction');
    for (const output of [`.uqg/${log}`, `${name}-link/new/rows.jsonl`]) {
      expect(uqg(`${command} -o ${output} --force`).stderr).toContain("a project's own files");
    }
    expect(contentsOf(join(here, '.uqg'))).toEqual(before);
  });
});

test("one command does not replace another's output", () => {
  uqg('export -o both.jsonl');
  expect(uqg('convert data/rows.jsonl -o both.jsonl').status).toBe(2);
});

test.each([
  `generate data/rows.jsonl ${TINY} -o`,
  `export-model ${TINY.replace(' --beams 2', '')}`,
])('nor does %s write into .uqg', (command) => {
  expect(uqg(`${command} .uqg/reviews/new.jsonl`).status).toBe(2);
  expect(fs.existsSync(join(here, '.uqg/reviews/new.jsonl'))).toBe(false);
});

test('a private file stays private', needsPosix, () => {
  uqg('export -o private.csv');
  fs.chmodSync(join(here, 'private.csv'), 0o600);
  expect(uqg('export -o private.csv').status).toBe(0);
  expect(fs.statSync(join(here, 'private.csv')).mode & 0o777).toBe(0o600);
});

test("splits leave none of another layout behind, and spare the author's", () => {
  const split = (to: string) => uqg(`convert data/rows.jsonl --splits --to ${to} -o splits`);
  expect([split('csv').status, split('jsonl').status]).toEqual([0, 0]);
  const names = ['README.md', 'dev.jsonl', 'test.jsonl', 'train.jsonl'];
  expect(fs.readdirSync(join(here, 'splits')).sort()).toEqual(names);
  write('splits/test.json', '{}');
  expect(split('jsonl').stderr).toMatch(/test\.json is there already/);
  expect(read('splits/test.json')).toBe('{}');
});

test('output does not land in its input through a link', () => {
  fs.symlinkSync(join(here, 'data'), join(here, 'alias'), 'junction');
  write('elsewhere/more.jsonl', jsonLines(rowsAbout('city', 1)));
  write('linking/rows.jsonl', jsonLines(rowsAbout('year', 1)));
  fs.symlinkSync(join(here, 'elsewhere'), join(here, 'linking/more'), 'junction');
  for (const command of [
    'convert data -o alias/new/all.jsonl',
    'convert linking -o elsewhere/all.jsonl',
    `generate data ${TINY} -o alias/all.jsonl`,
  ]) {
    expect(uqg(command).stderr).toContain('over or among the input');
  }
});

describe('no path of this machine', () => {
  const outside = join(scratch(), 'outside.jsonl');
  fs.writeFileSync(outside, jsonLines(taskAbout('river', 4, 1, 1)));
  const places = [here, dirname(outside)]
    .map((path) => basename(path))
    .concat(JSON.stringify(model).slice(1, -1));
  const leaked = (text: string) => places.filter((place) => text.includes(place));

  test('is in the rows that any command writes or prints', () => {
    const inside = join(here, 'data/rows.jsonl');
    uqg(`convert ${inside} --splits -o written/splits`);
    uqg(`convert ${relative(here, outside)} -o written/rows.csv`);
    uqg(`augment ${outside} ${TINY} -o written/augmented.jsonl`);
    uqg(`generate ${outside} ${TINY} --no-check -o written/generated.jsonl`);
    const { stdout } = uqg(`answer ${outside} ${TINY.replace(' --beams 2', '')} --json`);
    expect(fs.readdirSync(join(here, 'written'))).toHaveLength(5);
    expect(leaked(textUnder(join(here, 'written')) + stdout)).toEqual([]);
    expect(read('written/splits/train.jsonl')).toContain('"file":"data/rows.jsonl"');
    expect(stdout).toContain('"file":"outside.jsonl"');
  });

  test('is in an exported model', async () => {
    const config = JSON.stringify({ name_or_path: model, model_max_length: 512 });
    fs.writeFileSync(join(model, 'tokenizer_config.json'), config);
    const settings = JSON.parse(fs.readFileSync(join(model, 'config.json'), 'utf8'));
    fs.writeFileSync(
      join(model, 'config.json'),
      JSON.stringify({ ...settings, _name_or_path: model }),
    );
    await learn(here, 'river', { model, data: outside });
    for (const kind of ['continuable', 'adapter']) {
      expect(uqg(`export-model ${kind} --${kind} --device cpu`).status).toBe(0);
      expect(leaked(textUnder(join(here, kind)))).toEqual([]);
      expect(read(`${kind}/tokenizer_config.json`)).toContain('model_max_length');
    }
    expect(JSON.parse(read('adapter/adapter_config.json')).base_model_name_or_path).toBe(
      basename(model),
    );
  });
});
