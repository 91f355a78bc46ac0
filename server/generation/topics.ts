import type { Example, Format, Passage } from '../datasets/example';
import { InputError } from '../errors';
import { type Proposal, proposeAnswers } from './answers';
import { proposeDistractors } from './distractors';
import type { Known, ProseRequest } from './question';
import { anywhere, areVariants, keyWords, wholeWords } from './variants';

/** Something to ask about: a record that lacks only its question. */
export interface Topic {
  example: Example;
  /** The part of the passage to show the model, where the answer does not point at one. */
  focus?: string;
  /** For a multi-choice question: more wrong options, should the reader doubt one. */
  spares?: string[];
}

export const DISTRACTORS = 3;
/** Distractors come from this many passages on either side. */
const NEIGHBOURS = 5;
/** Scripts with no spaces, in which any run of letters may be a word. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/**
 * Topics for some prose, best first. Formats take turns, and so do passages, in an order that lets
 * the first `count` topics reach from one end of the text to the other. A yes/no topic says yes.
 */
export function* topicsOf(
  passages: Passage[],
  formats: Format[] = [],
  count: number,
  known: readonly Known[] = [],
): Generator<Topic, void> {
  const proposed = new Map<Passage, Proposal[]>();
  const proposalsOf = (passage: Passage): Proposal[] => {
    if (!proposed.has(passage)) proposed.set(passage, proposeAnswers(passage.text));
    return proposed.get(passage)!;
  };
  const used = new Set<Proposal>();
  const unasked = (passage: Passage, format: Format): Proposal[] =>
    withoutKnown(
      proposalsOf(passage),
      format,
      known.filter((one) => one.passage === passage.text),
    );
  const open = new Set(spreadOut([...passages.keys()], count));
  let turns = 0;

  while (open.size > 0) {
    const began = turns;
    for (const at of open) {
      const passage = passages[at]!;
      const format = formats[turns % formats.length] ?? 'extractive';
      const proposal = bestFor(
        format,
        unasked(passage, format).filter((each) => !used.has(each)),
      );
      if (!proposal) {
        open.delete(at);
        continue;
      }
      turns++;
      used.add(proposal);

      if (format === 'boolean') {
        // "Yes" points nowhere, so the model would ask the same of a passage every time.
        const focus = passage.text.slice(proposal.sentence.start, proposal.sentence.end);
        yield { example: recordOf(format, passage, { text: 'yes' }), focus };
      } else {
        const pool = (): Proposal[] => neighbourhood(passages, at).flatMap(proposalsOf);
        yield topicOn(format, passage, proposal, pool);
      }
    }
    // Each passage would get the same format again.
    if ((turns - began) % formats.length === 0) turns++;
  }
}

/** `count` topics on the author's own answer, in the passage that holds it. */
export function askingAbout(
  answer: NonNullable<ProseRequest['answer']>,
  passages: Passage[],
  formats: Format[] = [],
  count: number,
): Topic[] {
  const text = answer.text.trim();
  if (text === '') throw new InputError('The answer is empty. Give some words, or no answer.');
  const isYesNo = /^(yes|no)$/i.test(text);
  const pointsNowhere = isYesNo && formats.every((format) => format === 'boolean');
  const found = pointsNowhere ? undefined : locate(answer, passages);
  const { passage, span } = found ?? { passage: asOne(passages) };
  const natural = isYesNo ? 'boolean' : span ? 'extractive' : 'abstractive';

  const topics = (formats.length > 0 ? formats : ([natural] as const)).map((format): Topic => {
    const refuse = (reason: string): never => {
      throw new InputError(`"${text}" cannot be a ${format} answer: ${reason}`);
    };
    if (format === 'boolean') {
      if (!isYesNo) refuse('give "yes" or "no", or choose another format.');
      return { example: recordOf(format, passage, { text: text.toLowerCase() }) };
    }
    if (format === 'extractive' && !span) {
      refuse('the text does not hold it. Choose the abstractive format.');
    }
    const pool = (): Proposal[] =>
      neighbourhood(passages, Math.max(0, passages.indexOf(passage))).flatMap((each) =>
        proposeAnswers(each.text),
      );
    return topicOn(format, passage, span ?? { text }, pool);
  });
  return Array.from({ length: count }, (_, at) => topics[at % topics.length]!);
}

interface Answer {
  text: string;
  start?: number;
}

/** The first passage that holds the answer, with the passage's own spelling. */
function locate(
  { text, start }: Answer,
  passages: Passage[],
): { passage: Passage; span: Answer } | undefined {
  const first = passages[0]!;
  if (start !== undefined && first.text.startsWith(text, start)) {
    return { passage: first, span: { text, start } };
  }
  const whole = wholeWords(text);
  for (const search of [
    new RegExp(whole, 'u'),
    new RegExp(whole, 'iu'),
    ...(UNSPACED.test(text) ? [new RegExp(anywhere(text), 'u')] : []),
  ]) {
    for (const passage of passages) {
      const match = search.exec(passage.text);
      if (match) return { passage, span: { text: match[0], start: match.index } };
    }
  }
  return undefined;
}

function asOne(passages: Passage[]): Passage {
  const first = passages[0]!;
  const source = first.source && { ...first.source, end: passages.at(-1)!.source?.end };
  return { text: passages.map((passage) => passage.text).join('\n\n'), source };
}

/** Why and how are answered by clauses. */
function bestFor(format: Format, proposals: Proposal[]): Proposal | undefined {
  const clause =
    format === 'abstractive' ? proposals.find(({ kind }) => kind === 'clause') : undefined;
  return clause ?? proposals[0];
}

/** A passage, and then those around it. */
function neighbourhood(passages: Passage[], at: number): Passage[] {
  const around = passages.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1);
  return [...new Set([passages[at]!, ...around])];
}

/** A passage's proposals, less those that its known questions have used up. */
function withoutKnown(proposals: Proposal[], format: Format, known: Known[]): Proposal[] {
  const spans = known.filter(({ format }) => format !== 'boolean');
  const answers = spans.map(({ answer = '' }) => keyWords(answer));
  return (
    proposals
      .filter(({ text }) => !answers.some((answer) => areVariants(answer, keyWords(text))))
      // A yes/no question does not say which proposal it came from, but each took the best one left.
      .slice(format === 'boolean' ? known.length - spans.length : 0)
  );
}

function topicOn(format: Format, passage: Passage, answer: Answer, pool: () => Proposal[]): Topic {
  const wrong = format === 'multichoice' ? proposeDistractors(answer, pool(), 2 * DISTRACTORS) : [];
  const example = recordOf(format, passage, answer, wrong.slice(0, DISTRACTORS));
  return { example, spares: wrong.slice(DISTRACTORS) };
}

function recordOf(
  format: Format,
  passage: Passage,
  answer: Answer,
  distractors: string[] = [],
): Example {
  const answerStart = format === 'abstractive' ? undefined : answer.start;
  const { text, source } = passage;
  return { id: '', format, passage: text, answer: answer.text, answerStart, distractors, source };
}

/** `count` evenly spaced items, and then the rest. */
function spreadOut<T>(items: T[], count: number): T[] {
  const stride = Math.max(1, items.length / count);
  const spaced = Array.from(
    { length: Math.min(count, items.length) },
    (_, at) => items[Math.floor((at + 0.5) * stride)]!,
  );
  return [...new Set([...spaced, ...items])];
}
