// Which of the drafts to offer next.
import type { Format, Passage } from '../records/example';
import type { Known } from '../records/question';
import { Asked } from './asked';
import type { Draft } from './drafting/drafts';
import { DISTRACTORS } from './options';
import { type Candidate, findOptions, FORMAT_OF, isStanding, read, type Tools } from './pool';
import { isNumeric } from './variants';

/** What a draft's worth is multiplied by, for each question that its passage already has. */
const CROWDING = 0.8;
/** What its options are expected to multiply a draft's worth by, until they are found. */
const USUAL_OPTIONS = { figure: 0.75, words: 0.2 };
/** That falls by this for each search since the last multi-choice question, as searches are slow. */
const PATIENCE = 0.7;
/** What its worth is multiplied by, for a figure: in an open question, and for each multi-choice question that has one. */
const FIGURES = { spare: 0.7, crowding: 0.85 };

export interface Bar {
  /** The least worth that will do. */
  worth: number;
  /** Whether a yes or a no must wait while it is ahead. */
  isBalanced: boolean;
}

/** Knows the questions so far, and picks the draft that adds the most to them. */
export class Chooser {
  private readonly asked = new Asked();
  private readonly crowds = new Map<string, number>();
  /** How many more answers are yes than no. */
  private yesLead = 0;
  /** How many multi-choice answers are figures. */
  private figures = 0;
  /** How many drafts have had their options sought since the last multi-choice question. */
  private searches = 0;

  constructor(
    known: readonly Known[],
    private readonly documentOf: (passage: Passage) => string,
    private readonly tools: Tools,
  ) {
    for (const one of known) this.add(one);
  }

  add(one: Known): void {
    this.asked.add(one);
    if (one.rejected) return;
    this.crowds.set(one.passage, this.crowdOn(one.passage) + 1);
    if (one.format === 'boolean') this.yesLead += one.answer === 'no' ? -1 : 1;
    if (one.format !== 'multichoice') return;
    this.figures += Number(isNumeric(one.answer ?? ''));
    this.searches = 0;
  }

  crowdOn(passage: string): number {
    return this.crowds.get(passage) ?? 0;
  }

  isNew(draft: Draft): boolean {
    return !this.asked.covers(knownOf(draft));
  }

  /** The best candidate that passes and clears the bar. Only those that might be it are examined. */
  async best(
    candidates: readonly Candidate[],
    format: Format,
    bar: Bar,
  ): Promise<Candidate | undefined> {
    const open = candidates.filter(
      ({ draft }) => !(bar.isBalanced && this.isAhead(draft)) && this.isNew(draft),
    );
    for (;;) {
      const [leader] = open
        .filter(isStanding)
        .map((candidate) => ({ candidate, worth: this.worthOf(candidate, format) }))
        .filter(({ worth }) => worth > bar.worth)
        .sort((a, b) => b.worth - a.worth);
      if (!leader) return undefined;
      const { candidate } = leader;
      if (this.tools.checker && !candidate.isRead) await read(candidate, this.tools);
      else if (format === 'multichoice' && !candidate.options) {
        await findOptions(candidate, this.documentOf, this.tools);
        this.searches++;
      } else return candidate;
    }
  }

  /** The most promising of the drafts that failed, and no repeat. It then counts as asked. */
  async bestFailed(
    candidates: readonly Candidate[],
    format: Format,
  ): Promise<Candidate | undefined> {
    const failures = candidates
      .filter((candidate) => !isStanding(candidate) || lacksOptions(candidate, format))
      .sort((a, b) => b.worth - a.worth);
    for (const candidate of failures) {
      if (!this.isNew(candidate.draft)) continue;
      await read(candidate, this.tools);
      if (format === 'multichoice') await findOptions(candidate, this.documentOf, this.tools);
      // With no wrong option at all, it would not be a multi-choice question.
      if (format === 'multichoice' && candidate.options?.length === 0) continue;
      this.asked.add(knownOf(candidate.draft));
      return candidate;
    }
    return undefined;
  }

  private isAhead({ kind, answer }: Draft): boolean {
    return kind === 'yes-or-no' && (answer === 'yes' ? this.yesLead : -this.yesLead) > 0;
  }

  private worthOf({ draft, worth, options }: Candidate, format: Format): number {
    const spread = worth * CROWDING ** this.crowdOn(draft.lead.passage.text);
    if (format !== 'multichoice') return spread * (draft.lead.answer ? FIGURES.spare : 1);
    const isFigure = isNumeric(draft.answer);
    const varied = spread * (isFigure ? FIGURES.crowding ** this.figures : 1);
    const usual = isFigure ? USUAL_OPTIONS.figure : USUAL_OPTIONS.words * PATIENCE ** this.searches;
    if (!options) return varied * usual;
    if (options.length < DISTRACTORS) return 0;
    return options.reduce((all, { chance }) => all * chance, varied);
  }
}

function knownOf({ kind, question, answer, lead }: Draft): Known {
  return { format: FORMAT_OF[kind], question, answer, passage: lead.passage.text };
}

function lacksOptions({ options }: Candidate, format: Format): boolean {
  return format === 'multichoice' && options !== undefined && options.length < DISTRACTORS;
}
