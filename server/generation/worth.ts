import type { Verdict } from '../starter/judge';
import type { Draft } from './drafts';

/** The chance that an author keeps a draft, if it passes the check. */
export function worthOf(draft: Draft, verdict?: Verdict): number {
  return verdict?.good ?? Math.exp(draft.score);
}
