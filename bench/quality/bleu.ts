// Scores the default model on held-out rows of each format, and prints its questions.
// Usage: tsx bench/quality/bleu.ts starter|untuned [DATASET]
import { QuestionWriter } from '../../server/generation/question-writer';
import { scoreTexts } from '../../server/metrics/score';
import type { Format } from '../../server/records/example';
import { silent } from '../../server/system/reporter';
import { sample } from '../data';
import { temporaryFolder } from '../python';

const ROWS = 100;
const HELD_OUT: [Format, string][] = [
  ['extractive', 'squad/test.json'],
  ['abstractive', 'narrativeqa/test-repacked.json'],
  ['abstractive', 'fairytaleqa/questions/val'],
  ['multichoice', 'mctest/mc500.dev.tsv'],
  ['boolean', 'boolq/test.jsonl'],
];

async function main(which?: string, only = ''): Promise<void> {
  if (which !== 'starter' && which !== 'untuned') throw new Error('Give starter or untuned.');
  const writer = await QuestionWriter.open(
    { project: temporaryFolder(), check: false, precision: 'fp32', starter: which === 'starter' },
    silent,
  );
  for (const [format, dataset] of HELD_OUT.filter(([, path]) => path.startsWith(only))) {
    const examples = (await sample(dataset, ROWS)).map((row) => ({
      ...row,
      format,
    }));
    const written = [];
    for await (const question of writer.fromDataset(examples, {}, silent)) written.push(question);
    const { bleu4, rougeL } = scoreTexts(
      written.map(({ question }) => question),
      written.map(({ references = [] }) => references),
    );
    console.log(`${format}: ${dataset}, BLEU-4 ${bleu4.toFixed(1)}, ROUGE-L ${rougeL.toFixed(1)}`);
    for (const { question, answer, passage } of written) {
      console.log(`  ${JSON.stringify({ question, answer, passage })}`);
    }
  }
}

void main(process.argv[2], process.argv[3]);
