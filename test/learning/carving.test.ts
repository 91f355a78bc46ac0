import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listener, rowsAbout } from '../../harness/tasks';
import { passageKey, splitOfKey } from '../../server/datasets/splits';
import { carve } from '../../server/learning/planning/carving';
import { type Example, type Split, SPLITS } from '../../server/records/example';
import { silent } from '../../server/system/reporter';

const rows = rowsAbout('bridge', 200);
const hashedTo = (split: Split) => rows.filter((row) => splitOfKey(passageKey(row)) === split);
const only = (train: Example[]) => ({ train, dev: [], test: [] });

test('carves the missing splits, and only those', () => {
  const all = { train: hashedTo('train'), dev: hashedTo('dev'), test: hashedTo('test') };
  expect(carve(only(rows), new Map(), silent)).toMatchObject(all);

  const test = rowsAbout('harbour', 5);
  const splits = carve({ train: rows, dev: [], test }, new Map(), silent);
  expect(splits).toMatchObject({ dev: all.dev, test });
  expect(splits.train).toHaveLength(200 - all.dev.length);
});

test("trains on all of the model's own questions where passages are few", () => {
  const suggested = rows.slice(0, 19).map((row) => ({ ...row, origin: 'model' as const }));
  expect(carve(only(suggested), new Map(), silent)).toMatchObject(only(suggested));
});

test('holds out none of a few passages that has an unedited question', () => {
  const edited = { ...hashedTo('test')[0]!, origin: 'edited' as const };
  const given = only([edited, { ...edited, origin: 'model' }, ...hashedTo('train').slice(0, 5)]);
  expect(carve(given, new Map(), silent)).toMatchObject(given);
});

test('drops a training row that is held out too, and reports a shared passage', () => {
  const { reporter, warnings } = listener();
  const given = { train: rows, dev: [rows[0]!], test: [{ ...rows[1]!, question: 'Why?' }] };
  expect(carve(given, new Map(), reporter).train).toEqual(rows.slice(1));
  expect(warnings).toEqual([
    expect.stringMatching(/^1 .* not trained on/),
    expect.stringMatching(/^1 .* share their passage/),
  ]);
});

test('trains on a small task whose every passage hashes outside train', () => {
  expect(carve(only(hashedTo('test')), new Map(), silent)).toMatchObject(only(hashedTo('test')));
});

test('leaves out, and reports, a passage that an earlier task holds out', () => {
  const { reporter, warnings } = listener();
  const given = { train: rows, dev: rowsAbout('a', 1), test: rowsAbout('b', 1) };
  const { train } = carve(given, new Map([[passageKey(rows[0]!), 'test']]), reporter);
  expect(train).toEqual(rows.slice(1));
  expect(warnings).toEqual([expect.stringContaining('1 rows are not used')]);
});

test('never puts one passage on both sides, in a task or across tasks', () => {
  const origin = fc.constantFrom(undefined, 'model' as const, 'edited' as const);
  const row = fc.tuple(fc.nat(30), origin).map(([at, origin]) => ({ ...rows[at]!, origin }));
  const property = fc.property(fc.array(fc.array(row), { maxLength: 4 }), (tasks) => {
    const uses = new Map<string, Split>();
    for (const task of tasks) {
      const splits = carve(only(task), uses, silent);
      const keys = { train: splits.train.map(passageKey), ...splits.reserved };
      for (const split of SPLITS) {
        for (const key of keys[split]) {
          expect(uses.get(key) ?? split).toBe(split);
          uses.set(key, split);
        }
      }
      expect([...splits.dev, ...splits.test].map((each) => each.origin)).not.toContain('model');
    }
  });
  fc.assert(property, { seed: 1 });
});
