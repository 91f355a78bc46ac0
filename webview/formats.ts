import type { Format } from '../server/protocol';

export const FORMAT_NAMES: Record<Format, string> = {
  extractive: 'Extractive',
  abstractive: 'Abstractive',
  multichoice: 'Multiple choice',
  boolean: 'Yes/no',
};
