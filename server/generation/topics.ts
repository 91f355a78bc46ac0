import type { Example, Format, Passage } from '../datasets/example';
import { InputError } from '../errors';
import { type Proposal, proposeAnswers } from './answers';
import { proposeDistractors } from './distractors';
import type { ProseRequest } from './question';

/** Something to ask about: a record that lacks only its question. */
export interface Topic {
  example: Example;
  /** The part of the passage to show the model, where the answer does not point at one. */
  focus?: string;
}

const DISTRACTORS = 3;
/** Distractors come from this many passages on either side. */
const NEIGHBOURS = 5;
/** Some topics give a question that was already asked, so there are this many for each one wanted. */
const TRIES = 4;

/**
 * Topics for some prose, best first. Formats take turns, and so do passages, in an order that lets
 * the first `count` topics reach from one end of the text to the other.
 */
export function* topicsOf(
  passages: Passage[],
  formats: Format[] = [],
  count: number,
): Generator<Topic, void> {
  const proposed = new Map<Passage, Proposal[]>();
  const proposalsOf = (passage: Passage): Proposal[] => {
    if (!proposed.has(passage)) proposed.set(passage, proposeAnswers(passage.text));
    return proposed.get(passage)!;
  };
  const used = new Set<Proposal>();
  const open = new Set(spreadOut([...passages.keys()], count));
  let [turns, booleans] = [0, 0];

  while (open.size > 0) {
    for (const at of open) {
      const passage = passages[at]!;
      const format = formats[turns % formats.length] ?? 'extractive';
      const proposal = bestFor(
        format,
        proposalsOf(passage).filter((each) => !used.has(each)),
      );
      if (!proposal) {
        open.delete(at);
        continue;
      }
      if (turns++ === TRIES * count) return;
      used.add(proposal);

      if (format === 'boolean') {
        // "Yes" points nowhere, so the model would ask the same of a passage every time.
        const focus = passage.text.slice(proposal.sentence.start, proposal.sentence.end);
        const answer = booleans++ % 2 === 0 ? 'yes' : 'no';
        yield { example: recordOf(format, passage, { text: answer }, []), focus };
      } else {
        const pool = (): Proposal[] => neighbourhood(passages, at).flatMap(proposalsOf);
        const distractors = distractorsFor(format, proposal, pool);
        if (distractors) yield { example: recordOf(format, passage, proposal, distractors) };
      }
    }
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
  const { passage, span } = locate(answer, passages);
  const isYesNo = /^(yes|no)$/i.test(text);
  const natural = isYesNo ? 'boolean' : span ? 'extractive' : 'abstractive';

  const topics = (formats.length > 0 ? formats : ([natural] as const)).map((format): Topic => {
    const refuse = (reason: string): never => {
      throw new InputError(`"${text}" cannot be a ${format} answer: ${reason}`);
    };
    if (format === 'boolean') {
      if (!isYesNo) refuse('give "yes" or "no", or choose another format.');
      return { example: recordOf(format, passage, { text: text.toLowerCase() }, []) };
    }
    if (format === 'extractive' && !span) {
      refuse('the text does not hold it. Choose the abstractive format.');
    }
    const pool = (): Proposal[] =>
      neighbourhood(passages, Math.max(0, passages.indexOf(passage))).flatMap((each) =>
        proposeAnswers(each.text),
      );
    const distractors =
      distractorsFor(format, span ?? { text }, pool) ??
      refuse('the text holds too few other answers of its kind. Give more text.');
    return { example: recordOf(format, passage, span ?? { text }, distractors) };
  });
  return Array.from({ length: count }, (_, at) => topics[at % topics.length]!);
}

interface Answer {
  text: string;
  start?: number;
}

/** The first passage that holds the answer, with the passage's own spelling; else all as one. */
function locate({ text, start }: Answer, passages: Passage[]): { passage: Passage; span?: Answer } {
  const first = passages[0]!;
  if (start !== undefined && first.text.startsWith(text, start)) {
    return { passage: first, span: { text, start } };
  }
  const words = text.trim().split(/\s+/);
  const pattern = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')).join('\\s+');
  const whole = `(?<![\\p{L}\\p{N}])${pattern}(?![\\p{L}\\p{N}])`;
  for (const search of [
    new RegExp(whole, 'u'),
    new RegExp(whole, 'iu'),
    new RegExp(pattern, 'u'),
  ]) {
    for (const passage of passages) {
      const match = search.exec(passage.text);
      if (match) return { passage, span: { text: match[0], start: match.index } };
    }
  }
  const source = first.source && { ...first.source, end: passages.at(-1)!.source?.end };
  return { passage: { text: passages.map((passage) => passage.text).join('\n\n'), source } };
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

/** Nothing where a multi-choice question would be left without a choice. */
function distractorsFor(
  format: Format,
  answer: Answer,
  pool: () => Proposal[],
): string[] | undefined {
  if (format !== 'multichoice') return [];
  const distractors = proposeDistractors(answer, pool(), DISTRACTORS);
  return distractors.length > 0 ? distractors : undefined;
}

function recordOf(
  format: Format,
  passage: Passage,
  answer: Answer,
  distractors: string[],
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
