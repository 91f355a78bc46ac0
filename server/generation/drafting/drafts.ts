import { givesAway, isYesNo } from '../../answering/check/wording';
import { restoreSpelling } from '../../decoding/spelling';
import { sentencesOf } from '../../encoding/sentences';
import type { Range } from '../../encoding/tokenizer';
import { findAnswer } from '../../language/span';
import {
  ANSWER_LABEL,
  askPrompt,
  draftPrompt,
  type Item,
  type Kind,
  NOTHING,
} from '../../starter/prompts';
import type { Starter } from '../../starter/starter';
import { wordsOf } from '../asked';
import { keyWords, shared } from '../variants';
import { fitted, misusesDo } from './grammar';
import { type Lead, textAt } from './leads';

/** A question and its answer as the starter wrote them. `passage` is the lead's text. */
export interface Draft extends Item {
  kind: Kind;
  lead: Lead;
  /** The mean log-probability of its tokens. */
  score: number;
  /** Where a short answer stands in the lead's passage. */
  answerStart?: number;
}

const MAX_TOKENS = 56;
/** To a question that denies something, yes and no may mean the same. */
const NEGATES = /\b(not|never|cannot)\b|n['’]t\b/i;

/**
 * Each lead's well-formed drafts, likeliest first, or nothing where the model finds nothing to ask.
 * A lead's beams share one pass of the encoder.
 */
export async function draftsOn(
  starter: Starter,
  leads: readonly Lead[],
  kind: Kind,
  { beams, mayDecline = true }: { beams: number; mayDecline?: boolean },
): Promise<(Draft[] | undefined)[]> {
  const { tokenizer } = starter;
  const shown = leads.map((lead) => ({
    passage: textAt(lead, lead),
    topic: lead.passage.topic,
    focus: lead.focus && lead.focus.start > lead.start ? textAt(lead, lead.focus) : undefined,
    given: lead.answer && textAt(lead, lead.answer),
  }));
  const prompts = shown.map((each) =>
    each.given ? askPrompt(each.given, each) : draftPrompt(kind, each),
  );
  const written = await starter.write(prompts, { beams, maxTokens: MAX_TOKENS });
  return written.map((outputs, at) => {
    const { passage, topic, given } = shown[at]!;
    const texts = outputs
      .filter(({ tokens }) => tokens.at(-1) === tokenizer.endId)
      .map(({ tokens, score }) => ({ text: tokenizer.decode(tokens), score, tokens }));
    const declined = mayDecline && texts.find(({ text }) => text === NOTHING);
    if (declined && Math.exp(declined.score * declined.tokens.length) > 0.5) return undefined;

    const seen = new Set<string>();
    return texts.flatMap(({ text, score }) => {
      const [question = '', own = ''] = text
        .split(ANSWER_LABEL)
        .map((part) => restoreSpelling(part.trim(), `${passage}\n${topic ?? ''}`, tokenizer));
      const answer = given ?? own;
      const draft = wellFormed({ kind, lead: leads[at]!, passage, topic, question, answer, score });
      // Beams give a yes/no question with both answers. Only the likelier one is meant.
      const key = wordsOf(kind === 'yes-or-no' ? question : `${question} ${answer}`);
      if (!draft || seen.has(key)) return [];
      seen.add(key);
      return draft;
    });
  });
}

function wellFormed(draft: Draft): Draft | undefined {
  const { kind, question, answer, lead } = draft;
  if (!question.endsWith('?') || wordsOf(answer) === '' || misusesDo(draft)) return undefined;
  const saysYesOrNo = /^(yes|no)$/.test(answer);
  if (kind === 'yes-or-no') {
    return saysYesOrNo && isYesNo(question) && !NEGATES.test(question) ? draft : undefined;
  }
  if (isYesNo(question) || givesAway(draft)) return undefined;
  if (kind === 'why-or-how') return saysYesOrNo ? undefined : draft;

  const within = ({ start, end }: Range): Range | undefined => {
    const span = findAnswer(lead.passage.text.slice(start, end), answer);
    return span && { start: start + span.start, end: start + span.end };
  };
  const span = lead.answer ?? within(evidenceFor(draft)) ?? within(lead);
  if (!span) return undefined;
  // The dot of ".profile" is part of its name.
  const start = span.start - Number(/(^|\s)\.$/.test(lead.passage.text.slice(0, span.start)));
  const found = textAt(lead, { ...span, start });
  return { ...draft, question: fitted(question, found), answer: found, answerStart: start };
}

/** The sentence of a draft's lead that has the most of its words. */
export function evidenceFor({ lead, passage, question, answer }: Draft): Range {
  const wanted = keyWords(`${question} ${answer}`);
  const held = ({ start, end }: Range): number =>
    shared(wanted, keyWords(passage.slice(start, end)));
  const { start, end } = sentencesOf(passage).reduce((best, next) =>
    held(next) > held(best) ? next : best,
  );
  return { start: lead.start + start, end: lead.start + end };
}
