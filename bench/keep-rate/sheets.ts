import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOn, type Entry } from './runs';

/** A sheet for each document: its text, and then the questions, with no scores and no origins. */
export function writeSheets(documents: string, work: string): void {
  for (const folder of ['sheets', 'labels']) mkdirSync(join(work, folder), { recursive: true });
  for (const name of readdirSync(documents)) {
    const text = readFileSync(join(documents, name), 'utf8');
    const parts = [text, '======== QUESTIONS', ...entriesOn(name, work).map(shown)];
    writeFileSync(join(work, 'sheets', `${name}.txt`), parts.join('\n\n'));
  }
}

function shown({
  number,
  question: { format, passage, question, answer, distractors },
}: Entry): string {
  const lines = [
    `${number}. (${format})`,
    `Passage: ${passage}`,
    `Question: ${question}`,
    `Answer: ${answer!}`,
    ...distractors.map((option) => `Wrong option: ${option}`),
  ];
  return lines.join('\n');
}
