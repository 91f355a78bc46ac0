// What a machine may lack. The last line of a run lists each need that made a test skip.
import type { TestContext } from 'vitest';

/** The folder of public datasets. Without one, the test is skipped. */
export function publicData({ skip }: Pick<TestContext, 'skip'>) {
  return process.env.UQG_DATA ?? skip('public data (set UQG_DATA to its folder)');
}
