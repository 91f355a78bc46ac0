import { areSynonyms, stemOf } from './wordnet';

export type Stage = 'exact' | 'stem' | 'synonym';

/** A word of the hypothesis and one of the reference, by their places. */
export interface Match {
  at: number;
  to: number;
  stage: Stage;
}

export interface Alignment {
  matches: Match[];
  /** The runs of matches that are adjacent, and in order, on both sides. */
  chunks: number;
}

interface Attempt extends Alignment {
  exact: number;
  distance: number;
}

const BEAM = 40;

/**
 * METEOR's alignment, by a beam search along the reference: the most exact matches, in the fewest
 * chunks, and then the most of the rest. A match that has no rival is always taken.
 */
export function align(hypothesis: string[], reference: string[]): Alignment {
  const stems = hypothesis.map(stemOf);
  const options = reference.map((word, to) => {
    const stem = stemOf(word);
    return hypothesis.flatMap((other, at): Match[] => {
      if (other === word) return [{ at, to, stage: 'exact' }];
      const stages: Stage[] = stems[at] === stem ? ['stem'] : [];
      if (areSynonyms(other, word)) stages.push('synonym');
      return stages.map((stage) => ({ at, to, stage }));
    });
  });
  const all = options.flat();

  let attempts: Attempt[] = [{ matches: [], chunks: 0, exact: 0, distance: 0 }];
  for (const matches of options) {
    const isCertain =
      matches.length === 1 && all.filter(({ at }) => at === matches[0]!.at).length === 1;
    attempts = attempts
      .flatMap((attempt) => [
        ...matches
          .filter(({ at }) => attempt.matches.every((taken) => taken.at !== at))
          .map((match) => extended(attempt, match)),
        ...(isCertain ? [] : [attempt]),
      ])
      .sort(
        (a, b) =>
          b.exact - a.exact ||
          a.chunks - b.chunks ||
          b.matches.length - a.matches.length ||
          a.distance - b.distance,
      )
      .slice(0, BEAM);
  }
  return attempts[0]!;
}

function extended({ matches, chunks, exact, distance }: Attempt, match: Match): Attempt {
  const last = matches.at(-1);
  const continues = last?.at === match.at - 1 && last.to === match.to - 1;
  return {
    matches: [...matches, match],
    chunks: chunks + Number(!continues),
    exact: exact + Number(match.stage === 'exact'),
    distance: distance + Math.abs(match.at - match.to),
  };
}
