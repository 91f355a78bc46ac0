// From a language model's reply to a record. Nothing in a reply is taken for anything but text.
import * as z from 'zod';
import { findSpan } from '../../language/span';
import type { Example } from '../../records/example';
import type { Query } from '../../records/question';
import { quoted } from '../../system/errors';
import { DISTRACTORS } from '../options';

/** One question to be written. */
export interface Order {
  /** The model supplies whatever this lacks of an answer and wrong options. */
  record: Example;
  /** The answer that would even out a set's yeses and noes. The model's own answer counts. */
  leaning?: 'yes' | 'no';
  /** The question that it is to better. */
  improves?: string;
  /** The questions that the passage has had. */
  asked?: string[];
}

/** The message completes "The writer …". */
export class FaultyReply extends Error {}

/** "When dough cools, does it rise?" only opens like one. */
const OPEN_QUESTION = /^(what|which|who|why|how|when|where)\b[^,]*$/i;

const line = z.string().overwrite((text) => text.replace(/\s+/g, ' ').trim().normalize());

/** `meta` binds a server's decoding. A reply from elsewhere may come close, and still be of use. */
function shapeOf({ record: { format, answer, distractors } }: Order): z.ZodType<Fields> {
  const options = z.array(line).meta({ minItems: DISTRACTORS, maxItems: DISTRACTORS });
  return z.object({
    question: line,
    ...(answer === undefined && {
      answer: format === 'boolean' ? line.meta({ enum: ['yes', 'no'] }) : line,
    }),
    ...(format === 'multichoice' && distractors.length === 0 && { distractors: options }),
    explanation: line,
  }) as z.ZodType<Fields>;
}

interface Fields {
  question: string;
  answer?: string;
  distractors?: string[];
  explanation: string;
}

export function schemaOf(order: Order): Record<string, unknown> {
  return { ...z.toJSONSchema(shapeOf(order)), $schema: undefined };
}

export function fieldsOf(order: Order): string[] {
  return schemaOf(order).required as string[];
}

/** The order's record, made whole by a reply. */
export function recordFrom(text: string, order: Order): Query {
  const { record } = order;
  const { question, explanation, ...fields } = fieldsIn(text, order);
  const answer = fields.answer ?? record.answer!;
  if (question === '' || answer === '') throw new FaultyReply('left the question or answer empty');
  if (record.format === 'boolean' && OPEN_QUESTION.test(question))
    throw new FaultyReply(`asked ${quoted(question)}, which is no yes/no question`);
  const placed = fields.answer === undefined ? { answer } : answerIn(answer, record);
  const distractors = fields.distractors
    ? wrongAmong(fields.distractors, answer)
    : record.distractors;
  return { ...record, ...placed, distractors, question, explanation: explanation || undefined };
}

function fieldsIn(text: string, order: Order): Fields {
  // A model that is held to no schema may think aloud first, and fence its JSON.
  const said = text.replace(/^\s*<think>.*?(<\/think>|$)/s, '').trim();
  if (said === '') throw new FaultyReply('sent an empty reply');
  if (!said.includes('{')) throw new FaultyReply(`wrote no question, and said ${quoted(said)}`);
  let value: unknown;
  try {
    value = JSON.parse(said.slice(said.indexOf('{'), said.lastIndexOf('}') + 1));
  } catch {
    throw new FaultyReply('sent JSON that is malformed or cut short');
  }
  const parsed = shapeOf(order).safeParse(value);
  if (parsed.success) return parsed.data;
  throw new FaultyReply(`sent no valid "${String(parsed.error.issues[0]!.path[0])}"`);
}

function answerIn(
  answer: string,
  { format, passage }: Example,
): Pick<Example, 'answer' | 'answerStart'> {
  const bare = answer.replace(/^["“«]|["”»]?[.。]?["”»]?$/g, '');
  if (format === 'boolean') {
    if (/^(yes|no)$/i.test(bare)) return { answer: bare.toLowerCase() };
    throw new FaultyReply(`answered ${quoted(answer)}, which is neither "yes" nor "no"`);
  }
  if (format === 'abstractive') return { answer };
  const span = findSpan(passage, answer, {}) ?? findSpan(passage, bare, {});
  // An option keeps its letter case and full stop, or it would stand out among the others.
  if (format === 'multichoice')
    return { answer, answerStart: span?.text === answer ? span.start : undefined };
  if (span) return { answer: span.text, answerStart: span.start };
  throw new FaultyReply(`answered ${quoted(answer)}, which does not stand in the passage`);
}

function wrongAmong(options: string[], answer: string): string[] {
  // "Diffusion." is no wrong option beside "through diffusion".
  const gist = (text: string): string =>
    text.toLowerCase().replace(/^((by|through|via|the|an?) )+|\.$/g, '');
  const seen = new Set(['', gist(answer)]);
  const wrong = options.filter((text) => !seen.has(gist(text)) && seen.add(gist(text)));
  if (wrong.length === 0) throw new FaultyReply('gave no wrong option');
  return wrong.slice(0, DISTRACTORS);
}
