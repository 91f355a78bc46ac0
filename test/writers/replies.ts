export const FACTS = [
  'Margaret Holt built the lighthouse at Skerry Point in 1874.',
  'The ferry to Inverlea carries forty cars and sails every Tuesday.',
  'Thomas Reed planted three hundred oak trees behind the school in 1952.',
  'The bakery on Mill Lane sells ninety loaves to the hospital in Dunmore.',
];

/** What a prompt's last turn holds. */
export interface Material {
  passage: string;
  answer?: string;
  improve?: string;
  aim?: string;
  asked?: string[];
}

/** A question in any format, whose answer is the passage's last word. */
export function replyOn({ passage, answer, improve, aim }: Material) {
  const words = passage.replace(/\.$/, '').split(' ');
  const opening = improve ? 'Better: what' : aim ? 'Is it known what' : 'What';
  return {
    question: `${opening} follows "${words.slice(0, -1).join(' ')}"?`,
    answer: answer ?? aim?.split(' ').at(-1) ?? words.at(-1),
    distractors: ['Monday', 'Friday', 'Sunday'],
    explanation: `It ends in ${words.at(-1)}.`,
  };
}
