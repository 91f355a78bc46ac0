// Scores the untuned seq2seq reader on training rows, with each instruction that was considered.
// Usage: tsx bench/reader-instructions.ts [ROWS] [THREADS]
import { QaEncoding, READING_INSTRUCTIONS } from '../server/answering/qa-encoding';
import { hasQuestion } from '../server/answering/reader';
import { scoreAnswers } from '../server/answering/scores';
import { answerWith } from '../server/answering/seq2seq-reader';
import { openBackend } from '../server/backends/devices';
import { openModel } from '../server/project/current-model';
import { silent } from '../server/reporter';
import { sample } from './data';
import { temporaryFolder } from './python';

const FILES = {
  extractive: 'squad/train.json',
  multichoice: 'mctest/mc160.train.tsv',
  boolean: 'boolq/train.jsonl',
} as const;

async function main([count = 60, threads]: number[]): Promise<void> {
  const { network, weights, tokenizer } = await openModel({ project: temporaryFolder() }, silent);
  const decoder = await (await openBackend({ threads })).decoder(network, weights);
  for (const format of ['multichoice', 'boolean', 'extractive'] as const) {
    const rows = (await sample(FILES[format], count)).filter(hasQuestion);
    for (const instruction of ['', READING_INSTRUCTIONS[format]]) {
      const encoding = new QaEncoding(tokenizer, {
        ...READING_INSTRUCTIONS,
        [format]: instruction,
      });
      const texts = await answerWith(decoder, encoding, rows);
      const [scores] = scoreAnswers(
        rows.map((row, at) => ({ ...row, predicted: texts[at]!, reader: 'seq2seq' })),
      );
      console.log(JSON.stringify({ instruction, ...scores }));
    }
  }
}

void main(process.argv.slice(2).map(Number));
