// The starter's prompts, word for word as starter/recipe/prompts.py teaches them. The sixth,
// `read`, is the reader's unified encoding.

export const KINDS = ['short-answer', 'why-or-how', 'yes-or-no'] as const;
export type Kind = (typeof KINDS)[number];

/** What `draft` writes for a passage with nothing worth asking. */
export const NOTHING = 'none';
export const ANSWER_LABEL = 'Answer:';
export const OPTION_SEPARATOR = '|';

export interface Prompt {
  instruction: string;
  /** In order. One with no text is left out, label and all. */
  components: { Passage: string } & Record<string, string | undefined>;
}

/** A question with its answer, and the text that it rests on. */
export interface Item {
  question: string;
  answer: string;
  passage: string;
  topic?: string;
}

/** A text to ask about. `focus` is one sentence of the passage. */
interface Shown {
  passage: string;
  topic?: string;
  focus?: string;
}

/** Gives `QUESTION Answer: ANSWER`. */
export function draftPrompt(kind: Kind, { passage, topic, focus }: Shown): Prompt {
  return {
    instruction: `Write a ${kind} question and its answer.`,
    components: { Passage: passage, Topic: topic, Focus: focus },
  };
}

/** Gives the question. It is the writer's unified encoding. */
export function askPrompt(answer: string, { passage, topic, focus }: Shown): Prompt {
  return {
    instruction: 'Generate a question that has the following answer.',
    components: { Answer: answer, Passage: passage, Topic: topic, Focus: focus },
  };
}

/** Gives `WRONG | WRONG | WRONG`. */
export function optionsPrompt({ question, answer, passage }: Item): Prompt {
  return {
    instruction: 'Write three wrong answers.',
    components: { Question: question, Answer: answer, Passage: passage },
  };
}

export function judgePrompt({ question, answer, passage, topic }: Item): Prompt {
  return {
    instruction: 'Is this a good question with the right answer?',
    components: { Question: question, Answer: answer, Passage: passage, Topic: topic },
  };
}

export function judgeOptionPrompt({ question, answer, passage }: Item, option: string): Prompt {
  return {
    instruction: 'Is the distractor plausible and wrong?',
    components: { Question: question, Answer: answer, Distractor: option, Passage: passage },
  };
}

export function textOf({ instruction, components }: Prompt): string {
  const parts = Object.entries(components).map(([label, text]) => text && `${label}: ${text}`);
  return [instruction, ...parts].filter(Boolean).join(' ');
}
