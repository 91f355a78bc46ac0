// From a chosen draft to the record that the author sees.
import { ranked } from '../answering/check/round-trip';
import { misquotes } from '../decoding/spelling';
import { encodeQuietly } from '../encoding/rows';
import { passes } from '../records/check';
import type { Format } from '../records/example';
import type { Question } from '../records/question';
import { evidenceFor } from './drafting/drafts';
import { textAt } from './drafting/leads';
import { withOptions } from './options';
import { type Candidate, isStanding, type Tools } from './pool';
import { bestOf, issued, recordOn } from './request';
import type { LocalModels } from './writer';

/**
 * A candidate, with the other drafts of its answer as alternatives. A model that cannot draft
 * still words the question, and the starter's wording stands only if its own fail.
 */
export async function offerOf(
  chosen: Candidate,
  format: Format,
  all: readonly Candidate[],
  writer: LocalModels,
  tools: Tools,
): Promise<Question> {
  const { lead, answer, kind } = chosen.draft;
  const drafted = questionOf(chosen, format);
  // Two yes/no questions with the same answer may be on different facts.
  const others = all
    .filter((other) => kind !== 'yes-or-no' && other !== chosen && isStanding(other))
    .filter(({ draft }) => draft.lead === lead && draft.answer === answer)
    .filter(({ draft }) => !misquotes(draft.question, draft.passage, tools.starter.tokenizer))
    .map(({ draft: { question, score }, check }) => ({ ...drafted, question, score, check }));
  const hasDrafted = writer.model.identity === tools.drafter.identity;
  const own = hasDrafted ? [] : await ownWordings(drafted, chosen, writer, tools);
  return issued(bestOf([...own, drafted, ...others]));
}

export function questionOf({ draft, check, options = [] }: Candidate, format: Format): Question {
  const { lead, question, answer, answerStart, score } = draft;
  const record = recordOn(lead.passage, { format, answer, answerStart, distractors: [] });
  const open: Question = { ...record, question, origin: 'model', score, truncated: false, check };
  return issued(format === 'multichoice' ? withOptions(open, options) : open);
}

async function ownWordings(
  drafted: Question,
  { draft }: Candidate,
  writer: LocalModels,
  { checker, beams, reporter }: Tools,
): Promise<Question[]> {
  // An answer with no span, "yes" above all, does not say which sentence to ask about.
  const isSpan = drafted.answerStart !== undefined;
  const shown = isSpan ? drafted : { ...drafted, passage: textAt(draft.lead, evidenceFor(draft)) };
  const [written = []] = await writer.write(encodeQuietly([shown], writer.model), beams);
  const wordings = written
    .filter(({ question }) => question.trim() !== '')
    .map((one) => ({ ...one, passage: drafted.passage, check: undefined }));
  const [ordered = []] = await ranked([wordings], checker, reporter);
  return ordered.filter(({ check }) => !checker || passes(check));
}
