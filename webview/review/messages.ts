import type { Decision, Review } from '../../server/protocol';
import type { FromAnyPage, Note } from '../messages';

export type ToReview =
  | { type: 'reviews'; reviews: Review[]; unreadable: number }
  | { type: 'generating'; running: boolean }
  | { type: 'generated'; review: Review }
  /** The two answers to `decide`. The page shows a decision only once it is saved. */
  | { type: 'saved'; review: Review }
  | { type: 'refused'; id: string; reason: string }
  | ({ type: 'note' } & Note);

export type FromReview = FromAnyPage | { type: 'decide'; decision: Decision } | { type: 'train' };
