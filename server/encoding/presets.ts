import type { Encoding, Instruction } from '../records/encoding';

const NONE: Instruction = { before: '', after: '' };

/** The paper's encoding: the components and nothing else. */
export const PAPER_ENCODING: Encoding = {
  instructions: { extractive: NONE, abstractive: NONE, multichoice: NONE, boolean: NONE },
  markCloze: false,
  markFocus: false,
  maxInputTokens: 512,
  maxTargetTokens: 128,
};

const GENERATE: Instruction = {
  before: 'Generate a question that has the following answer.',
  after: '',
};

const AUXILIARIES = 'Is Are Was Were Do Does Did Can Could Has Have Had Will Would'.split(' ');

/** Told to write a yes/no question, FLAN-T5 answers one instead, unless it must begin like one. */
export const YES_NO_OPENINGS = [...AUXILIARIES, ...AUXILIARIES.map((word) => word.toLowerCase())];

/**
 * Of six instructions for untuned flan-t5-base, on 48 rows a format, this one was best or level in
 * every format. On SQuAD its BLEU-4 is 15.4, against 5.0 with no instruction.
 */
export const DEFAULT_ENCODING: Encoding = {
  ...PAPER_ENCODING,
  instructions: {
    extractive: GENERATE,
    abstractive: GENERATE,
    multichoice: GENERATE,
    boolean: { ...GENERATE, openings: YES_NO_OPENINGS },
  },
  markCloze: true,
  markFocus: true,
};
