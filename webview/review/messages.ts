import type {
  ChosenAnswer,
  Decision,
  InspectedRow,
  PassagePlace,
  Review,
  ReviewFilter,
  ReviewStep,
  SetSummary,
  Tally,
  Written,
} from '../../server/protocol';
import type { Note } from '../any-page';

type Field = 'question' | 'answer' | 'truth' | 'format' | 'wrong' | 'explanation' | 'passage';

/** An open form. It keeps its own record, so that nothing that arrives can take the typing away. */
export interface Form {
  kind: 'edit' | 'write';
  record: Review['record'];
  set?: string;
  /** Its passage is kept out of git. */
  local?: true;
  /** The fields that have been typed in. */
  typed?: Partial<Record<Field, string>>;
  saving?: boolean;
  refusal?: string;
}

export interface KeptReview {
  filter?: ReviewFilter;
  cursor?: string;
  form?: Form;
}

/** What the page looks up about a question once it is shown. */
export interface Details {
  place?: PassagePlace;
  encoded?: InspectedRow | { failure: string };
}

/** What has changed in a set's documents. */
export interface Drift {
  set: string;
  /** The ids of those whose passage has changed, has moved or is gone. */
  questions: string[];
  newPassages: number;
}

export type ToReview =
  | { type: 'show'; filter: ReviewFilter }
  /** What the page holds may be out of date. */
  | { type: 'changed' }
  /** `view` is that of the `find`. `reviews` are those that it named, and the first of `ids`. */
  | {
      type: 'found';
      view: number;
      ids: string[];
      reviews: Review[];
      unreadable: number;
      /** Whether any that it named has been deleted. */
      hasLost: boolean;
    }
  | { type: 'read'; reviews: Review[] }
  | { type: 'counted'; tally: Tally }
  | { type: 'sets'; sets: SetSummary[] }
  | { type: 'drift'; drifts: Drift[] }
  | { type: 'details'; id: string; details: Details }
  | { type: 'generating'; running: boolean }
  | { type: 'generated'; review: Review }
  /** The answer to `ask`. It has no question if the model found none, or was stopped. */
  | { type: 'asked'; review?: Review }
  // The page shows a decision only once it is saved.
  | { type: 'saved' | 'written'; review: Review }
  | { type: 'acceptedPassed'; step: ReviewStep }
  /** With no step, it failed, and a note says why. */
  | { type: 'undone'; step?: ReviewStep }
  /** Without an id, it answers `write`. */
  | { type: 'refused'; id?: string; reason: string }
  | ({ type: 'note' } & Note);

export type FromReview =
  | { type: 'ready' }
  | { type: 'undo' }
  | { type: 'find'; view: number; filter: ReviewFilter; shown: string[] }
  | { type: 'read'; ids: string[] }
  | { type: 'decide'; decision: Decision }
  | { type: 'write'; written: Omit<Written, 'set'>; set?: string }
  | { type: 'acceptPassed'; filter: ReviewFilter }
  /** `replaces` is rejected once the new question is there, unless it has been decided. */
  | { type: 'ask'; chosen: ChosenAnswer; set: string; replaces?: string }
  | { type: 'locate'; record: Review['record'] }
  | { type: 'reveal'; record: Review['record'] }
  | { type: 'encode'; record: Review['record'] }
  | {
      type: 'run';
      command:
        'topUp' | 'updateSet' | 'setTargets' | 'train' | 'export' | 'locateSource' | 'shareSource';
      set?: string;
      source?: { file?: string };
    };
