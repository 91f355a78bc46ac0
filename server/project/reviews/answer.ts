import { findSpan } from '../../language/span';
import { isExactMatch } from '../../metrics/answers';
import type { Check } from '../../records/check';
import type { Example } from '../../records/example';
import type { Edit } from './edit';
import type { Wording } from './entry';

/** FLAN-T5 was taught this word for a passage that does not hold the answer. */
const NO_ANSWER = /^unanswerable\.?$/i;

/** The edit that takes the reader's answer, where the check failed and the reader has another. */
export function readersEditOf(
  record: Example & Wording,
  check: Check | undefined,
): Edit | undefined {
  // A relabelled question has the reader's answer already.
  if (!check || check.passed || check.agrees || check.relabelled) return undefined;
  const { format, question, passage, answer = '', answerStart, distractors } = record;
  const predicted = check.predicted.trim();
  const isAnswer = /[\p{L}\p{N}]/u.test(predicted) && !NO_ANSWER.test(predicted);
  if (!isAnswer || isExactMatch(predicted, answer)) return undefined;

  const edit = { question, format, answer: predicted, distractors };
  switch (format) {
    case 'boolean': {
      const truth = ['yes', 'no'].find((word) => isExactMatch(predicted, word));
      return truth === undefined ? undefined : { ...edit, answer: truth };
    }
    case 'extractive': {
      const span = findSpan(passage, predicted, { near: answerStart });
      if (!span) return { ...edit, format: 'abstractive' };
      return { ...edit, answer: span.text, answerStart: span.start };
    }
    case 'abstractive':
      return edit;
    case 'multichoice':
      if (distractors.length === 0) return undefined;
      return { ...edit, ...swapped(predicted, answer, distractors) };
  }
}

/** The option that the reader chose changes places with the answer. Its other spellings go. */
function swapped(
  predicted: string,
  answer: string,
  distractors: string[],
): Pick<Edit, 'answer' | 'distractors'> {
  const same = distractors.filter((option) => isExactMatch(predicted, option));
  const chosen = same.find((option) => option === predicted) ?? same[0];
  const place = chosen === undefined ? -1 : distractors.indexOf(chosen);
  return {
    answer: chosen ?? predicted,
    distractors: distractors.flatMap((option, at) => {
      if (at === place) return answer;
      return same.includes(option) ? [] : option;
    }),
  };
}
