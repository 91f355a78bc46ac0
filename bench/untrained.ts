// Scores the untrained default model on held-out rows of each format, and prints some to read.
import { type Format, FORMATS } from '../server/datasets/example';
import { QuestionWriter } from '../server/generation/question-writer';
import { scoreTexts } from '../server/metrics/score';
import { silent } from '../server/reporter';
import { sample } from './data';
import { temporaryFolder } from './python';

const ROWS = { scored: 100, shown: 20 };
const HELD_OUT: Record<Format, string> = {
  extractive: 'squad/test.json',
  abstractive: 'narrativeqa/test-repacked.json',
  multichoice: 'mctest/mc500.dev.tsv',
  boolean: 'boolq/test.jsonl',
};

async function main(only?: string): Promise<void> {
  const writer = await QuestionWriter.open({ project: temporaryFolder() }, silent);
  for (const format of FORMATS.filter((each) => !only || each === only)) {
    const examples = (await sample(HELD_OUT[format], ROWS.scored)).map((row) => ({
      ...row,
      format,
    }));
    const written = [];
    for await (const question of writer.fromDataset(examples, {}, silent)) written.push(question);
    const { bleu4, rougeL } = scoreTexts(
      written.map(({ question }) => question),
      written.map(({ references = [] }) => references),
    );
    console.log(`${format}: BLEU-4 ${bleu4.toFixed(1)}, ROUGE-L ${rougeL.toFixed(1)}`);
    for (const { question, answer, passage } of written.slice(0, ROWS.shown)) {
      console.log(`  ${JSON.stringify({ question, answer, passage })}`);
    }
  }
}

void main(process.argv[2]);
