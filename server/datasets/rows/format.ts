import { findSpan } from '../../language/span';
import type { Example, Format } from '../../records/example';
import { quoted } from '../../system/errors';
import { UnusableRow } from '../row';
import type { Draft } from './draft';

type Settled = Pick<Example, 'format' | 'answer' | 'answerStart' | 'distractors'>;

const AUXILIARY = String.raw`(is|are|was|were|am|do|does|did|can|could|will|would|shall|should|has|have|had|may|might|must)(n['’]?t)?\b`;
const ASKS_YES_OR_NO = new RegExp(`^${AUXILIARY}`, 'i');
const LATER_ASKS_YES_OR_NO = new RegExp(`[,:;.] ${AUXILIARY}|true or false|yes or no`, 'i');
const OPENS_ASKING_FOR_WORDS =
  /^((what|which|who|whom|whose|where|why|how)\b|(give|name|state|write|list|spell|type|enter|identify|complete) (down |out )?(the|an?|one|its|their|this)\b)/i;
const LATER_ASKS_FOR_WORDS = /\b(what|which|how (many|much|old|long|far|often))\b/i;

/** "Will Smith has how many Oscars?" only opens like such a question. */
function isClosed(question: string): boolean {
  const opensWithName = /^(will|may|can)\b/i.test(question) && LATER_ASKS_FOR_WORDS.test(question);
  return ASKS_YES_OR_NO.test(question) && !opensWithName;
}

function asksForWords(question: string): boolean {
  if (OPENS_ASKING_FOR_WORDS.test(question)) return true;
  if (ASKS_YES_OR_NO.test(question) || LATER_ASKS_YES_OR_NO.test(question)) return false;
  return question.endsWith('?') && LATER_ASKS_FOR_WORDS.test(question);
}

function yesOrNo(text: string, sure: boolean): 'yes' | 'no' | undefined {
  const word = text.trim().normalize('NFKC').toLowerCase().replace(/\.$/, '');
  if (['yes', 'true'].includes(word) || (sure && ['y', 't', '1'].includes(word))) return 'yes';
  if (['no', 'false'].includes(word) || (sure && ['n', 'f', '0'].includes(word))) return 'no';
  return undefined;
}

/** The format that a row's shape shows, short of looking for its answer in its passage. */
function evidentFormat({
  passage,
  answer,
  answerStart,
  distractors,
  choices,
  question = '',
}: Draft): Format | undefined {
  const closed = isClosed(question);
  if (distractors.length > 0 || choices.length > 1) {
    const sides = [answer ?? '', ...distractors].map((text) => yesOrNo(text, false));
    return passage && sides.sort().join() === 'no,yes' ? 'boolean' : 'multichoice';
  }
  if (answer === undefined) return closed ? 'boolean' : passage ? 'extractive' : 'abstractive';
  if (answerStart !== undefined || asksForWords(question)) return undefined;
  // 1 and 0 may stand for yes and no, but not after "Is the remainder 0 or 1?".
  const mayCount = /\bor \d|\bhow (many|much)\b/i.test(question);
  return yesOrNo(answer, closed && !mayCount) && 'boolean';
}

/** Gives a row its format, and the answer and span that go with it. `mend` hears of each repair. */
export function settled(
  draft: Draft,
  forced: Format | undefined,
  mend: (note: string) => void,
): Settled {
  const { passage, answer, answerStart } = draft;
  const format = forced ?? draft.format ?? evidentFormat(draft);
  if (passage.trim() === '' && format !== 'multichoice' && !draft.question?.trim()) {
    throw new UnusableRow('the row has no passage and no question. Add one.');
  }
  // Yes and no as options, or a format forced on a row, leave nothing to distract from.
  const asGiven = format === draft.format && draft.choices.length === 0;
  const distractors = format === 'multichoice' || asGiven ? draft.distractors : [];
  const options = draft.choices.filter(({ text }) => text).length;
  if (format === 'multichoice' && options > distractors.length + 1) {
    mend('an option repeats the answer, so it is not among the distractors.');
  }
  if (answer === undefined) return { format: format ?? 'extractive', distractors };

  if (format === 'boolean') {
    const side = yesOrNo(answer, true);
    if (!side)
      throw new UnusableRow(`a boolean answer is yes or no, and this is ${quoted(answer)}.`);
    return { format, answer: side, distractors };
  }
  if (answerStart !== undefined && answerStart >= 0 && passage.startsWith(answer, answerStart)) {
    return { format: format ?? 'extractive', answer, answerStart, distractors };
  }
  if (format !== undefined && format !== 'extractive') {
    if (answerStart !== undefined)
      mend(`${quoted(answer)} is not at ${answerStart}, so the offset was dropped.`);
    return { format, answer, distractors };
  }

  const claimsSpan = format === 'extractive' || answerStart !== undefined;
  const sought = { near: answerStart ?? draft.near, insideWords: claimsSpan };
  const number = plainNumber(answer);
  const span =
    findSpan(passage, answer, sought) ??
    (number && findSpan(passage, number, { near: sought.near }));
  if (!span) {
    const missing = `the answer ${quoted(answer)} is not in the passage`;
    if (forced) throw new UnusableRow(`${missing}, so it cannot be extractive.`);
    if (claimsSpan) mend(`${missing}, so the row is abstractive.`);
    return { format: 'abstractive', answer, distractors };
  }
  if (span.text !== answer) {
    mend(`the answer ${quoted(answer)} is now ${quoted(span.text)}, as the passage spells it.`);
  } else if (answerStart !== undefined) {
    mend(`the answer ${quoted(answer)} is at ${span.start}, not at ${answerStart}.`);
  }
  return { format: 'extractive', answer: span.text, answerStart: span.start, distractors };
}

/** A whole number as it was before it was saved as 1931.0, 1,931, 1 931, 1.931E+03 or １９３１. */
function plainNumber(answer: string): string | undefined {
  const text = answer.replace(/[０-９\s]/g, (sign) => sign.normalize('NFKC'));
  if (!/^(\d+(\.0+)?|\d{1,3}([, ]\d{3})+|\d(\.\d+)?E\+\d\d)$/.test(text)) return undefined;
  if (!text.includes('E')) return text.replace(/[, ]|\.0+$/g, '');
  return Number.isSafeInteger(Number(text)) ? String(Number(text)) : undefined;
}
