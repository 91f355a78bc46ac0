import { createHash } from 'node:crypto';
import { hasOwnId } from '../datasets/ids';
import type { Example, Format, Passage } from '../records/example';
import type { Alternative, Known, Question } from '../records/question';
import { advice } from '../system/advice';

/** Questions wanted about some prose. */
export interface ProseRequest {
  passages: Passage[];
  /** Ask about this answer alone. */
  answer?: GivenAnswer;
  /** The formats to take turns. Default: extractive. */
  formats?: Format[];
  /** The total number of questions. */
  count?: number;
  beams?: number;
  /** These are not asked again, and passages without one come first. */
  known?: Known[];
  /** Where too few questions pass, drafts that failed make up the count, last. */
  showFailed?: boolean;
}

export interface GivenAnswer {
  text: string;
  /** Its offset in the passage, when there is just one. */
  start?: number;
  /** The question on it that the author wants bettered. Only a language model is shown it. */
  improves?: string;
}

/** Questions wanted on the answers of some rows. */
export interface DatasetRequest extends Pick<ProseRequest, 'beams' | 'known'> {
  strict?: boolean;
}

export function unseenRemedy(): string {
  const way = advice({ terminal: '--model', editor: 'the Model setting' });
  return `Choose a T5 model whose vocabulary has this script (${way}), or translate the text.`;
}

/** The first of some wordings, with the others as its alternatives. */
export function bestOf([best, ...others]: readonly Question[]): Question {
  const seen = new Set([best!.question, '']);
  const alternatives = others
    .filter(({ question }) => !seen.has(question) && seen.add(question))
    .map(({ question, score, check }): Alternative => ({ question, score, check }));
  return { ...best!, ...(alternatives.length > 0 && { alternatives }) };
}

/** A new question for a row, whose own questions become its references. */
export function withReferences(question: Question, row: Example): Question {
  const references = [row.question ?? [], row.references ?? []].flat();
  return { ...question, ...(references.length > 0 && { references }) };
}

/** A record on a passage, which lacks only its question and its id. */
export function recordOn(
  { text, topic, source }: Passage,
  fields: Pick<Example, 'format' | 'answer' | 'answerStart' | 'distractors'>,
): Example {
  const { format, ...rest } = fields;
  const components = topic === undefined ? undefined : { Topic: topic };
  return { id: '', format, passage: text, ...rest, components, source };
}

export function passageOf({
  passage,
  components,
  source,
}: Pick<Example, 'passage' | 'components' | 'source'>): Passage {
  return { text: passage, topic: components?.Topic, source };
}

export function hasAnswer({ answer }: Example): boolean {
  return !!answer?.trim();
}

/** Each passage once. */
export function passagesOfRows(rows: Example[]): Passage[] {
  const distinct = new Map(rows.map((row) => [row.passage, passageOf(row)]));
  return [...distinct.values()];
}

/**
 * The way to find the row that a question was drafted for. A passage's rows take its questions in
 * turn, and the last takes any more, with a number on its id.
 */
export function rowFinder(rows: readonly Example[]): (one: Question) => Example | undefined {
  const taken = new Map<string, number>();
  return ({ passage }) => {
    const own = rows.filter((row) => row.passage === passage).map(withChunkId);
    const turn = taken.get(passage) ?? 0;
    taken.set(passage, turn + 1);
    const last = own.at(-1);
    return own[turn] ?? (last && { ...last, id: `${last.id}~${turn - own.length + 2}` });
  };
}

/** A question's id may get a number, but a retriever is tested on the very id of the chunk. */
function withChunkId(row: Example): Example {
  const isChunk = !hasAnswer(row) && !row.question && hasOwnId(row);
  return isChunk ? { ...row, columns: { chunk_id: row.id, ...row.columns } } : row;
}

/** The question as it is offered: with an id from its content, and a span only where its format has one. */
export function issued(one: Question): Question {
  const content = JSON.stringify([one.format, one.passage, one.answer, one.question]);
  const id = createHash('sha256').update(content).digest('hex').slice(0, 12);
  return { ...one, id, answerStart: one.format === 'abstractive' ? undefined : one.answerStart };
}
