// version-1/ is a real project's .uqg folder, less its weights. Every release must open it as it is.
import { cpSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeTinyModel } from '../../harness/tiny-model';
import { safetensorsBytes } from '../../server/models/safetensors';
import { openWeights } from '../../server/models/weights';
import { baseModelOf, findModel } from '../../server/project/model/current-model';
import { Reviews } from '../../server/project/reviews/reviews';
import { readSets } from '../../server/project/reviews/sets';
import {
  learnedTasks,
  openTasks,
  questionsToLearn,
  replayRows,
} from '../../server/project/tasks/learned';
import type { TrainEvent } from '../../server/records/run-events';
import { replaceFile } from '../../server/system/atomic';
import { silent } from '../../server/system/reporter';
import { learn, resume } from '../support/learning';
import { scratch } from '../support/scratch';

const project = scratch();
const learned = join(project, '.uqg/learned');
cpSync(join(__dirname, 'version-1'), join(project, '.uqg'), { recursive: true });
const tasks = readdirSync(learned)
  .filter((name) => name.startsWith('task-'))
  .sort();
for (const folder of [
  join(project, 'base'),
  ...tasks.map((task) => join(learned, task, 'model')),
]) {
  mkdirSync(folder);
  await writeTinyModel(folder, 'flan');
}

/** The stored metadata, with the tiny model's weights and no momentum. */
async function writeCheckpoint(folder: string) {
  const { network, weights } = await openWeights(join(project, 'base'));
  const shapes = ['weight', 'moment', 'variance'].flatMap((slot) =>
    [...network.shapes].map(([name, shape]) => [`${slot}/${name}`, shape] as const),
  );
  const read = async (key: string) => {
    const values = await weights.read(key.split('/')[1]!);
    return key.startsWith('weight/') ? values : values.fill(0);
  };
  const metadata = JSON.parse(readFileSync(join(folder, 'checkpoint.metadata.json'), 'utf8'));
  const bytes = safetensorsBytes(new Map(shapes), { read }, metadata);
  await replaceFile(join(folder, 'checkpoint.safetensors'), bytes);
}

test('its reviews and sets open whole', async () => {
  const { reviews, problems } = await new Reviews(project).list();
  expect(problems).toEqual([]);
  const byAnswer = reviews.toSorted((a, b) => Number(a.record.answer) - Number(b.record.answer));
  expect(byAnswer.map(({ status, record }) => [status, record.origin, record.question])).toEqual([
    ['accepted', 'model', 'When was the bridge?'],
    ['accepted', 'edited', 'In what year?'],
    ['accepted', 'model', 'When was the bridge on the river on the river?'],
    ['rejected', 'model', 'When was the bridge?'],
    ['pending', 'model', 'When was the bridge on the river?'],
  ]);
  expect(byAnswer[0]!.record.source).toEqual({ file: 'notes/bridge.md', line: 1 });
  expect([...(await readSets(project)).values()]).toEqual([
    {
      name: 'exam',
      targets: { abstractive: 5 },
      folders: ['notes'],
      replaced: [],
      watched: { local: {}, shared: {} },
    },
  ]);
});

test('its tasks open whole', async () => {
  expect(await baseModelOf(project)).toBe(join(project, 'base'));
  expect(await learnedTasks(project)).toMatchObject([
    { name: 'exam', rows: { train: 2, dev: 1, kept: 2 } },
    { name: 'harbour', rows: { train: 3, test: 1, replayed: 2 } },
  ]);
  await expect(questionsToLearn(project)).rejects.toThrow('No accepted question is waiting');
  expect(await replayRows(project, 'harbour')).toMatchObject([{}, { mark: 'pinned' }]);
  expect((await (await openTasks(project))[1]!.folder.readCurve())!.points).toHaveLength(2);
});

test('its unfinished task is resumed, and another is learned', async () => {
  await writeCheckpoint(join(learned, tasks[2]!, 'progress'));
  const events: TrainEvent[] = [];
  await resume(project, (event) => events.push(event));
  expect(events[0]).toMatchObject({ task: 'river', resumed: { step: 1 } });
  const { scores } = await learn(project, 'city');
  expect(scores.map(({ task }) => task)).toEqual(['exam', 'harbour', 'river', 'city']);
  expect(await findModel({ project }, silent, { weights: false })).toMatchObject({
    starter: undefined,
    encoding: { markCloze: true, markFocus: false },
  });
});
