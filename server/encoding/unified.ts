import type { Encoding } from '../records/encoding';
import type { Example, Format } from '../records/example';
import { InputError } from '../system/errors';
import { focusOf } from './focus';
import type { Range, Tokenizer } from './tokenizer';
import { windowAround } from './window';

export type PartKind = 'instruction' | 'answer' | 'passage' | 'distractor' | 'component';

/** A stretch of the input, with its label: `Answer: 1931`. */
export interface Part extends Range {
  kind: PartKind;
}

/** A record as the model sees it. */
export interface EncodedExample {
  id: string;
  format: Format;
  input: string;
  /** The whole question, or nothing where it is unknown. */
  target: string;
  /** With the end token. */
  inputIds: number[];
  /** With the end token. Empty where there is no question. */
  targetIds: number[];
  /** Whether the passage was cut to a window. */
  truncated: boolean;
  /** Whether `targetIds` stop short of the question's end. */
  targetTruncated: boolean;
  /** The characters of the input and target that the model cannot see. */
  unknown: string[];
  parts: Part[];
  /** The passage's text on either side of the window. Both are empty where nothing was cut. */
  cut: { before: string; after: string };
}

/** A row that cannot fit, however its passage is cut. Callers report it and go on. */
export class TooLongError extends InputError {
  constructor({ id, source }: Example, tokens: number, limit: number) {
    const line = source?.line === undefined ? '' : `:${source.line}`;
    super(
      `Row ${id}${source ? ` (${source.file}${line})` : ''} takes ${tokens} tokens without its ` +
        `passage, and the model reads ${limit}. Shorten its answer, distractors or components.`,
    );
  }
}

interface Section {
  kind: PartKind;
  text: string;
}

/** Of the room that a row leaves for its passage, the most that the Focus takes. */
const FOCUS_SHARE = 0.25;

/** Underscores that stand for a missing word, and not those of `snake_case`. */
const BLANK = /_{3,}|(?<![\p{L}\p{N}_])_+(?![\p{L}\p{N}_])/u;

/** The paper's unified encoding: every format becomes one text of named components. */
export function encodeExample(
  row: Example,
  tokenizer: Tokenizer,
  encoding: Encoding,
): EncodedExample {
  const example = withFocus(row, tokenizer, encoding);
  const { id, format, passage, question: target = '' } = example;
  const { maxInputTokens, maxTargetTokens } = encoding;

  let window: Range = { start: 0, end: passage.length };
  let { input, parts } = layOut(sectionsOf(example, passage, encoding));
  let inputIds = tokenizer.encode(input);
  const truncated = inputIds.length + 1 > maxInputTokens;
  if (truncated) {
    const fixed = inputIds.length + 1 - tokenizer.encode(passage).length;
    if (fixed >= maxInputTokens) throw new TooLongError(example, fixed, maxInputTokens);
    window = windowAround(example, tokenizer, maxInputTokens - fixed);
    ({ input, parts } = layOut(
      sectionsOf(example, passage.slice(window.start, window.end), encoding),
    ));
    inputIds = tokenizer.encode(input);
  }

  const targetIds = tokenizer.encode(target);
  const hasUnknown = [inputIds, targetIds].some((ids) => ids.includes(tokenizer.unknownId));
  return {
    id,
    format,
    input,
    target,
    inputIds: [...inputIds, tokenizer.endId],
    targetIds:
      targetIds.length === 0 ? [] : [...targetIds.slice(0, maxTargetTokens - 1), tokenizer.endId],
    truncated,
    targetTruncated: targetIds.length + 1 > maxTargetTokens,
    unknown: hasUnknown ? tokenizer.unknown(`${input} ${target}`) : [],
    parts,
    cut: { before: passage.slice(0, window.start), after: passage.slice(window.end) },
  };
}

function withFocus(example: Example, tokenizer: Tokenizer, encoding: Encoding): Example {
  const { answerStart, components } = example;
  if (!encoding.markFocus || answerStart === undefined || components?.Focus !== undefined) {
    return example;
  }
  const { input } = layOut(sectionsOf(example, '', encoding));
  const room = encoding.maxInputTokens - tokenizer.encode(`${input} Passage: Focus:`).length - 1;
  const Focus = focusOf(example, tokenizer, Math.floor(FOCUS_SHARE * room));
  return Focus === undefined ? example : { ...example, components: { ...components, Focus } };
}

/** The input's sections in order. One with nothing to say is left out, label and all. */
function sectionsOf(example: Example, passage: string, encoding: Encoding): Section[] {
  const { before, after } = encoding.instructions[example.format];
  const cloze = encoding.markCloze && BLANK.test(example.question ?? '');
  const components = { ...(cloze ? { Style: 'cloze' } : {}), ...example.components };
  const section = (kind: PartKind, label: string, text = ''): Section[] =>
    text.trim() === '' ? [] : [{ kind, text: label === '' ? text : `${label} ${text}` }];
  return [
    ...section('instruction', '', before),
    ...section('answer', 'Answer:', example.answer),
    ...section('passage', 'Passage:', passage),
    ...example.distractors.flatMap((text) => section('distractor', 'Distractor:', text)),
    ...Object.entries(components).flatMap(([name, text]) => section('component', `${name}:`, text)),
    ...section('instruction', '', after),
  ];
}

function layOut(sections: Section[]): { input: string; parts: Part[] } {
  let end = -1;
  const parts = sections.map(({ kind, text }) => {
    const start = end + 1;
    end = start + text.length;
    return { kind, start, end };
  });
  return { input: sections.map(({ text }) => text).join(' '), parts };
}
