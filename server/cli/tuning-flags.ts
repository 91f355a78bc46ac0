import type { Command } from 'commander';
import { RECIPES } from '../learning/reader/tuning';
import { nonNegativeNumber, wholeNumber } from './options';

export function withTuningFlags(command: Command): Command {
  const { seq2seq, mlm } = RECIPES;
  const usual = (part: keyof typeof mlm): string =>
    `(default: ${seq2seq[part]}${seq2seq[part] === mlm[part] ? '' : `, or ${mlm[part]} for mlm`})`;
  return command
    .option('--epochs <n>', `the reader's epochs ${usual('epochs')}`, wholeNumber(1))
    .option('--learning-rate <x>', `at its peak ${usual('learningRate')}`, nonNegativeNumber)
    .option('--batch-size <n>', usual('batchSize'), wholeNumber(1));
}
