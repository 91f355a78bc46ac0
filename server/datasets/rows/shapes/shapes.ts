// Where datasets nest the parts of a record, as paths that `valueAt` follows.
import { type Fields, type InnerRows, isFields } from '../../row';
import { listIn, textsIn, unpacked, valueAt } from '../cell';
import { columnsOf } from '../columns';
import { alpacaRow, chatRows } from './conversations';
import { labelStudioRows } from './label-studio';

interface Shape {
  /** The paths that all lead somewhere in a row of this shape. */
  signs: string[];
  /** Fields to make, each from a path or from a list of paths. */
  take?: Record<string, string | string[]>;
  /** The fields that those replace. */
  drop?: string[];
  /** Lists whose members carry a `turn_id`, and may be in any order. */
  numbered?: string[];
  /** What paths cannot say. */
  then?: (fields: Fields) => Fields;
}

/** Rows with several questions. What `take` finds are lists that run in step. */
const DIALOGUES: Record<string, Shape> = {
  CoQA: {
    signs: ['questions.*.input_text'],
    take: {
      question: 'questions.*.input_text',
      answer: 'answers.*.input_text',
      evidence: ['answers.*.span_start', 'answers.*.span_end'],
      answers: ['0', '1', '2'].map((set) => `additional_answers.${set}.*.input_text`),
    },
    drop: ['questions', 'answers', 'additional_answers'],
    numbered: ['questions', 'answers'],
    then: coqaTurn,
  },
  'CoQA on Hugging Face': {
    signs: ['questions.*', 'answers.input_text'],
    take: {
      question: 'questions',
      answer: 'answers.input_text',
      evidence: ['answers.answer_start', 'answers.answer_end'],
    },
    drop: ['questions', 'answers'],
    then: coqaTurn,
  },
  'QuAC on Hugging Face': {
    signs: ['orig_answers.texts', 'questions.*'],
    take: {
      id: 'turn_ids',
      question: 'questions',
      answer: 'orig_answers.texts',
      answer_start: 'orig_answers.answer_starts',
      answers: 'answers.texts',
      yesno: 'yesnos',
      followup: 'followups',
    },
    drop: ['turn_ids', 'questions', 'orig_answers', 'answers', 'yesnos', 'followups'],
  },
};

/** Rows with one question. */
const SHAPES: Record<string, Shape> = {
  'ARC and OpenBookQA': {
    signs: ['question.stem'],
    take: { question: 'question.stem', choices: 'question.choices', para: 'question.para' },
  },
  'NarrativeQA on Hugging Face': {
    signs: ['question.text', 'document.summary.text'],
    take: { passage: 'document.summary.text', question: 'question.text' },
    // It holds the whole book.
    drop: ['document'],
    then: (fields) => ({ ...fields, format: 'abstractive' }),
  },
  'FairytaleQA on Hugging Face': {
    signs: ['story_section'],
    then: (fields) => ({ format: 'abstractive', ...fields }),
  },
  'SuperGLUE on Hugging Face': { signs: ['idx', 'passage', 'label'], then: superGlueRow },
  MRQA: { signs: ['detected_answers'], then: mrqaRow },
  QuAC: { signs: ['orig_answer.text'], take: { answer: 'orig_answer' }, drop: ['orig_answer'] },
  HotpotQA: {
    signs: ['context.*.1.*'],
    take: {
      context: 'context.*.1',
      evidence: ['context.*.0', 'supporting_facts.*.0', 'supporting_facts.*.1'],
    },
    then: hotpotRow,
  },
  'HotpotQA on Hugging Face': {
    signs: ['context.sentences.*.*'],
    take: {
      context: 'context.sentences',
      evidence: ['context.title', 'supporting_facts.title', 'supporting_facts.sent_id'],
    },
    then: hotpotRow,
  },
  deepeval: { signs: ['expected_output', 'input'], then: deepevalRow },
  'deepeval with no golden answer': { signs: ['actual_output', 'input'], then: deepevalRow },
  ragas: { signs: ['user_input'], then: ragasRow },
  Alpaca: { signs: ['instruction', 'input'], then: alpacaRow },
};

/** The questions of a conversation or of an annotated text. */
export function turnsOf(fields: Fields): InnerRows | undefined {
  const shape = shapeOf(fields, DIALOGUES);
  if (!shape) return chatRows(fields) ?? labelStudioRows(fields);
  const lists = taken(inStep(fields, shape), shape);
  const members = listIn(lists.question).map((_, turn) => {
    const entries = Object.entries(lists).map(([name, list]) => [
      name,
      Array.isArray(shape.take![name])
        ? listIn(list).map((each) => listIn(each)[turn])
        : listIn(list)[turn],
    ]);
    const member = Object.fromEntries(entries) as Fields;
    return shape.then?.(member) ?? member;
  });
  return { shared: without(fields, shape.drop), members };
}

/** A row with the parts lifted that it keeps inside other fields. */
export function flattened(fields: Fields): Fields {
  const shape = shapeOf(fields, SHAPES);
  if (!shape) return fields;
  const lifted = { ...without(fields, shape.drop), ...taken(fields, shape) };
  return shape.then?.(lifted) ?? lifted;
}

function shapeOf(fields: Fields, shapes: Record<string, Shape>): Shape | undefined {
  const isThere = (value: unknown): boolean =>
    Array.isArray(value) ? value.some(isThere) : value !== undefined;
  const leads = (path: string): boolean =>
    path.includes('.') ? isThere(valueAt(fields, path)) : path in fields;
  return Object.values(shapes).find(({ signs }) => signs.every(leads));
}

/** With each list in the order of the first one's turns, and a gap for a turn that it lacks. */
function inStep(fields: Fields, { numbered = [] }: Shape): Fields {
  const turnOf = (member: unknown): unknown => (isFields(member) ? member.turn_id : undefined);
  const [asked = [], ...others] = numbered.map((name) => listIn(fields[name]));
  const isNumbered = (list: unknown[]): boolean =>
    new Set(list.flatMap((member) => turnOf(member) ?? [])).size === list.length;
  if (![asked, ...others].every(isNumbered)) return fields;
  const lists = others.map((list, at): [string, unknown[]] => {
    const byTurn = new Map(list.map((member) => [String(turnOf(member)), member]));
    return [numbered[at + 1]!, asked.map((member) => byTurn.get(String(turnOf(member))) ?? {})];
  });
  return { ...fields, ...Object.fromEntries(lists) };
}

function taken(fields: Fields, { take = {} }: Shape): Fields {
  const entries = Object.entries(take).map(([name, from]): [string, unknown] => [
    name,
    Array.isArray(from) ? from.map((path) => valueAt(fields, path)) : valueAt(fields, from),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function without(fields: Fields, names: string[] = []): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => !names.includes(name)));
}

/** The span is where the answer was read, and the answer may be in other words. */
function coqaTurn({ evidence, answer: text, answers, ...turn }: Fields): Fields {
  const isUnknown = (answer: unknown): boolean => /^unknown\.?$/i.test(String(answer));
  const [start = NaN, end = NaN] = listIn(evidence).map(Number);
  if (isUnknown(text) && !(start >= 0)) return { ...turn, is_impossible: true };
  const others = listIn(answers).filter((other) => !isUnknown(other));
  return { ...turn, answer: { text, near: (start + end) / 2 }, answers: others };
}

/** An answer that stands in several paragraphs is meant in a supporting sentence. */
function hotpotRow({ evidence, ...fields }: Fields): Fields {
  const [titles = [], cited = [], numbers = []] = listIn(evidence).map(listIn);
  const paragraphs = listIn(fields.context).map((each) => textsIn(each).map((it) => it.trim()));
  const context = paragraphs.map((sentences) => sentences.filter(Boolean).join(' ')).join('\n');
  const { answer: text } = fields;
  if (typeof text !== 'string') return { ...fields, context };
  const support = cited
    .map((title, at) => paragraphs[titles.indexOf(title)]?.[Number(numbers[at])])
    .find((sentence) => sentence?.includes(text));
  const near = support && context.indexOf(support) + support.indexOf(text);
  return { ...fields, context, answer: { text, near } };
}

/** A golden has every field, so an empty `context` must give way to what was retrieved. */
function deepevalRow({ additional_metadata: metadata, ...fields }: Fields): Fields {
  const members = unpacked(metadata);
  const own = isFields(members) ? members : { additional_metadata: metadata };
  const row = { ...fields, ...without(own, Object.keys(fields)) };
  const name = ['context', 'retrieval_context'].find((it) => textsIn(fields[it]).length > 0);
  return name ? { ...row, context: fields[name] } : row;
}

/** ragas marks the contexts of a question that needs several. */
function ragasRow(fields: Fields): Fields {
  const contexts = [fields.reference_contexts, fields.retrieved_contexts]
    .map(textsIn)
    .find((texts) => texts.length > 0);
  const bare = contexts?.map((text) => text.replace(/^<\d+-hop>\s*/, ''));
  return bare ? { ...fields, reference_contexts: bare } : fields;
}

/** BoolQ's label is 0 or 1, and -1 where it is hidden. */
function superGlueRow(fields: Fields): Fields {
  const isVerdict = ['0', '1', '-1'].includes(String(fields.label));
  if (!isVerdict || columnsOf(Object.keys(fields)).parts.options) return fields;
  return { ...fields, format: 'boolean', label: Number(fields.label) < 0 ? null : fields.label };
}

/** The answer with a span comes first. The further columns are the parts again, as tokens. */
function mrqaRow(fields: Fields): Fields {
  const rest = Object.entries(fields).filter(([name]) => !/^detected_answers$|_tokens$/.test(name));
  const [first] = listIn(unpacked(fields.detected_answers));
  const answers = listIn(unpacked(fields.answers));
  if (!isFields(first)) return { ...Object.fromEntries(rest), answers };
  const span = listIn(first.char_spans)[0];
  const start = listIn(isFields(span) ? span.start : span)[0];
  const spanned = { text: listIn(first.text)[0], answer_start: start };
  return { ...Object.fromEntries(rest), answers: [spanned, ...answers] };
}
