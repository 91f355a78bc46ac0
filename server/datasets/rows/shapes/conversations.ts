// Files for tuning a chat model, whose prompts mix a passage, a question and instructions.
import { type Fields, type InnerRows, isFields } from '../../row';
import { listIn, unpacked } from '../cell';

/** The fields that may hold turns, in the order in which they were spoken. */
const TURN_LISTS = ['messages', 'conversations', 'conversation', 'input', 'prompt', 'completion'];

type Role = 'system' | 'user' | 'assistant';

/** As OpenAI's and ShareGPT's files call them. */
const ROLES = new Map<unknown, Role>([
  ['system', 'system'],
  ['developer', 'system'],
  ['user', 'user'],
  ['human', 'user'],
  ['assistant', 'assistant'],
  ['gpt', 'assistant'],
  ['model', 'assistant'],
  ['ai', 'assistant'],
]);

const PASSAGE_LABEL =
  /(?:^|(?<=[.:!?] ))[#* ]*(?:context|passage|text|document|article)\**:\**\s*/im;
const QUESTION_LABEL = /(?:^|(?<=[.!?] ))[#* ]*(?:question|query|q)\**:\**\s*/im;
const ANSWER_LABEL = /(?<=[\n?])[#* ]*(?:answer|a)\**:\**\s*$/i;

/** The sentences that open a prompt and speak to the model, or of it. */
const INSTRUCTIONS = new RegExp(
  String.raw`^(?:(?:(?:you are|you're|you will|your (?:task|job|role)|act as|please|always|never|only|do not|don't|if you|be|keep|answer|respond|reply|use|read|given|based on)\b|[^.!?:\n]*\bis an? [^.!?:\n]{0,60}\b(?:chatbot|(?:AI|helpful) assistant)\b)[^.!?:\n]*(?:[.!?:\n]|$)\s*){1,50}`,
  'i',
);

export function namesTurns(name: string): boolean {
  return /^(messages|conversations)$/i.test(name);
}

/** A row for each thing that the user asks, with the last reply to it. */
export function chatRows(fields: Fields): InnerRows | undefined {
  const names = TURN_LISTS.filter((name) => listIn(unpacked(fields[name])).some(roleOf));
  if (names.length === 0) return undefined;
  const shared = Object.fromEntries(
    Object.entries(fields).filter(([name]) => !names.includes(name)),
  );
  const members: Fields[] = [];
  let passage: string | undefined;
  for (const turn of names.flatMap((name) => listIn(unpacked(fields[name])))) {
    const [role, text] = [roleOf(turn), contentOf(turn)];
    if (text === '') continue;
    if (role === 'system') {
      passage = passageIn(text) || undefined;
      if (passage !== text) shared.system = text;
    } else if (role === 'user') {
      const asked = promptParts(text);
      passage = asked.passage ?? passage;
      members.push({ ...(passage && { passage }), question: asked.question });
    } else if (role === 'assistant' && members.length > 0) {
      members.at(-1)!.answer = text;
    }
  }
  return { shared, members };
}

/** Alpaca's `input` is the passage, unless the instruction is a standing one and the input asks. */
export function alpacaRow(fields: Fields): Fields {
  const { instruction, input, ...rest } = fields;
  if (typeof instruction !== 'string' || typeof input !== 'string') return fields;
  const { passage = '', question } = promptParts(input.trim());
  const inputAsks = !instruction.includes('?') && (passage !== '' || /^[^\n]*\?$/.test(question));
  return inputAsks
    ? { instruction: question, input: passage, system: instruction, ...rest }
    : fields;
}

function roleOf(turn: unknown): Role | undefined {
  const name = isFields(turn) && (turn.role ?? turn.from);
  return typeof name === 'string' ? ROLES.get(name.toLowerCase()) : undefined;
}

/** Content may be a list of parts, of which only some are text. */
function contentOf(turn: unknown): string {
  const parts = isFields(turn) ? listIn(turn.content ?? turn.value) : [];
  const texts = parts.map((part) => (isFields(part) ? part.text : part));
  return texts
    .flatMap((text) => (typeof text === 'string' || typeof text === 'number' ? text : []))
    .join('\n')
    .trim();
}

function passageIn(prompt: string): string {
  const bare = prompt.replace(INSTRUCTIONS, (opening) => {
    const label = PASSAGE_LABEL.exec(opening);
    return label ? opening.slice(label.index) : '';
  });
  const label = PASSAGE_LABEL.exec(bare);
  return (label?.index === 0 ? bare.slice(label[0].length) : bare).trim();
}

/** "Context: … Question: …" in either order, or a text with a question in a paragraph below it. */
function promptParts(prompt: string): { passage?: string; question: string } {
  const text = prompt.replace(ANSWER_LABEL, '').trim();
  const [asking, giving] = [QUESTION_LABEL.exec(text), PASSAGE_LABEL.exec(text)];
  const asked = asking ? asking.index + asking[0].length : 0;
  if (giving && giving.index > asked && (asking || /\?\s*$/.test(text.slice(0, giving.index)))) {
    const passage = text.slice(giving.index + giving[0].length);
    return { passage, question: text.slice(asked, giving.index) };
  }
  const lastBreak = text.endsWith('?') ? text.lastIndexOf(giving ? '\n' : '\n\n') : -1;
  if (!asking && lastBreak < 0) return { question: text };
  const passage = passageIn(text.slice(0, asking?.index ?? lastBreak)) || undefined;
  return { passage, question: text.slice(asking ? asked : lastBreak).trim() };
}
