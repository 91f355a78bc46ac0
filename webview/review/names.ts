import type { Check, Finding, Review } from '../../server/protocol';

export const STATUS_NAMES: Record<Review['status'], string> = {
  pending: 'To review',
  accepted: 'Accepted',
  rejected: 'Rejected',
  disputed: 'Disputed',
};

export const SIGNS = { pending: '○', accepted: '✓', rejected: '✗', disputed: '!' };

export const FINDING_NAMES: Record<Finding, string> = {
  passed: 'Passed',
  failed: 'Did not pass',
  disagrees: 'Reader disagrees',
  wrong: 'Doubtful answer',
  broken: 'Faulty wording',
  options: 'Too few options',
  relabelled: 'Relabelled',
  givesAway: 'Gives its answer away',
  misquotes: 'Misquotes a quantity',
  duplicate: 'Duplicate',
  unchecked: 'Not checked',
};

/** What speaks against a question, the gravest first. Where nothing does, its verdict. */
export function findingsOf(check: Check | undefined): Finding[] {
  if (!check) return ['unchecked'];
  const { passed, agrees, fault, relabelled, givesAway, misquotes, duplicate } = check;
  if (passed) return ['passed'];
  const found: (Finding | false | undefined)[] = [
    !agrees && !relabelled && 'disagrees',
    relabelled && 'relabelled',
    fault,
    misquotes && 'misquotes',
    givesAway && 'givesAway',
    duplicate && 'duplicate',
  ];
  const doubts = found.filter((finding) => typeof finding === 'string');
  return doubts.length > 0 ? doubts : ['failed'];
}

export function findingOf(check: Check | undefined): Finding {
  return findingsOf(check)[0]!;
}
