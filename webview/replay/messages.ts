import type { Explanation, ReplayListing, ReplayMark, ReplayRange } from '../../server/protocol';
import type { FromAnyPage } from '../any-page';

export const ROWS_PER_PAGE = 10;

export type ToReplay =
  | { type: 'listing'; tasks: string[]; task: string; range: ReplayRange; listing: ReplayListing }
  /** All that is known of the rows in view. `busy`: the model is running on the others. */
  | { type: 'explained'; explanations: Explanation[]; busy: boolean; failure?: string }
  | { type: 'empty'; reason: string };

export type FromReplay =
  | FromAnyPage
  | { type: 'list'; task: string; range: ReplayRange }
  /** It takes the mark off a row that has it. */
  | { type: 'mark'; task: string; id: string; mark: ReplayMark };
