// Every message between the extension and its pages.
import type { Decision, Group, InspectedRow, Review, Summary } from '../server/protocol';

export type PageName = 'review' | 'inspector';

/** A remark at the top of a page. */
export interface Note {
  text: string;
  failed?: boolean;
}

export interface RowRange {
  group: Group;
  start: number;
  count: number;
}

export interface ToPage {
  review:
    | { type: 'reviews'; reviews: Review[]; unreadable: number }
    | { type: 'generating'; running: boolean }
    | { type: 'generated'; review: Review }
    /** The two answers to `decide`. The page shows a decision only once it is saved. */
    | { type: 'saved'; review: Review }
    | { type: 'refused'; id: string; reason: string }
    | ({ type: 'note' } & Note);
  inspector:
    | { type: 'reading'; name: string }
    | { type: 'summary'; summary: Summary }
    | { type: 'rows'; range: RowRange; rows: InspectedRow[] }
    | { type: 'failed'; reason: string }
    | ({ type: 'note' } & Note);
}

type FromAnyPage = { type: 'ready' } | { type: 'source'; file: string; line?: number };

export interface FromPage {
  review: FromAnyPage | { type: 'decide'; decision: Decision } | { type: 'train' };
  inspector:
    | FromAnyPage
    | { type: 'rows'; range: RowRange }
    | { type: 'problems' }
    | { type: 'columns' }
    | { type: 'reload' };
}
