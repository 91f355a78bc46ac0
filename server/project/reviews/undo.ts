// Undo needs no state of its own: the logs say which of a clone's decisions still stand.
import { type DecisionEntry, stampBy } from './entry';
import { type History, originalOf, standingIn } from './state';

/** What still stands of the latest step, among a clone's `own` decisions, of which anything does. */
export function lastStep(
  own: DecisionEntry[],
  histories: ReadonlyMap<string, History>,
): DecisionEntry[] {
  const stands = ({ id, question, undoes }: DecisionEntry): boolean => {
    const history = histories.get(question)!;
    return !undoes && standingIn(history).some((entry) => originalOf(entry, history).id === id);
  };
  const last = own.findLast(stands);
  if (last?.step === undefined) return last ? [last] : [];
  return own.filter((decision) => decision.step === last.step && stands(decision));
}

/**
 * The entries that take a decision back. What it replaced stands again, be that a dispute; but
 * where a colleague has decided meanwhile, theirs is left to stand alone.
 */
export function undoing(decision: DecisionEntry, history: History, by: string): DecisionEntry[] {
  const standing = standingIn(history);
  const others = standing.filter((entry) => originalOf(entry, history).id !== decision.id);
  const earlier = decision.replaces.flatMap((id) => history.get(id) ?? []);
  const restored = (others.length > 0 ? others : earlier).map((each) => originalOf(each, history));
  return (restored.length > 0 ? restored : [undefined]).map((original) => ({
    ...stampBy(by),
    type: 'decision',
    question: decision.question,
    replaces: standing.map(({ id }) => id),
    status: original?.status ?? 'pending',
    edit: original?.edit,
    undoes: decision.id,
    restores: original?.id,
  }));
}
