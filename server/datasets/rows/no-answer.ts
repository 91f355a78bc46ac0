// What datasets write where a question has no answer.
import { findAnswer } from '../../language/span';
import { quoted } from '../../system/errors';

/** QuAC's mark, and the sentence that ragas asks its model for. */
const MARK = /^CANNOTANSWER$/;
const NOT_IN_CONTEXT = /^The answer\b.{0,30} not (present|found|available) in\b.{0,20} context\.?$/;

/** What pandas, a database or a spreadsheet leaves of a missing value. */
const MISSING = /^(nan|NaN|NAN|#?N\/A|n\/a|<NA>|null|NULL)$/;

const SOURCE = String.raw`(the |this )?((given|provided|above) )?(contexts?|passage|text|documents?)`;
const SAID = '(present|found|available|mentioned|stated|specified|provided|given)';

/** How a model that fills a test set declines, in one sentence. */
const DECLINES = new RegExp(
  `^(${[
    "i (do not|don['’]t) know|unanswerable|no answer( (found|available))?",
    '(insufficient|not enough) (information|context)( to answer[^.,]*)?',
    `((the answer|this|it|that)[^.,]{0,30} )?(not|cannot be) ${SAID} in ${SOURCE}`,
    `(there is )?no (information|mention)[^.,]* in ${SOURCE}`,
    `${SOURCE} (provided )?(does|do)( not|n['’]t) (say|mention|specify|state|(provide|contain|give) [^.,]{0,20}(information|answer))[^.,]*`,
  ].join('|')})\\.?$`,
  'i',
);

/**
 * Why this text is no answer, if it is none. People may mean "nan" or "I don't know", so those
 * count only where a script filled the column.
 */
export function whyNoAnswer(
  answer: string,
  passage: string,
  isScripted: boolean,
): string | undefined {
  const text = answer.trim();
  const notInPassage =
    'the row has no answer, only a remark that the passage gives none. Give one, or remove the row.';
  if (MARK.test(text))
    return 'the question is marked unanswerable, so it has no answer to ask about.';
  if (NOT_IN_CONTEXT.test(text)) return notInPassage;
  if (!isScripted || text.length > 300) return undefined;
  const cause = MISSING.test(text)
    ? `the row has no answer: ${quoted(text)} stands for a missing value. Give one, or remove the row.`
    : DECLINES.test(text)
      ? notInPassage
      : undefined;
  return cause && !findAnswer(passage, text) ? cause : undefined;
}
