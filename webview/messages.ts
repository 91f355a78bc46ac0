// Every message between the extension and its pages.
import type { Group, InspectedRow, Summary } from '../server/protocol';
import type { FromAnyPage, Note } from './any-page';
import type { FromReplay, ToReplay } from './replay/messages';
import type { FromReview, KeptReview, ToReview } from './review/messages';
import type { FromTraining, ToTraining } from './training/messages';

export type PageName = 'review' | 'inspector' | 'training' | 'replay';

/** What a page keeps through a reload of the window. */
export interface Kept {
  /** Its project, or its dataset. */
  place?: string;
  /** The task that it showed. */
  task?: string;
  review?: KeptReview;
}

export interface RowRange {
  group: Group;
  start: number;
  count: number;
}

export interface ToPage {
  review: ToReview;
  training: ToTraining;
  replay: ToReplay;
  inspector:
    | { type: 'reading'; name: string }
    | { type: 'summary'; summary: Summary }
    | { type: 'rows'; range: RowRange; rows: InspectedRow[] }
    | { type: 'failed'; reason: string }
    | ({ type: 'note' } & Note);
}

export interface FromPage {
  review: FromReview;
  training: FromTraining;
  replay: FromReplay;
  inspector:
    | FromAnyPage
    | { type: 'rows'; range: RowRange }
    | { type: 'problems' }
    | { type: 'columns' }
    | { type: 'reload' };
}
