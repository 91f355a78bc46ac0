import type { ReaderScores } from '../../server/protocol';
import { counted } from '../workbench/notify';

/** Each format's main score: "F1 81.2 on 200 extractive rows". */
export function scoresText(scores: readonly ReaderScores[]): string {
  return scores
    .map(({ format, rows, accuracy, f1, rougeL }) => {
      const name = f1 !== undefined ? 'F1' : rougeL !== undefined ? 'ROUGE-L' : 'accuracy';
      return `${name} ${(f1 ?? rougeL ?? accuracy).toFixed(1)} on ${counted(rows, `${format} row`)}`;
    })
    .join(', ');
}
