import type { Checker } from '../answering/check/checker';
import { faultOf } from '../answering/check/ruling';
import { type Check, passes } from '../records/check';
import type { Passage } from '../records/example';
import type { Query } from '../records/question';
import type { Dislike } from '../records/taste';
import { judgeQuestions, type Verdict } from '../starter/judge';
import type { Kind } from '../starter/prompts';
import type { Starter } from '../starter/starter';
import type { Reporter } from '../system/reporter';
import { type Draft, draftsOn } from './drafting/drafts';
import type { Lead } from './drafting/leads';
import { type Option, optionsFor } from './options';
import { likingFor } from './ranking/taste';
import { worthOf } from './ranking/worth';

/** A draft, with all that is known of it so far. */
export interface Candidate {
  draft: Draft;
  worth: number;
  verdict?: Verdict;
  isRead: boolean;
  check?: Check;
  options?: Option[];
}

export interface Tools {
  /** It judges, whatever the project has learned. */
  starter: Starter;
  /** It writes drafts and options: the project's model if that can, or else the starter. */
  drafter: Starter;
  dislikes?: Dislike[];
  /** Absent: nothing is judged or read. */
  checker?: Checker;
  beams: number;
  reporter: Reporter;
}

/** The judge sees each lead's most promising draft, and the next if it promises this much. */
const WORTH_A_SECOND_LOOK = 0.3;

/**
 * The drafts of one kind on a text. All are judged as they are written. Reading them and finding
 * their options cost more, and wait until one is in the running.
 */
export class Pool {
  readonly candidates: Candidate[] = [];
  /** The leads on which the model found nothing to ask. */
  readonly barren: Lead[] = [];
  /** How many of the leads have been drafted on. */
  spent = 0;

  constructor(
    private readonly kind: Kind,
    private readonly leads: readonly Lead[],
    private readonly tools: Tools,
  ) {}

  get isExhausted(): boolean {
    return this.spent === this.leads.length;
  }

  /** Drafts on the next `count` leads, and keeps those drafts that `isWanted`. */
  async grow(count: number, isWanted: (draft: Draft) => boolean): Promise<void> {
    const { starter, drafter, dislikes, checker, beams } = this.tools;
    const worth = (draft: Draft, verdict?: Verdict): number =>
      worthOf(draft, verdict) * likingFor(draft, dislikes);
    const leads = this.leads.slice(this.spent, this.spent + count);
    this.spent += leads.length;
    // An author who points at one short passage has found it worth asking about.
    const mayDecline = this.leads.length > 1;
    const written = await draftsOn(drafter, leads, this.kind, { beams, mayDecline });
    // A text that gives no reasons may still hold facts.
    if (this.kind !== 'why-or-how') this.barren.push(...leads.filter((_, at) => !written[at]));
    const drafts = written.flatMap((own = []) =>
      own
        .filter(isWanted)
        .sort((a, b) => worth(b) - worth(a))
        .filter((draft, at) => at === 0 || (at === 1 && worth(draft) >= WORTH_A_SECOND_LOOK)),
    );
    const verdicts = checker ? await judgeQuestions(starter, drafts) : [];
    for (const [at, draft] of drafts.entries()) {
      const verdict = verdicts[at];
      this.candidates.push({ draft, verdict, worth: worth(draft, verdict), isRead: false });
    }
  }
}

/** Whether a candidate passed, or may yet. */
export function isStanding({ isRead, check, verdict }: Candidate): boolean {
  return isRead ? passes(check) : !(verdict && faultOf(verdict));
}

/** Has the reader answer a candidate as an open question, with no options to lean on. */
export async function read(candidate: Candidate, { checker, reporter }: Tools): Promise<void> {
  if (!checker || candidate.isRead) return;
  const { kind, question, answer, passage } = candidate.draft;
  const format = FORMAT_OF[kind];
  const row: Query = {
    id: '',
    format,
    question,
    answer,
    passage,
    distractors: [],
    origin: 'model',
  };
  [candidate.check] = await checker.check([row], reporter, [candidate.verdict]);
  candidate.isRead = true;
}

export async function findOptions(
  candidate: Candidate,
  documentOf: (passage: Passage) => string,
  { starter, drafter, checker }: Tools,
): Promise<void> {
  const { draft } = candidate;
  const document = documentOf(draft.lead.passage);
  candidate.options ??= await optionsFor(drafter, draft, document, { judge: checker && starter });
}

export const FORMAT_OF = {
  'short-answer': 'extractive',
  'why-or-how': 'abstractive',
  'yes-or-no': 'boolean',
} as const;
