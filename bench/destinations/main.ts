// Whether the programs that exports are meant for load them, with every field as it was written.
// Usage: UQG_DATA=… UQG_PYTHON=… npx tsx bench/destinations/main.ts
// That Python needs requirements.txt of this folder.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Fields } from '../../server/datasets/row';
import { writeDataset, writeSplits } from '../../server/datasets/write';
import { acceptedAnswers, type Item, itemsOf } from '../../server/datasets/writers/quiz/item';
import { type Answered, Writing } from '../../server/datasets/writers/writer';
import { type OutputLayout, OUTPUTS } from '../../server/records/output-layouts';
import { python, temporaryFolder } from '../python';
import { benchRows } from './rows';

const TITLE = 'Rivers & <canals>';

async function written(rows: Answered[], to: OutputLayout): Promise<string> {
  const file = join(temporaryFolder(), to + OUTPUTS[to].endings[0]);
  await writeDataset(file, () => rows, { to, title: TITLE });
  return file;
}

function loaded(library: string, path: string): unknown {
  return JSON.parse(python('destinations/load.py', library, path));
}

/** Holds each row against what a library made of it. */
function compare(
  what: string,
  [rows, found]: [Answered[], unknown],
  check: (row: Answered, loaded: Fields) => void,
): void {
  const list = found as Fields[];
  assert.equal(list.length, rows.length);
  rows.forEach((row, at) => check(row, list[at]!));
  console.log(`${what}: ${rows.length} of ${rows.length} rows as written`);
}

const contextsOf = ({ passage }: Answered): string[] => (passage ? [passage] : []);
const spaced = (text: string): string =>
  text
    .replace(/[\s\x85]+/g, ' ')
    .trim()
    .normalize();

function requireAsked(row: Answered, input: unknown): void {
  const options = row.format === 'multichoice' ? [row.answer, ...row.distractors] : [];
  for (const text of [row.question, ...options])
    assert.ok(spaced(String(input)).includes(spaced(text)), `${row.id}: ${text}`);
}

async function checkRagas(rows: Answered[]): Promise<void> {
  compare('ragas', [rows, loaded('ragas', await written(rows, 'ragas'))], (row, sample) => {
    requireAsked(row, sample.user_input);
    assert.deepEqual([sample.reference, sample.reference_contexts], [row.answer, contextsOf(row)]);
    assert.equal((sample.reference_context_ids as string[]).length, contextsOf(row).length);
  });
}

async function checkDeepeval(rows: Answered[]): Promise<void> {
  const goldens = loaded('deepeval', await written(rows, 'deepeval'));
  compare('deepeval', [rows, goldens], (row, golden) => {
    const { name, input, expected_output, context, source_file, additional_metadata } = golden;
    requireAsked(row, input);
    assert.deepEqual([name, expected_output, context], [row.id, row.answer, contextsOf(row)]);
    assert.ok(row.source!.file.endsWith(source_file as string));
    assert.equal((additional_metadata as Fields).level, 'hard');
  });
}

async function checkAnki(rows: Answered[]): Promise<void> {
  const notes = loaded('anki', await written(rows, 'anki'));
  compare('Anki, imported twice', [rows, notes], (row, { front, sounds, tags, deck, ...note }) => {
    const { guid, back } = note as Record<'guid' | 'back', string>;
    requireAsked(row, front);
    assert.ok(guid.startsWith(`${row.id}@`) && back.includes(spaced(row.answer)), row.id);
    assert.ok(back.endsWith(spaced(row.passage)), row.id);
    assert.deepEqual([sounds, tags, deck], [0, ['level::hard', 'river_trade'], TITLE]);
  });
}

async function checkDatasets(rows: Answered[]): Promise<void> {
  const inOrder = (wanted: Answered[], found: Fields[], key = 'id'): [Answered[], unknown] => {
    assert.equal(found.length, wanted.length);
    return [wanted, wanted.map(({ id }) => found.find((row) => row[key] === id))];
  };
  for (const [to, id, answer] of [
    ['jsonl', 'id', 'answer'],
    ['csv', 'id', 'answer'],
    ['ragas', 'id', 'reference'],
    ['deepeval', 'name', 'expected_output'],
  ] as const) {
    const folder = temporaryFolder();
    await writeSplits(folder, () => rows, { to });
    const found = loaded('datasets', folder) as Fields[];
    compare(`datasets, splits as ${to}`, inOrder(rows, found, id), (row, fields) =>
      assert.equal(fields[answer], row.answer),
    );
  }

  const spans = rows.filter(({ format }) => format === 'extractive');
  const articles = loaded('datasets', await written(spans, 'squad')) as {
    paragraphs: { context: string; qas: Fields[] }[];
  }[];
  const questions = articles
    .flatMap(({ paragraphs }) => paragraphs)
    .flatMap(({ context, qas }) => qas.map((fields) => ({ ...fields, context })));
  compare(
    `datasets, SQuAD in ${articles.length} articles`,
    inOrder(spans, questions),
    ({ answer }, { context, answers }) => {
      const [gold] = answers as { answer_start: number }[];
      assert.ok(Array.from(String(context)).slice(gold!.answer_start).join('').startsWith(answer));
    },
  );
}

/** A question as text2qti's Markdown, in which only an entity is sure to stay text. */
function text2qtiOf(item: Item): string {
  const literal = (text: string): string =>
    spaced(text).replace(/[!-/:-@[-`{-~]/g, (sign) => `&#${sign.codePointAt(0)!};`);
  const { kind, example, question, answer, options } = item;
  const feedback = [
    ...(kind === 'essay' ? [answer, ...(example.answers ?? [])] : []).map((it) => `Answer: ${it}`),
    ...contextsOf(example as Answered).map((passage) => `Passage: ${passage}`),
  ];
  const marking = {
    choice: options.map((text) => `${text === answer ? '*' : ''}a) ${literal(text)}`),
    yesNo: answer === 'yes' ? ['*a) True', 'b) False'] : ['a) True', '*b) False'],
    short: acceptedAnswers(item).map((text) => `* ${text}`),
    essay: ['____'],
  };
  const told = feedback.length > 0 ? [`... ${literal(feedback.join(' '))}`] : [];
  return [`Title: ${example.id}`, `1. ${literal(question)}`, ...told, ...marking[kind]].join('\n');
}

async function checkQti(all: Answered[]): Promise<void> {
  // text2qti refuses a question, or an option of one, that is there twice.
  const rows = [...new Map(all.map((row) => [spaced(row.question), row])).values()].filter(
    ({ distractors }) => new Set(distractors).size === distractors.length,
  );
  const blocks = [`Quiz title: ${TITLE}`];
  const writing = new Writing({ seed: 0, title: TITLE });
  for await (const item of itemsOf(() => rows, writing)) blocks.push(text2qtiOf(item));
  const source = join(temporaryFolder(), 'quiz.txt');
  writeFileSync(source, `${blocks.join('\n\n')}\n`);

  type Package = { resources: string[]; settings: Fields; items: unknown[] };
  const theirs = loaded('text2qti', source) as Package;
  const ours = loaded('qti', await written(rows, 'qti')) as Package;
  assert.deepEqual(ours.resources, theirs.resources);
  assert.deepEqual({ ...theirs.settings, ...ours.settings }, theirs.settings);
  compare("QTI, against text2qti's elements", [rows, ours.items], (row, item) =>
    assert.deepEqual(item, theirs.items[rows.indexOf(row)]),
  );
}

async function main(): Promise<void> {
  const rows = await benchRows();
  for (const check of [checkQti, checkAnki, checkDatasets, checkRagas, checkDeepeval])
    await check(rows);
}

void main();
