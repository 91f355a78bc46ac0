// Every command that writes records, against every command that reads them.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { parse as parseGift } from 'gift-pegjs';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { jsonLines } from '../../harness/tasks';
import { writeTinyModel } from '../../harness/tiny-model';
import { addEvaluate } from '../../server/cli/model/evaluate';
import { addReplay } from '../../server/cli/model/tasks';
import { addTrain } from '../../server/cli/model/train';
import { addTrainReader } from '../../server/cli/model/train-reader';
import { addAnswer } from '../../server/cli/questions/answer';
import { addAugment } from '../../server/cli/questions/augment';
import { addConvert } from '../../server/cli/questions/convert';
import { addEncode } from '../../server/cli/questions/encode';
import { addExport } from '../../server/cli/questions/export';
import { addGenerate } from '../../server/cli/questions/generate';
import { Reviews } from '../../server/project/reviews/reviews';
import type { Example } from '../../server/records/example';
import type { Question } from '../../server/records/question';
import { scratch } from '../support/scratch';

const COMMANDS = [
  addAnswer,
  addAugment,
  addConvert,
  addEncode,
  addEvaluate,
  addExport,
  addGenerate,
  addReplay,
  addTrain,
  addTrainReader,
];
// Each run of a command leaves its listeners, as a process would.
process.stdout.setMaxListeners(0);
const here = scratch();
const MODEL = '--model ./tiny --device cpu --threads 1 --precision fp32';

/** Runs `uqg` in this process. A word that starts with `./` is a path in the test's folder. */
async function uqg(line: string) {
  const printed = { stdout: '', stderr: '' };
  const spies = (['stdout', 'stderr'] as const).map((stream) =>
    vi
      .spyOn(process[stream], 'write')
      .mockImplementation((chunk) => Boolean((printed[stream] += String(chunk)))),
  );
  const program = new Command().exitOverride();
  for (const add of COMMANDS) add(program);
  const words = `${line} --json${line.includes('--project') ? '' : ' --project ./empty'}`
    .split(' ')
    .map((word) => (word.startsWith('./') ? join(here, word) : word));
  try {
    await program.parseAsync(words, { from: 'user' });
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
  return { ...printed, rows: parsed(printed.stdout) };
}

const parsed = (text: string) => text.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
const textAt = (name: string) => readFileSync(join(here, name), 'utf8');

const common = {
  passage: 'Work began in 1931. The bridge of 3 arches opened late in 1931.',
  components: { Topic: 'Bridges: The [old] one' },
  distractors: [],
};
// Each would be misread if its format or its span had to be guessed.
const ROWS: Example[] = [
  { ...common, id: 'a', format: 'extractive', answer: '1931', answerStart: 58 },
  { ...common, id: 'b', format: 'abstractive', answer: 'The bridge' },
  {
    ...common,
    id: 'c',
    format: 'multichoice',
    answer: '3',
    answerStart: 34,
    distractors: ['1', '2', '4'],
  },
  { ...common, id: 'd', format: 'boolean', answer: 'no' },
];
const ASKED = ['When did it open?', 'What opened?', 'How many arches?', 'Was it early?'];

/** What every layout must keep of a row. */
const essence = ({ format, passage, answer, answerStart, distractors, components }: Example) => ({
  format,
  passage,
  answer,
  answerStart,
  distractors: distractors.toSorted(),
  components,
});
const inOrder = (rows: Example[]) => rows.map((row) => JSON.stringify(essence(row))).sort();

const QUIZ = './out/quiz.jsonl';
/** Each leaves a file or folder in `out`: by its own `-o`, or as what it prints. */
const WRITERS: [name: string, command: string][] = [
  ['quiz.jsonl', `generate ./rows.jsonl ${MODEL} --beams 3 -o`],
  ['generated.jsonl', `generate ./rows.jsonl ${MODEL} --beams 2 --no-check`],
  ['answered.jsonl', `answer ./rows.jsonl ${MODEL}`],
  ['added.jsonl', `augment ./rows.jsonl ${MODEL} --min-bleu 0`],
  ['doubled.jsonl', `augment ./rows.jsonl ${MODEL} --min-bleu 0 -o`],
  ['replayed.jsonl', 'replay --project ./taught'],
  ['exported.jsonl', 'export --project ./taught -o'],
  ['converted.jsonl', `convert ${QUIZ} -o`],
  ['converted.csv', `convert ${QUIZ} -o`],
  ['converted.gift', `convert ${QUIZ} -o`],
  ['converted.json', `convert ${QUIZ} -o`],
];

/** A file's rows, by no reader of ours. Those that are not JSON Lines were made from the quiz. */
function rowsIn(name: string): Example[] {
  if (name.endsWith('.jsonl')) return parsed(textAt(`out/${name}`));
  return heldBy(name, parsed(textAt(QUIZ)));
}
const heldBy = (name: string, rows: Example[]) =>
  rows.filter(({ format }) => !name.endsWith('json') || format === 'extractive');
const all = () => WRITERS.flatMap(([name]) => rowsIn(name));

beforeAll(async () => {
  await writeTinyModel(join(here, 'tiny'), 'flan');
  mkdirSync(join(here, 'out'));
  const rows = ROWS.map((row, at) => ({ ...row, question: ASKED[at]! }));
  writeFileSync(join(here, 'rows.jsonl'), jsonLines(rows));
  await uqg(`train ./rows.jsonl --name first --epochs 1 ${MODEL} --project ./taught`);
  const reviews = new Reviews(join(here, 'taught'));
  for (const row of rows) {
    const review = await reviews.suggest({ ...row, score: -1, truncated: false }, 'Ada');
    await reviews.decide({ id: review!.record.id, status: 'accepted' }, 'Ada');
  }
  for (const [name, command] of WRITERS) {
    if (command.endsWith(' -o')) await uqg(`${command} ./out/${name}`);
    else writeFileSync(join(here, 'out', name), (await uqg(command)).stdout);
  }
});

describe.each(WRITERS)('%s', (name) => {
  test.each(['jsonl', 'csv', 'gift', 'json'])('is whole after convert to %s', async (layout) => {
    await uqg(`convert ./out/${name} --strict -o ./again.${layout}`);
    const back = await uqg(`convert ./again.${layout} --strict`);
    expect(inOrder(back.rows)).toEqual(inOrder(heldBy(layout, rowsIn(name))));
    expect(back.stderr).not.toMatch(/warning: (?!.*failed the check)|mended:/);
  });
});

test.each(WRITERS.filter(([name]) => name.endsWith('.jsonl')))(
  '%s loses no field on the way to JSON Lines',
  async (name) => {
    const { rows: copied, stderr } = await uqg(`convert ./out/${name}`);
    expect(copied).toMatchObject(rowsIn(name));
    expect(stderr).not.toMatch(/warning: (?!.*failed the check)/);
  },
);

// A model is slow to open, so each of these reads all the files at once, as a folder.
describe('all of them are read by', () => {
  const READ = `./out --strict ${MODEL}`;

  test('encode', async () => {
    const { rows } = await uqg(`encode ${READ}`);
    expect(rows).toHaveLength(all().length);
    for (const { input } of rows) expect(input).toContain(`Topic: ${common.components.Topic}`);
  });

  test('answer', async () => {
    expect(inOrder((await uqg(`answer ${READ}`)).rows)).toEqual(inOrder(all()));
  });

  test('generate, whose new questions inherit no remark on the old ones', async () => {
    const { rows } = await uqg(`generate ${READ} --beams 1 --no-check`);
    expect(inOrder(rows)).toEqual(inOrder(all()));
    for (const remark of ['check', 'alternatives', 'predicted', 'augments', 'difficulty'])
      expect(rows.flatMap(Object.keys)).not.toContain(remark);
  });

  test('augment', async () => {
    const { rows, stderr } = await uqg(`augment ${READ} --beams 2 --min-bleu 0`);
    expect(stderr).toContain(`Added ${rows.length} rows to ${all().length}.`);
  });

  test('evaluate', async () => {
    const rows = all().filter(({ origin }) => origin !== 'model').length;
    expect((await uqg(`evaluate ${READ} --beams 1`)).rows).toMatchObject([{ rows }]);
  });

  test.each([
    ['train', '--name all --project ./learner', (count: number) => ({ train: count })],
    ['train-reader', '--project ./reader', (count: number) => count],
  ])('%s', async (command, flags, counted) => {
    const { rows: events } = await uqg(`${command} ${READ} --epochs 1 ${flags}`);
    expect(events.at(-1)).toMatchObject({ event: 'summary', rows: counted(all().length) });
  });
});

test('a quiz has the four kinds of question, and one line says what stayed behind', async () => {
  const generated: Question[] = parsed(textAt(QUIZ));
  expect(inOrder(generated)).toEqual(inOrder(ROWS));
  expect(generated.some(({ check, alternatives }) => check && alternatives)).toBe(true);
  const { rows } = await uqg(`convert ${QUIZ} -o ./quiz.gift`);
  expect(parseGift(textAt('quiz.gift')).map(({ type }) => type)).toEqual([
    'Short',
    'Essay',
    'MC',
    'TF',
  ]);
  expect(rows[0].losses).toMatchObject([
    { message: expect.stringContaining('stay in JSON Lines'), rows: 4 },
    { message: expect.stringContaining('"references"') },
  ]);
});

test('generate refuses to write JSON Lines under the name of a quiz', async () => {
  await expect(uqg(`generate ./rows.jsonl ${MODEL} -o ./direct.gift`)).rejects.toThrow(
    /uqg convert .*direct\.jsonl -o .*direct\.gift/,
  );
});

test("encode's output is no dataset, and is not taken for one", async () => {
  writeFileSync(join(here, 'encoded.jsonl'), (await uqg(`encode ./rows.jsonl ${MODEL}`)).stdout);
  await expect(uqg('convert ./encoded.jsonl')).rejects.toThrow(/cannot tell which columns/);
});
