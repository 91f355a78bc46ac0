import type { Backend } from '../backends/backend';
import { answerF1, isExactMatch, nearestOption } from '../metrics/answers';
import { scoreTexts } from '../metrics/score';
import { type Example, FORMATS } from '../records/example';
import type { ReaderScores } from '../records/reader-results';
import type { Reporter } from '../system/reporter';
import type { Answered, ReaderModel } from './reader';
import { Readers } from './reader-pool';

export async function scoreReader(
  model: ReaderModel,
  backend: Backend,
  rows: readonly Example[],
  reporter: Reporter,
  activity: string,
): Promise<ReaderScores[]> {
  const readers = Readers.only(model, backend);
  const answered: Answered[] = [];
  try {
    for await (const row of readers.stream(rows, reporter, { activity })) answered.push(row);
  } finally {
    await readers.close();
  }
  return scoreAnswers(answered);
}

/** Rows with no gold answer are not scored. Each row counts its best gold answer. */
export function scoreAnswers(answered: readonly Answered[]): ReaderScores[] {
  return FORMATS.flatMap((format): ReaderScores[] => {
    const rows = answered.filter((row) => row.format === format && row.answer !== undefined);
    if (rows.length === 0) return [];
    const average = (
      measure: (predicted: string, gold: string, row: Answered) => number,
    ): number => {
      const best = rows.map((row) =>
        Math.max(...goldOf(row).map((gold) => measure(row.predicted, gold, row))),
      );
      return (100 * best.reduce((sum, value) => sum + value)) / rows.length;
    };
    const accuracy = average((predicted, gold, { distractors }) =>
      Number(
        format === 'multichoice'
          ? nearestOption(predicted, [gold, ...distractors]) === gold
          : isExactMatch(predicted, gold),
      ),
    );
    const scores = { format, rows: rows.length, accuracy };
    if (format === 'abstractive') {
      const { rougeL } = scoreTexts(
        rows.map(({ predicted }) => predicted),
        rows.map(goldOf),
      );
      return [{ ...scores, rougeL }];
    }
    if (format !== 'extractive') return [scores];
    const f1 = average(answerF1);
    return [{ ...scores, f1, mean: (accuracy + f1) / 2 }];
  });
}

export function extractiveF1(scores: readonly ReaderScores[]): number | undefined {
  return scores.find(({ format }) => format === 'extractive')?.f1;
}

function goldOf({ answer, answers = [] }: Answered): string[] {
  return [answer!, ...answers];
}
