import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeTinyModel } from '../../harness/tiny-model';
import { lacksPassages } from '../../server/authoring/subjects/documents';
import { openTasks } from '../../server/project/tasks/learned';
import { commandLine } from '../support/command-line';
import { scratch } from '../support/scratch';

const here = scratch();
const uqg = await commandLine(here, 'tiny');
const model = await writeTinyModel(scratch());
const OSMOSIS = 'Osmosis is the movement of water across a membrane. It needs no energy.';
const PUMPS = 'A pump moves sodium across a membrane against its gradient, and so it uses ATP.';
const TIDES = 'The pull of the Moon raises the tides of the sea twice in every day.';
mkdirSync(join(here, 'book'));
writeFileSync(join(here, 'book/cells.md'), `# Cells\n\n${OSMOSIS}\n\n${PUMPS}\n`);
writeFileSync(join(here, 'sea.txt'), TIDES);
writeFileSync(
  join(here, 'quiz.csv'),
  `question,answer
What is the movement of water across a membrane?,osmosis
What does a sodium pump use?,ATP
Who wrote Hamlet?,Shakespeare
What raises the tides?,The Moon's pull
What moves sodium across a membrane?,a magnet
`,
);

test('an old quiz is learned on the passages that bear it out, and the rest is listed', async () => {
  const train = `train quiz.csv --name quiz --model ${model} --epochs 1 --device cpu`;
  expect(await lacksPassages({ path: join(here, 'quiz.csv') })).toBe(true);
  expect(uqg(train)).toMatchObject({ status: 2, stderr: expect.stringContaining('--documents') });

  const { status, stderr } = uqg(`${train} --documents book --documents sea.txt`);
  expect(status).toBe(0);
  expect(stderr).toMatch(/quiz.csv:4: .*No passage .* "Who wrote Hamlet\?"/);
  expect(stderr).toMatch(/quiz.csv:6: .*No passage .* "What moves sodium/);
  const rows = await (await openTasks(here))[0]!.rows('train');
  expect(rows.sort((a, b) => a.source!.line! - b.source!.line!)).toMatchObject([
    { passage: OSMOSIS, format: 'extractive', answer: 'Osmosis', answerStart: 0 },
    { passage: PUMPS, format: 'extractive', components: { Topic: 'Cells' } },
    { passage: TIDES, format: 'abstractive', answer: "The Moon's pull" },
  ]);
});
