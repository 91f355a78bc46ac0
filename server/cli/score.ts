import type { Command } from 'commander';
import { readAligned } from '../metrics/files';
import { scoreTexts, type TextScores } from '../metrics/score';
import { command, type CommonFlags } from './options';
import { Terminal } from './terminal';

interface ScoreFlags extends CommonFlags {
  hyp: string;
  ref: string[];
  tokenized?: boolean;
}

const LABELS: Record<keyof TextScores, string> = {
  bleu1: 'BLEU-1',
  bleu2: 'BLEU-2',
  bleu3: 'BLEU-3',
  bleu4: 'BLEU-4',
  rougeL: 'ROUGE-L',
};

export function addScore(program: Command): void {
  command(program, 'score', 'score questions against references (needs no model)')
    .requiredOption('--hyp <file>', 'the questions to score, one a line')
    .requiredOption(
      '--ref <file>',
      'their references, line for line; repeat for more',
      (file, earlier: string[] | undefined) => [...(earlier ?? []), file],
    )
    .option('--tokenized', 'split at spaces only, and keep letter case')
    .action(async (flags: ScoreFlags) => {
      const { hypotheses, references } = await readAligned(flags.hyp, flags.ref);
      const scores = scoreTexts(hypotheses, references, flags);
      const rows = hypotheses.length;
      const lines = Object.entries(LABELS).map(
        ([key, label]) => `${label.padEnd(9)}${scores[key as keyof TextScores].toFixed(2)}`,
      );
      await new Terminal(flags).print(
        { rows, ...scores },
        [...lines, `rows     ${rows}`].join('\n'),
      );
    });
}
