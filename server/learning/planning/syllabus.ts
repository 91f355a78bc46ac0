// What a task's rows teach beside asking for their answers: the starter's other prompts.
import { sentencesOf } from '../../encoding/sentences';
import type { Encoder, Row } from '../../encoding/rows';
import type { Range } from '../../encoding/tokenizer';
import { around } from '../../generation/drafting/leads';
import { keyWords, shared } from '../../generation/variants';
import { findAnswer } from '../../language/span';
import { draftsItself, type Lineage } from '../../models/manifest';
import { type Example, type Format, FORMATS } from '../../records/example';
import {
  ANSWER_LABEL,
  askPrompt,
  draftPrompt,
  type Item,
  type Kind,
  OPTION_SEPARATOR,
  optionsPrompt,
  type Prompt,
  textOf,
} from '../../starter/prompts';

/** A style is learned long before this many rows, and a large dataset is slow enough as it is. */
export const MOST_DRAFTED = 500;
/** Each format is kept up with a question for every five rows, and at most a hundred. */
const REHEARSAL = { share: 0.2, most: 100 };
/** A question that has less than this share of its words in view would teach making things up. */
const LEAST_SUPPORT = 0.5;

/** A lesson is a row whose ids are those of another prompt. */
export interface Syllabus {
  /** The lessons of the task's rows, and of the kept ones. */
  own: Row[];
  replayed: Row[];
  /** The formats that those teach too little of, once for each question that the starter is to add. */
  rehearsal: Format[];
}

export function syllabusOf(train: Row[], kept: Row[], model: Lineage & Encoder): Syllabus {
  if (!draftsItself(model)) return { own: [], replayed: [], rehearsal: [] };
  const stride = Math.ceil(train.length / MOST_DRAFTED);
  const taught = train.filter((_, at) => at % stride === 0);
  const [own, replayed] = [taught, kept].map((rows) =>
    rows.flatMap(({ example }) => lessonsOf(example, model)),
  ) as [Row[], Row[]];
  const drafted = [...new Set([...own, ...replayed].map(({ example }) => example))];
  const wanted = Math.min(REHEARSAL.most, Math.ceil(REHEARSAL.share * train.length));
  const rehearsal = FORMATS.flatMap((format) => {
    const lacking = wanted - drafted.filter((example) => example.format === format).length;
    return Array<Format>(Math.max(0, lacking)).fill(format);
  });
  // An edit says more of the author's taste than a suggestion that they let pass: it comes twice.
  const again = [...train, ...own].filter(({ example }) => example.origin === 'edited');
  return { own: [...own, ...again], replayed, rehearsal };
}

/**
 * Drafting a question, and its wrong options, from the few sentences that the pipeline would show.
 * A blank to fill or a stem to finish teaches neither. `asking` adds the prompt for a given answer.
 */
export function lessonsOf(
  example: Example,
  { tokenizer, encoding }: Encoder,
  { asking = false } = {},
): Row[] {
  const item = itemOf(example);
  if (!item) return [];
  const { question, answer } = item;
  const { distractors, answerPlace } = example;
  const kind = kindOf(example.format, item);
  const lessons: [Prompt, string][] = [
    [draftPrompt(kind, item), `${question} ${ANSWER_LABEL} ${answer}`],
  ];
  if (distractors.length > 0 && answerPlace === undefined) {
    lessons.push([optionsPrompt(item), distractors.join(` ${OPTION_SEPARATOR} `)]);
  }
  if (asking && kind === 'short-answer') lessons.push([askPrompt(answer, item), question]);
  const idsOf = (text: string): number[] => [...tokenizer.encode(text), tokenizer.endId];
  return lessons
    .map(([prompt, target]) => ({ inputIds: idsOf(textOf(prompt)), targetIds: idsOf(target) }))
    .filter(({ inputIds }) => inputIds.length <= encoding.maxInputTokens)
    .filter(({ targetIds }) => targetIds.length <= encoding.maxTargetTokens)
    .map((pair) => ({ ...pair, example, truncated: false }));
}

function itemOf(example: Example): Item | undefined {
  const [question, answer] = [example.question!.trim(), example.answer!.trim()];
  if (!question.endsWith('?') || question.includes('__')) return undefined;
  const words = keyWords(example.format === 'boolean' ? question : `${question} ${answer}`);
  const evidence = evidenceOf(example, words);
  if (!evidence) return undefined;
  const { start, end } = around(evidence, example.passage);
  const passage = example.passage.slice(start, end);
  if (shared(words, keyWords(passage)) < LEAST_SUPPORT * words.size) return undefined;
  return { question, answer, passage, topic: example.components?.Topic };
}

/** The answer's span, or else the sentence that has the most of the words. */
function evidenceOf(
  { passage, answer, answerStart }: Example,
  words: Set<string>,
): Range | undefined {
  if (answerStart !== undefined) return { start: answerStart, end: answerStart + answer!.length };
  return sentencesOf(passage)
    .map(({ start, end }) => ({
      start,
      end,
      held: shared(words, keyWords(passage.slice(start, end))),
    }))
    .sort((a, b) => b.held - a.held)[0];
}

function kindOf(format: Format, { answer, passage }: Item): Kind {
  if (format === 'boolean') return 'yes-or-no';
  return format !== 'abstractive' && findAnswer(passage, answer) ? 'short-answer' : 'why-or-how';
}
