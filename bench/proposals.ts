// How often ten answer proposals include a gold answer of a SQuAD question.
// Usage: UQG_DATA=FOLDER npx tsx bench/proposals.ts [test|train] [PASSAGES]
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { proposeAnswers } from '../server/generation/answers';
import { Random } from '../server/random';

interface Paragraph {
  context: string;
  qas: { answers: { text: string }[] }[];
}

const PROPOSALS = 10;
const LEAST_F1 = 0.5;

/** SQuAD's normalisation: lower case, with no punctuation or articles. */
function tokensOf(text: string): string[] {
  const words =
    text
      .toLowerCase()
      .replace(/[!-/:-@[-`{-~]/g, '')
      .match(/\S+/g) ?? [];
  return words.filter((word) => !['a', 'an', 'the'].includes(word));
}

function f1(proposed: string, gold: string): number {
  const tokens = tokensOf(proposed);
  const unmatched = tokensOf(gold);
  const total = tokens.length + unmatched.length;
  let common = 0;
  for (const token of tokens) {
    const at = unmatched.indexOf(token);
    if (at >= 0) common += unmatched.splice(at, 1).length;
  }
  return common === 0 ? 0 : (2 * common) / total;
}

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
      Math.max(0, ...answers.flatMap((gold) => proposals.map(({ text }) => f1(text, gold.text)))),
    );
  });
  const percent = (least: number): number =>
    Math.round((1000 * best.filter((score) => score >= least).length) / best.length) / 10;
  const counts = { passages: sample.length, questions: best.length };
  return { ...counts, covered: percent(LEAST_F1), exact: percent(1), kinds };
}

const [split = 'test', passages = '100'] = process.argv.slice(2);
const folder = process.env.UQG_DATA;
if (folder) {
  console.log(JSON.stringify(measure(join(folder, 'squad', `${split}.json`), Number(passages))));
} else {
  console.error('Set UQG_DATA to the folder of public datasets that holds squad/test.json.');
  process.exitCode = 2;
}
