import type { Encoding, Instruction } from './encoding';

const NONE: Instruction = { before: '', after: '' };

/** The paper's encoding: the components and nothing else. */
export const PAPER_ENCODING: Encoding = {
  instructions: { extractive: NONE, abstractive: NONE, multichoice: NONE, boolean: NONE },
  markCloze: false,
  maxInputTokens: 512,
  maxTargetTokens: 128,
};

const ASK: Instruction = { before: 'Write a question with this answer.', after: 'Question:' };

export const DEFAULT_ENCODING: Encoding = {
  ...PAPER_ENCODING,
  instructions: { extractive: ASK, abstractive: ASK, multichoice: ASK, boolean: ASK },
  markCloze: true,
};
