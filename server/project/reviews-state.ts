import { isDeepStrictEqual } from 'node:util';
import type { Example } from '../datasets/example';
import { InputError } from '../errors';
import type { DecisionEntry, QuestionEntry, Wording } from './reviews-entry';

export type Verdict = DecisionEntry['status'];

/** The fields that an author types. */
export interface Edit {
  question: string;
  answer: string;
  distractors: string[];
}

/** A question as its decisions have left it. */
export interface Review {
  set: string;
  /** `disputed`: decisions made without knowledge of each other disagree. */
  status: Verdict | 'disputed';
  /** The question with the author's edit, if there is one. Its id is the review's. */
  record: Example & Wording;
  /** The wording before the edit. Absent where there is no edit. */
  suggestion?: Wording;
  /** Whether the model saw only a window of the passage. */
  truncated: boolean;
  /** The decisions that nothing has replaced, oldest first. */
  decisions: Pick<DecisionEntry, 'id' | 'at' | 'by' | 'status' | 'edit'>[];
}

export function reviewOf(question: QuestionEntry, history: DecisionEntry[]): Review {
  const replaced = new Set(history.flatMap((decision) => decision.replaces));
  const standing = history.filter(({ id }) => !replaced.has(id)).sort(byTime);
  const latest = standing.at(-1);
  const agreed = standing.every(
    ({ status, edit }) => status === latest?.status && isDeepStrictEqual(edit, latest.edit),
  );
  const { passage, components, source, ...suggestion } = question.record;
  const edit = latest?.edit;
  return {
    set: question.set,
    status: agreed ? (latest?.status ?? 'pending') : 'disputed',
    record: {
      id: question.id,
      ...(edit ?? suggestion),
      passage: edit?.passage ?? passage,
      ...(components && { components }),
      ...(source && { source }),
      origin: edit && question.origin === 'model' ? 'edited' : question.origin,
    },
    ...(edit && { suggestion }),
    truncated: question.truncated ?? false,
    decisions: standing.map(({ id, at, by, status, edit }) => ({ id, at, by, status, edit })),
  };
}

/** What to store for an author's typing: nothing, if it is the suggestion again. */
export function editOf(
  { record }: QuestionEntry,
  passage: string,
  typed: Edit,
): DecisionEntry['edit'] {
  const question = typed.question.trim();
  const answer = typed.answer.trim();
  const distractors = typed.distractors.map((option) => option.trim()).filter(Boolean);
  if (!question) throw new InputError('The question is empty. Write one, or reject it.');
  if (!answer) throw new InputError('The answer is empty. Write one, or reject the question.');
  if (record.format === 'boolean' && answer !== 'yes' && answer !== 'no') {
    throw new InputError('The answer to a yes/no question must be "yes" or "no".');
  }
  if (record.format === 'multichoice' && distractors.length === 0) {
    throw new InputError('A multiple-choice question needs at least one wrong option.');
  }
  if (
    new Set([answer, ...distractors].map((text) => text.toLowerCase())).size <= distractors.length
  ) {
    throw new InputError('Two options are the same. Change or remove one.');
  }

  const samePassage = passage === record.passage;
  const suggested = [record.question, record.answer, record.distractors];
  if (samePassage && isDeepStrictEqual([question, answer, distractors], suggested))
    return undefined;
  const spanned = record.format === 'extractive' || record.answerStart !== undefined;
  const answerStart = spanned ? nearest(answer, passage, record.answerStart ?? 0) : undefined;
  return {
    // An answer that is not in the passage is no longer extractive.
    format:
      record.format === 'extractive' && answerStart === undefined ? 'abstractive' : record.format,
    question,
    answer,
    ...(answerStart !== undefined && { answerStart }),
    distractors,
    ...(!samePassage && { passage }),
  };
}

/** The occurrence of `answer` closest to `place`, so that mending a repeated answer keeps its span. */
function nearest(answer: string, passage: string, place: number): number | undefined {
  return [passage.lastIndexOf(answer, place), passage.indexOf(answer, place)]
    .filter((start) => start >= 0)
    .sort((a, b) => Math.abs(a - place) - Math.abs(b - place))[0];
}

export function byTime(a: { at: string }, b: { at: string }): number {
  return Date.parse(a.at) - Date.parse(b.at);
}
