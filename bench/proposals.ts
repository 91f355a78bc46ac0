// How often ten answer proposals include a gold answer of a SQuAD question.
// Usage: UQG_DATA=FOLDER npx tsx bench/proposals.ts [test|train] [PASSAGES]
import { readFileSync } from 'node:fs';
import { proposeAnswers } from '../server/generation/answers';
import { answerF1 } from '../server/metrics/answers';
import { Random } from '../server/random';
import { dataPath } from './data';

interface Paragraph {
  context: string;
  qas: { answers: { text: string }[] }[];
}

const PROPOSALS = 10;
const LEAST_F1 = 0.5;

function measure(file: string, passages: number): object {
  const { data } = JSON.parse(readFileSync(file, 'utf8')) as {
    data: { paragraphs: Paragraph[] }[];
  };
  const sample = new Random(1)
    .shuffled(data.flatMap(({ paragraphs }) => paragraphs))
    .slice(0, passages);
  const kinds: Record<string, number> = {};
  const best = sample.flatMap(({ context, qas }) => {
    const proposals = proposeAnswers(context).slice(0, PROPOSALS);
    for (const { kind } of proposals) kinds[kind] = (kinds[kind] ?? 0) + 1;
    return qas.map(({ answers }) =>
      Math.max(
        0,
        ...answers.flatMap((gold) => proposals.map(({ text }) => answerF1(text, gold.text))),
      ),
    );
  });
  const percent = (least: number): number =>
    Math.round((1000 * best.filter((score) => score >= least).length) / best.length) / 10;
  const counts = { passages: sample.length, questions: best.length };
  return { ...counts, covered: percent(LEAST_F1), exact: percent(1), kinds };
}

const [split = 'test', passages = '100'] = process.argv.slice(2);
console.log(JSON.stringify(measure(dataPath(`squad/${split}.json`), Number(passages))));
