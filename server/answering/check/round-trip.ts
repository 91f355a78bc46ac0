import { type Check, passes } from '../../records/check';
import type { Query } from '../../records/question';
import type { Reporter } from '../../system/reporter';
import type { Checker } from './checker';
import { givesAway } from './wording';

export type Checked<Row> = Row & { check?: Check };

/**
 * Puts each list of wordings in order: those that pass, and then by likelihood, which is the order
 * that they come in. Checking costs more than writing, so a list's lesser wordings are checked only
 * if its first one fails, unless `all` are wanted. With no checker, the model's order stands.
 */
export async function ranked<Row extends Query>(
  lists: readonly Row[][],
  checker: Checker | undefined,
  reporter: Reporter,
  { all = false } = {},
): Promise<Checked<Row>[][]> {
  if (!checker) return [...lists];
  const ordered = lists.map((list) =>
    list.toSorted((a, b) => Number(givesAway(a)) - Number(givesAway(b))),
  );
  const checks = new Map<Row, Check | undefined>();
  const check = async (rows: Row[]): Promise<void> => {
    const results = await checker.check(rows, reporter);
    rows.forEach((row, at) => checks.set(row, results[at]));
  };
  await check(ordered.flatMap((list) => list.slice(0, 1)));
  await check(
    ordered.flatMap(([first, ...rest]) =>
      !first || (!all && passes(checks.get(first))) ? [] : rest.filter((row) => !givesAway(row)),
    ),
  );
  return ordered.map((list) =>
    list
      .map((row): Checked<Row> => ({ ...row, check: checks.get(row) }))
      .sort((a, b) => Number(passes(b.check)) - Number(passes(a.check))),
  );
}
