import { cpSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Reviews } from '../../server/project/reviews/reviews';
import { scratch } from '../support/scratch';
import { suggestion, typed } from './questions';

async function projectOf(count: number) {
  const project = scratch();
  const reviews = new Reviews(project);
  const ids: string[] = [];
  for (let n = 0; n < count; n++) {
    ids.push((await reviews.suggest(suggestion({ question: `Number ${n}?` }), 'one'))!.record.id);
  }
  return { project, reviews, ids };
}

/** As a new process sees the project. */
const stateOf = async (project: string) =>
  (await new Reviews(project).list()).reviews.map(({ status, record, decisions }) => ({
    status,
    question: record.question,
    by: decisions.flatMap((decision) => (decision.status === 'pending' ? [] : decision.by)).sort(),
  }));

function cloneOf(project: string) {
  const clone = scratch();
  cpSync(project, clone, { recursive: true });
  const logs = '.uqg/reviews';
  const pull = () =>
    cpSync(join(clone, logs), join(project, logs), { recursive: true, force: false });
  return { colleague: new Reviews(clone), pull };
}

test('any run of decisions and undos, with restarts between, behaves as a stack', async () => {
  const decision = fc.record({
    at: fc.nat(2),
    status: fc.constantFrom('accepted' as const, 'rejected' as const, 'pending' as const),
    question: fc.constantFrom(undefined, 'Which year?', 'What year?'),
  });
  const moves = fc.array(fc.oneof(decision, decision, fc.constant('undo'), fc.constant('all')), {
    maxLength: 10,
  });
  const property = fc.asyncProperty(moves, async (run) => {
    const { project, ids } = await projectOf(3);
    const states = [await stateOf(project)];
    for (const move of [...run, ...run.map(() => 'undo')]) {
      const reviews = new Reviews(project);
      if (move === 'undo') {
        const undone = await reviews.undo('other');
        expect(undone.length > 0).toBe(states.length > 1);
        if (states.length > 1) states.pop();
        expect(await stateOf(project)).toEqual(states.at(-1));
      } else if (typeof move === 'string') {
        const accepted = await reviews.acceptAll(({ status }) => status === 'pending', 'one');
        if (accepted.length > 0) states.push(await stateOf(project));
      } else {
        const edit = move.question === undefined ? undefined : typed({ question: move.question });
        await reviews.decide({ id: ids[move.at]!, status: move.status, edit }, 'one');
        states.push(await stateOf(project));
      }
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test("undo brings back a colleague's decision, and a dispute", async () => {
  const { project, reviews, ids } = await projectOf(1);
  const [two, three] = [cloneOf(project), cloneOf(project)];
  await two.colleague.decide({ id: ids[0]!, status: 'accepted' }, 'two');
  await three.colleague.decide({ id: ids[0]!, status: 'rejected' }, 'three');
  two.pull();
  three.pull();
  expect(await reviews.undo('one')).toEqual([]);

  await reviews.decide({ id: ids[0]!, status: 'accepted' }, 'one');
  await reviews.undo('one');
  expect(await stateOf(project)).toMatchObject([{ status: 'disputed', by: ['three', 'two'] }]);
});

test('undo leaves alone what a colleague has decided since, or meanwhile', async () => {
  const { project, reviews, ids } = await projectOf(3);
  const meanwhile = cloneOf(project);
  await reviews.acceptAll(() => true, 'one');
  const since = cloneOf(project);
  await meanwhile.colleague.decide({ id: ids[0]!, status: 'rejected' }, 'two');
  await since.colleague.decide({ id: ids[1]!, status: 'rejected' }, 'three');
  meanwhile.pull();
  since.pull();

  expect(await reviews.undo('one')).toHaveLength(2);
  expect(await stateOf(project)).toMatchObject([
    { status: 'rejected', by: ['two'] },
    { status: 'rejected', by: ['three'] },
    { status: 'pending', by: [] },
  ]);
  expect(await reviews.undo('one')).toEqual([]);
});
