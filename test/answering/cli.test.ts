import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { jsonLines, rowsAbout, taskAbout } from '../../harness/tasks';
import { writeTinyBert } from '../../harness/tiny-bert';
import { writeTinyModel } from '../../harness/tiny-model';
import { SMALL_MODEL } from '../../server/records/options';
import { commandLine } from '../support/command-line';
import { scratch } from '../support/scratch';

const here = scratch();
const uqg = await commandLine(here, 'tiny');
await writeTinyModel(join(here, 'tiny'));
await writeTinyBert(here);
const rows = taskAbout('bridge', 8, 2, 3);
writeFileSync(join(here, 'rows.jsonl'), jsonLines(rows));
writeFileSync(join(here, 'test.jsonl'), jsonLines(rowsAbout('city', 2)));
const odd = [
  { ...rows[0], question: undefined },
  { ...rows[1], answer: undefined },
];
writeFileSync(join(here, 'odd.jsonl'), jsonLines(odd));
const CPU = '--device cpu --threads 1';

describe('answer', () => {
  test('prints records with a prediction and a check, and its scores on stderr', () => {
    const { rows: answered, stderr } = uqg(
      `answer rows.jsonl --model tiny --limit 3 ${CPU} --json`,
    );
    expect(answered).toMatchObject(
      rows.slice(0, 3).map(({ id, answer }) => ({
        id,
        answer,
        predicted: expect.any(String),
        check: { reader: 'seq2seq' },
      })),
    );
    expect(stderr).toMatch(/ROUGE-L\n +abstractive +3 /);
  });

  test('needs no gold answer, and reports a row with no question', () => {
    const { rows: answered, stderr } = uqg(
      `answer odd.jsonl --reader mlm --model . --decoding span ${CPU} --json`,
    );
    expect(answered).toHaveLength(1);
    expect(answered[0].check).toBeUndefined();
    expect(answered[0].predicted).not.toBe('');
    expect(answered[0].passage).toContain(answered[0].predicted);
    expect(stderr).toMatch(
      /odd\.jsonl:1: skipped: The row has no question[^]*cannot answer 1 of 2 rows/,
    );
  });

  test.each([
    ['answer rows.jsonl --reader mlm', /no masked-LM reader\. Train one/],
    ['answer rows.jsonl --reader mlm --model tiny', /describes a "t5" model\. Choose a BERT/],
    ['answer rows.jsonl --decoding free', /Add --reader mlm/],
    ['augment test.jsonl --model tiny', /dev and test rows are never augmented/],
    ['augment rows.jsonl --model tiny -o rows.jsonl', /written over/],
  ])('%s is bad usage', (command, message) => {
    expect(uqg(command)).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });
});

test('train-reader prints events, and answer then uses its reader', () => {
  const project = `--project trained ${CPU} --json`;
  const { rows: events, stderr } = uqg(
    `train-reader rows.jsonl --reader mlm --model . --epochs 1 ${project}`,
  );
  expect(
    events.map(({ event }) => event),
    stderr,
  ).toEqual(['start', 'step', 'epoch', 'summary']);
  expect(events.at(-1)).toMatchObject({
    reader: 'mlm',
    rows: 8,
    dev: [{ rows: 2 }],
    test: [{ rows: 3 }],
  });
  expect(uqg(`answer rows.jsonl --reader mlm --limit 1 ${project}`).rows).toMatchObject([
    { reader: 'mlm' },
  ]);
});

describe('augment', () => {
  test('doubles the training rows, leaves the others alone, and compares two readers', () => {
    const { rows: printed, stderr } = uqg(
      `augment rows.jsonl --model tiny --min-bleu 0 -o more.jsonl --compare --epochs 1 ${CPU} --json`,
    );
    expect(printed.pop(), stderr).toMatchObject({
      event: 'comparison',
      original: { rows: 8, scores: [{ rows: 3 }] },
      combined: { rows: 16, scores: [{ rows: 3 }] },
    });
    expect(printed).toHaveLength(8);
    for (const { augments, passage, answer, question, origin } of printed) {
      const original = rows.find(({ id }) => id === augments)!;
      expect({ passage, answer, origin, split: original.split }).toEqual({
        passage: original.passage,
        answer: original.answer,
        origin: 'model',
        split: 'train',
      });
      expect(question).not.toBe(original.question);
    }
    const written = readFileSync(join(here, 'more.jsonl'), 'utf8').trim().split('\n');
    expect(new Set(written.map((line) => JSON.parse(line).id)).size).toBe(rows.length + 8);
  });

  test('keeps no question that is far from its original, and says so', () => {
    const { rows: added, stderr } = uqg(
      `augment rows.jsonl --model tiny --min-bleu 50 ${CPU} --json`,
    );
    expect(added).toEqual([]);
    expect(stderr).toMatch(/Only 0 new questions passed the filter, for 8 rows/);
  });

  test('by the round trip, keeps only what the reader answers rightly', async () => {
    const uqg = await commandLine(here);
    const facts = join(__dirname, '../../examples/facts.jsonl');
    writeFileSync(join(here, 'facts.jsonl'), readFileSync(facts));
    const kept = (model: string) =>
      uqg(`augment facts.jsonl --model ${model} --limit 6 --filter round-trip ${CPU} --json`).rows;
    const added = kept(SMALL_MODEL);
    expect(added.length).toBeGreaterThan(1);
    for (const { check } of added) expect(check).toMatchObject({ agrees: true });
    expect(kept('tiny')).toEqual([]);
  });
});
