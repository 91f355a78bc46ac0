import type { Command } from 'commander';
import { readAligned } from '../../metrics/files';
import { scoreTexts } from '../../metrics/score';
import { MEASURE_NAMES, MEASURES, METEOR_NOTE } from '../../records/measures';
import { command, type CommonFlags } from '../options';
import { Terminal } from '../terminal';

interface ScoreFlags extends CommonFlags {
  hyp: string;
  ref: string[];
  tokenized?: boolean;
}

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
      const lines = MEASURES.map(
        (key) => `${MEASURE_NAMES[key].padEnd(9)}${scores[key].toFixed(2)}`,
      );
      await new Terminal(flags).print(
        { rows, ...scores },
        [...lines, `rows     ${rows}`, METEOR_NOTE].join('\n'),
      );
    });
}
