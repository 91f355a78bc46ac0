import type { GivenAnswer } from '../../generation/request';
import type { Origin } from '../../project/reviews/reviews';
import type { Example, Format, Passage } from '../../records/example';
import type { Known } from '../../records/question';
import type { Dataset, TextLayout } from '../../records/read-options';
import type { Spot } from '../sources/spots';

/** Part of a document. The rest comes too, because a few words need their paragraph. */
export interface Selection {
  text: string;
  start: number;
  end: number;
  layout: TextLayout;
  /** The paragraphs that the range touches are meant, each as a whole. */
  paragraphs?: boolean;
  /** Absent for a document that is not on the disk. */
  file?: string;
}

/** An answer of the author's choosing, in a passage that is already plain text. */
export interface ChosenAnswer
  extends Origin, Pick<Example, 'format' | 'passage' | 'components' | 'split' | 'columns'> {
  source?: Passage['source'];
  answer: GivenAnswer;
  /** Absent: a multi-choice question gets new ones. */
  distractors?: string[];
}

/** The rows of a dataset file that lie on some lines, counted from 1. */
export interface SelectedRows {
  dataset: Dataset;
  first: number;
  last: number;
  /** Where the selection stays inside one line: its text, and the selected columns. */
  within?: { line: string; start: number; end: number };
}

/** What to ask about. */
export type Subject =
  /** `count` questions, or one for every `wordsPerQuestion` words if that is more. */
  | { kind: 'selection'; selection: Selection; count: number; wordsPerQuestion: number }
  | { kind: 'answer'; chosen: ChosenAnswer }
  /** A document, or all those in a folder: their first `limit` passages. Absent `count`: by their length. */
  | ({ kind: 'documents'; count?: number; limit?: number; answer?: string } & Dataset)
  /** The first `count` rows that the set has no question on. `blank`: nor has the row itself. */
  | { kind: 'dataset'; dataset: Dataset; blank: boolean; count?: number }
  | { kind: 'rows'; rows: SelectedRows }
  /** What the set is `missing`, from the parts of these files and folders that it covers least. */
  | { kind: 'gaps'; sources: Dataset[]; missing: Record<Format, number> }
  /** A question for each one that an edit has undone, and for each passage that was `added`. */
  | { kind: 'edits'; replacements: Replacement[]; added: Spot[] };

export interface Replacement {
  spot: Spot;
  format: Format;
  /** Absent: the model chooses what to ask about. */
  answer?: ChosenAnswer['answer'];
}

/** A question that a set holds. */
export type Held = Known & Pick<Example, 'answerStart'> & { file?: string };

const CHARACTERS_A_WORD = 6;

/** About how many questions a subject makes, before anything is read. */
export function roughCount(subject: Subject): number {
  switch (subject.kind) {
    case 'answer':
      return 1;
    case 'selection': {
      const words = (subject.selection.end - subject.selection.start) / CHARACTERS_A_WORD;
      return Math.max(subject.count, words / subject.wordsPerQuestion);
    }
    case 'rows':
      return subject.rows.last - subject.rows.first + 1;
    case 'gaps':
      return Object.values(subject.missing).reduce((sum, count) => sum + count);
    case 'edits':
      return subject.replacements.length + subject.added.length;
    default:
      return subject.count ?? Infinity;
  }
}
