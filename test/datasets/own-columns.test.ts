import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeTinyModel } from '../../harness/tiny-model';
import { commandLine } from '../support/command-line';
import { CAFE, fileOf, folderOf, jsonLines, read } from './files';

const OWN = { difficulty: 'hard', tags: ['a', 'b'], marks: 2, source: 'page 4', set: 'Week 1' };
const row = { id: 'q1', passage: CAFE, question: 'When did it open?', answer: '1974', ...OWN };
const here = folderOf({
  'rows.jsonl': jsonLines(row),
  'open.jsonl': jsonLines({
    id: 'q2',
    passage: CAFE,
    answer: '1974',
    split: 'test',
    score: 5,
    ...OWN,
  }),
});
const uqg = await commandLine(here);
await writeTinyModel(join(here, 'tiny'));
const TINY = '--model tiny --device cpu --threads 1';
const rowsIn = (name: string) =>
  readFileSync(join(here, name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

describe("the author's own columns", () => {
  test.each(['jsonl', 'json', 'csv'])('go through .%s and back', (extension) => {
    uqg(`convert rows.jsonl -o out.${extension}`);
    const inCells = extension === 'csv' ? { tags: '["a","b"]', marks: '2' } : {};
    expect(uqg(`convert out.${extension} --json`).rows).toMatchObject([{ ...row, ...inCells }]);
  });

  test("include a source that says more than a place, and a SQuAD article's title", () => {
    const own = {
      source: { file: 'book.pdf', page: 4 },
      task: 'reading',
      difficulty: 3,
      title: 'Cafés',
    };
    const { rows } = uqg(`convert ${fileOf('rows.jsonl', jsonLines({ ...row, ...own }))} --json`);
    uqg(`convert ${fileOf('ours.jsonl', jsonLines(...rows))} -o titled.json`);
    expect(JSON.parse(readFileSync(join(here, 'titled.json'), 'utf8')).data[0].title).toBe('Cafés');
    expect(uqg('convert titled.json --json').rows).toMatchObject([own]);
  });

  test('are tags in a Moodle quiz', () => {
    expect(uqg('convert rows.jsonl --to gift').stdout).toContain(
      '[tag:a] [tag:b] [tag:difficulty: hard] [tag:marks: 2]',
    );
  });

  test('stay on old and new rows of an augmented file', () => {
    uqg(`augment rows.jsonl ${TINY} --min-bleu 0 -o more.jsonl`);
    expect(rowsIn('more.jsonl')).toMatchObject([row, { ...OWN, augments: 'q1' }]);
  });

  test("stay with a generated question, beside its id, its split and the model's own score", () => {
    const { rows } = uqg(`generate open.jsonl ${TINY} --no-check --json`);
    expect(rows).toMatchObject([{ id: 'q2', split: 'test', original_score: 5, ...OWN }]);
    expect(rows[0].score).toBeLessThan(0);
  });

  test('are renamed where they would be read back as a part', async () => {
    const file = fileOf('rows.csv', `passage,question,label,format\n${CAFE},Why?,easy,open\n`);
    const { rows } = uqg(`convert ${file} --map answer= --json`);
    expect(rows).toMatchObject([{ original_label: 'easy', original_format: 'open' }]);
    expect(
      (await read(fileOf('back.jsonl', jsonLines(...rows)))).examples[0]!.answer,
    ).toBeUndefined();
  });
});

test('a map names columns that have commas, and parts that are not there', async () => {
  const file = fileOf(
    'rows.csv',
    'text,Frage,Lösung,"Falsch, eins","Falsch, zwei"\nNo passage.,Wann?,1974,1975,1976\n',
  );
  const map = {
    passage: '',
    question: 'Frage',
    answer: 'Lösung',
    distractors: '"Falsch, eins","Falsch, zwei"',
  };
  expect((await read(file, { map })).examples).toMatchObject([
    { passage: '', answer: '1974', distractors: ['1975', '1976'] },
  ]);
});

test('each skipped row of a one-line file has its column and its id', async () => {
  const qas = ['é1', 'é2'].map((id) => ({
    id,
    question: 'Who?',
    answers: [],
    is_impossible: true,
  }));
  const good = { id: 'ok', question: 'When {?', answers: [{ text: '1974' }] };
  const text = JSON.stringify({
    data: [{ paragraphs: [{ context: `😀 ${CAFE}`, qas: [good, ...qas] }] }],
  });
  expect((await read(fileOf('squad.json', text))).problems).toMatchObject(
    qas.map(({ id }) => ({
      line: 1,
      column: text.indexOf(`{"id":"${id}"`) + 1,
      message: expect.stringContaining(`"${id}"`),
    })),
  );
});
