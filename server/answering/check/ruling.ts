// From a reader's answer and the judge's verdict to a check. docs/figures.md says how the bounds were set.
import { isExactMatch } from '../../metrics/answers';
import type { Check, Fault } from '../../records/check';
import type { Verdict } from '../../starter/judge';
import type { Answered } from '../reader';
import { conflict, sameAnswer } from './agreement';
import { givesAway } from './wording';

/** The most that the judge may doubt a question, where the reader agrees and where it only differs in words. */
const MOST_DOUBT = { agreed: 0.6, reworded: 0.35 };

export function checkOf(row: Answered, verdict?: Verdict, misquotes = false): Check {
  const { reader, predicted, format, answer = '' } = row;
  const isAgreed = agrees(row);
  const doubt = verdict && verdict.wrong + verdict.broken;
  // The judge was never shown a question of one word.
  const fault = verdict && (/\S\s+\S/.test(row.question) ? faultOf(verdict) : 'broken');
  // An answer in the author's own words seldom has the reader's.
  const isReworded =
    format === 'abstractive' && !conflict(predicted, answer) && (doubt ?? 1) <= MOST_DOUBT.reworded;
  const marks = {
    ...(fault && { fault }),
    ...(givesAway(row) && { givesAway: true as const }),
    ...(misquotes && { misquotes: true as const }),
  };
  const passed = (isAgreed || isReworded) && Object.keys(marks).length === 0;
  return { passed, reader, predicted, agrees: isAgreed, ...marks };
}

/** What fails a question, whatever the reader answers. */
export function faultOf({ wrong, broken }: Verdict): Fault | undefined {
  if (wrong + broken <= MOST_DOUBT.agreed) return undefined;
  return wrong >= broken ? 'wrong' : 'broken';
}

/** Whether the reader came back to the row's answer, or to another of its gold ones. */
export function agrees({ format, predicted, answer, answers = [] }: Answered): boolean {
  if (format === 'multichoice') return predicted === answer;
  const matches = format === 'boolean' ? isExactMatch : sameAnswer;
  return [answer ?? [], answers].flat().some((gold) => matches(predicted, gold));
}
