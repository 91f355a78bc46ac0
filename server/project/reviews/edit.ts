import { isDeepStrictEqual } from 'node:util';
import { findSpan } from '../../language/span';
import type { Format } from '../../records/example';
import { InputError } from '../../system/errors';
import type { DecisionEntry, QuestionEntry, Wording } from './entry';

/** The fields that an author types. */
export interface Edit {
  question: string;
  answer: string;
  distractors: string[];
  /** Absent: it stays for as long as the answer does. */
  explanation?: string;
  /** Absent: the suggestion's. */
  format?: Format;
  /** Absent: it stays as it is. */
  passage?: string;
  /** Roughly where the answer is, should the passage hold it more than once. */
  answerStart?: number;
}

/** An author's typing, tidied and checked, with its answer placed in the passage. */
export function wordingOf(typed: Edit, format: Format, passage: string): Wording {
  const question = typed.question.trim();
  const answer = typed.answer.trim();
  const explanation = typed.explanation?.trim();
  const options = format === 'multichoice' ? typed.distractors : [];
  const distractors = options.map((option) => option.trim()).filter(Boolean);
  if (!question) throw new InputError('The question is empty. Write one.');
  if (!answer) throw new InputError('The answer is empty. Write one.');
  if (!passage.trim() && format !== 'multichoice') {
    throw new InputError('The passage is empty. Only a multiple-choice question can do without.');
  }
  if (format === 'boolean' && answer !== 'yes' && answer !== 'no') {
    throw new InputError('The answer to a yes/no question must be "yes" or "no".');
  }
  if (format === 'multichoice' && distractors.length === 0) {
    throw new InputError('A multiple-choice question needs at least one wrong option.');
  }
  if (
    new Set([answer, ...distractors].map((text) => text.toLowerCase())).size <= distractors.length
  ) {
    throw new InputError('Two options are the same. Change or remove one.');
  }

  const answerStart = startOf(answer, passage, format, typed.answerStart);
  return {
    // An answer that is not in the passage is no longer extractive.
    format: format === 'extractive' && answerStart === undefined ? 'abstractive' : format,
    question,
    answer,
    ...(answerStart !== undefined && { answerStart }),
    distractors,
    ...(explanation && { explanation }),
  };
}

/** What to store for an author's typing: nothing, if it is the suggestion again. */
export function editOf(
  { record }: QuestionEntry,
  now: Partial<Wording> & { passage: string },
  typed: Edit,
): DecisionEntry['edit'] {
  const { format = record.format, passage = now.passage } = typed;
  const answerStart = typed.answerStart ?? now.answerStart ?? record.answerStart;
  const { explanation = typed.answer.trim() === now.answer ? now.explanation : '' } = typed;
  const wording = wordingOf({ ...typed, answerStart, explanation }, format, passage);
  if (passage !== record.passage) return { ...wording, passage };
  const fields = [
    'format',
    'question',
    'answer',
    'answerStart',
    'distractors',
    'explanation',
  ] as const;
  return fields.every((field) => isDeepStrictEqual(wording[field], record[field]))
    ? undefined
    : wording;
}

/** Only an extractive answer must have a span, so only that may be a part of a word. */
function startOf(
  answer: string,
  passage: string,
  format: Format,
  near?: number,
): number | undefined {
  if (format === 'extractive') return nearest(answer, passage, near ?? 0);
  if (format === 'boolean' || near === undefined) return undefined;
  const span = findSpan(passage, answer, { near });
  return span?.text === answer ? span.start : undefined;
}

/** The occurrence of `answer` closest to `place`, so that mending a repeated answer keeps its span. */
function nearest(answer: string, passage: string, place: number): number | undefined {
  return [passage.lastIndexOf(answer, place), passage.indexOf(answer, place)]
    .filter((start) => start >= 0)
    .sort((a, b) => Math.abs(a - place) - Math.abs(b - place))[0];
}
