// Bringing a set's questions in line with its documents. Writing new ones is the generator's part.
import { resolve } from 'node:path';
import type { Revision } from '../project/reviews/reviews';
import { shelfFor } from '../project/reviews/shelves';
import { type Keeper, moveSource } from '../project/upkeep/housekeeping';
import type { Affected, SetStatus } from './sources/status';
import type { Replacement } from './subjects/subject';

/** How many questions met each fate. */
export type Revised = Record<'moved' | 'kept' | 'reopened' | 'retired', number>;

/** Returns, too, what should be asked in place of the questions that no longer hold. */
export async function revise(
  keeper: Keeper,
  { moves, affected }: SetStatus,
): Promise<{ revised: Revised; replacements: Replacement[] }> {
  const revised = { moved: 0, kept: 0, reopened: 0, retired: 0 };
  const revisions: Revision[] = [];
  const replacements: Replacement[] = [];
  for (const each of affected) {
    const { id, format, source, answerStart } = each.review.record;
    const fate = await fateOf(keeper.project, each);
    revised[fate]++;
    if (each.state === 'gone' || fate === 'retired') {
      revisions.push({ id, status: 'outdated' });
      if (each.state === 'changed')
        replacements.push({ spot: each.now, format, answer: each.standing.answer });
      continue;
    }
    const { text: passage, topic, source: { file, line, start, end } = {} } = each.now;
    const now = { passage, topic, range: { line, start, end } };
    if (each.state === 'moved') {
      const from = resolve(keeper.project, source!.file);
      const isWithItsFile = moves.some((move) => move.from === from && move.to === file);
      if (!isWithItsFile) revisions.push({ id, file, now });
    } else {
      const placed = {
        ...now,
        answerStart: answerStart === undefined ? undefined : each.standing.answer?.start,
      };
      revisions.push(
        fate === 'kept'
          ? { id, now: placed }
          : { id, now: { ...placed, reworded: true }, status: 'pending' },
      );
    }
  }
  for (const { from, to } of moves) await moveSource(keeper, from, to);
  await keeper.logs.revise(revisions, keeper.by);
  return { revised, replacements };
}

async function fateOf(project: string, affected: Affected): Promise<keyof Revised> {
  if (affected.state !== 'changed') return affected.state === 'moved' ? 'moved' : 'retired';
  const { review, now, standing } = affected;
  // The new text of a file that git does not have must not go into a log that is committed.
  const wouldLeak = !review.local && (await shelfFor(project, now)) === 'local';
  if (standing.verdict === 'fallen' || wouldLeak) return 'retired';
  const hasOwnPassage = review.suggestion?.passage !== undefined;
  return standing.verdict === 'untouched' && !hasOwnPassage ? 'kept' : 'reopened';
}
