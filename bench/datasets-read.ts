// The processor time of reading 3,000 and 30,000 questions, for each way that a dataset is read.
// Usage: npx tsx bench/datasets-read.ts
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { readDataset } from '../server/datasets/read';
import { temporaryFolder } from './python';

const SIZES = [3_000, 30_000] as const;
const SENTENCE = 'The wheel of the mill by the café turned under the autumn flood.';

interface Asked {
  question: string;
  answer: string;
  sentences: string[];
}

type Saving = (rows: Asked[]) => string;

const lines =
  (text: (row: Asked, at: number) => string, header = ''): Saving =>
  (rows) =>
    header + rows.map(text).join('\n');
const jsonLines = (shape: (row: Asked) => object): Saving =>
  lines((row) => JSON.stringify(shape(row)));
const json =
  (shape: (row: Asked) => object): Saving =>
  (rows) =>
    JSON.stringify(rows.map(shape));
const csv =
  (shape: (row: Asked) => object): Saving =>
  (rows) =>
    stringify(rows.map(shape), { header: true });

const FILES: Record<string, Saving> = {
  'plain.jsonl': jsonLines(({ sentences, ...row }) => ({ passage: sentences.join(' '), ...row })),
  'cells-of-several-lines.csv': csv(({ sentences, ...row }) => ({
    passage: sentences.join('\n'),
    ...row,
  })),
  'ragas.csv': csv((row) => ({
    user_input: row.question,
    reference: row.answer,
    reference_contexts: row.sentences,
  })),
  'chat.jsonl': jsonLines(({ question, answer, sentences }) => ({
    messages: [
      { role: 'system', content: sentences.join(' ') },
      { role: 'user', content: question },
      { role: 'assistant', content: answer },
    ],
  })),
  'coqa.json': json(({ question, answer, sentences }) => ({
    story: sentences.join(' '),
    questions: [{ input_text: question }],
    answers: [{ input_text: answer, span_start: 0, span_end: 20 }],
  })),
  'hotpot.json': json(({ sentences, ...row }) => ({ ...row, context: [['Mill', sentences]] })),
  'label-studio.json': json(({ question, answer, sentences }) => ({
    data: { question, text: sentences.join(' ') },
    annotations: [{ result: [{ from_name: 'answer', value: { text: answer, start: 0 } }] }],
  })),
  'aiken.txt': lines(({ question, answer }) => `${question}\nA. ${answer}\nB. None\nANSWER: A\n`),
  'anki.txt': lines(({ question, answer }) => `<b>${question}</b>\t${answer}`, '#html:true\n'),
  'quiz.gift': lines(({ question, answer }) => `${question}{=${answer} ~None}\n`),
};

async function secondsToRead(file: string, save: Saving, count: number): Promise<number> {
  const rows = Array.from({ length: count }, (_, at) => ({
    question: `Which lot is number ${at}?`,
    answer: `Lot ${at}`,
    sentences: [`Lot ${at} was sold.`, ...Array<string>(10).fill(SENTENCE)],
  }));
  writeFileSync(file, save(rows));
  const before = process.cpuUsage();
  let read = 0;
  for await (const { answer } of readDataset(file)) if (answer === rows[read]!.answer) read++;
  if (read !== count) throw new Error(`${file} gave ${read} of its ${count} answers.`);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

async function main(): Promise<void> {
  const folder = temporaryFolder();
  console.log(`| file | ${SIZES.map((size) => `seconds for ${size}`).join(' | ')} | ratio |`);
  console.log('| --- | --: | --: | --: |');
  for (const [name, save] of Object.entries(FILES)) {
    const time = (count: number): Promise<number> => secondsToRead(join(folder, name), save, count);
    // The first reading also compiles the reader.
    await time(SIZES[0]);
    const [few, many] = [await time(SIZES[0]), await time(SIZES[1])];
    console.log(
      `| ${name} | ${few.toFixed(2)} | ${many.toFixed(2)} | ${(many / few).toFixed(1)} |`,
    );
  }
}

void main();
