// Finds, in an author's decisions, the kinds of question that they turn down.
import { kindsOf } from '../../generation/ranking/taste';
import type { Wording } from '../../project/reviews/entry';
import type { Review } from '../../project/reviews/state';
import type { Dislike } from '../../records/taste';

/** Tastes change, so only the latest decisions count. */
const LATEST = 500;
/**
 * The least G statistic that is believed. About a hundred kinds are tried, so decisions that follow
 * none of them still reach 7 or 8 by chance.
 */
const EVIDENCE = 13;

interface Decided {
  format: string;
  kinds: string[];
  kept: boolean;
}

/**
 * Takes the kind that best parts the rejected from the kept, sets its questions aside, and looks
 * again. A format competes too, but only to explain: the author asks for formats by name.
 */
export function dislikesIn(reviews: readonly Review[]): Dislike[] {
  let open = decisionsIn(reviews);
  const dislikes: Dislike[] = [];
  for (;;) {
    const tallies = new Map<string, Tally>();
    for (const { format, kinds, kept } of open) {
      for (const kind of [format, ...kinds]) tallies.set(kind, counted(tallies.get(kind), kept));
    }
    const all = open.reduce((tally, { kept }) => counted(tally, kept), NONE);
    const [best] = [...tallies]
      .map(([kind, own]) => ({ kind, own, others: less(all, own) }))
      .filter(({ own, others }) => own.kept * others.decided < others.kept * own.decided)
      .map((split) => ({
        ...split,
        evidence: misfit(all) - misfit(split.own) - misfit(split.others),
      }))
      .sort((a, b) => b.evidence - a.evidence);
    if (!best || best.evidence < EVIDENCE) return dislikes;

    const { kind, own, others } = best;
    const { decided, kept } = own;
    if (!open.some(({ format }) => format === kind)) {
      dislikes.push({
        kind,
        decided,
        rejected: decided - kept,
        factor: rateOf(own) / rateOf(others),
      });
    }
    open = open.filter(({ format, kinds }) => format !== kind && !kinds.includes(kind));
  }
}

/** An edit keeps the new wording, and turns down what it no longer has of the old. */
function decisionsIn(reviews: readonly Review[]): Decided[] {
  const timeOf = ({ decisions }: Review): number => Date.parse(decisions.at(-1)!.at);
  return reviews
    .filter(({ status, outdated }) => status === 'accepted' || (status === 'rejected' && !outdated))
    .filter(({ record, check }) => record.origin !== 'human' && check?.passed !== false)
    .sort((a, b) => timeOf(a) - timeOf(b))
    .slice(-LATEST)
    .flatMap(({ status, record, suggestion }) => {
      const decided = ({ format, question, answer = '' }: Wording, kept: boolean): Decided => ({
        format,
        kinds: kindsOf({ question, answer, passage: record.passage }),
        kept,
      });
      if (status === 'rejected') return decided(suggestion ?? record, false);
      const now = decided(record, true);
      if (!suggestion || record.origin !== 'edited') return now;
      const before = decided(suggestion, false);
      return [now, { ...before, kinds: before.kinds.filter((kind) => !now.kinds.includes(kind)) }];
    });
}

interface Tally {
  decided: number;
  kept: number;
}

const NONE: Tally = { decided: 0, kept: 0 };

function counted({ decided, kept }: Tally = NONE, isKept: boolean): Tally {
  return { decided: decided + 1, kept: kept + Number(isKept) };
}

function less(all: Tally, some: Tally): Tally {
  return { decided: all.decided - some.decided, kept: all.kept - some.kept };
}

/** The deviance of one keep rate for all of these. */
function misfit({ decided, kept }: Tally): number {
  const term = (count: number): number => (count === 0 ? 0 : count * Math.log(count / decided));
  return -2 * (term(kept) + term(decided - kept));
}

/** Never quite 0, so that a disliked question is still offered where the text has no other. */
function rateOf({ decided, kept }: Tally): number {
  return (kept + 0.25) / (decided + 0.5);
}
