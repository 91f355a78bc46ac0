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
  disagrees: 'Reader disagrees',
  relabelled: 'Relabelled',
  givesAway: 'Gives its answer away',
  duplicate: 'Duplicate',
  unchecked: 'Not checked',
};

/** What speaks against a question, the gravest first. */
export function doubtsOf({ agrees, relabelled, givesAway, duplicate }: Check): Finding[] {
  const doubts = { disagrees: !agrees && !relabelled, relabelled, givesAway, duplicate };
  return (Object.keys(doubts) as (keyof typeof doubts)[]).filter((name) => doubts[name]);
}

export function findingOf(check: Check | undefined): Finding {
  return check ? (doubtsOf(check)[0] ?? 'passed') : 'unchecked';
}
