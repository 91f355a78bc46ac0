import { isFields } from '../../datasets/row';
import { examplesOf } from '../../datasets/rows/examples';
import { encodeRows } from '../../encoding/rows';
import { Reading } from '../../files/reading';
import type { QuestionWriter } from '../../generation/question-writer';
import { hasAnswer } from '../../generation/request';
import type { Example } from '../../records/example';
import type { Dataset } from '../../records/read-options';
import { InputError } from '../../system/errors';
import type { Reporter } from '../../system/reporter';
import { DEFAULTS } from '../../training/settings';

/** No reader checks it: one would keep a typing author waiting, and may need a download. */
export async function completionOf(
  dataset: Dataset,
  line: string,
  openWriter: () => Promise<QuestionWriter>,
  reporter: Reporter,
): Promise<Completion> {
  const row = await rowOfLine(dataset, line);
  if (!row || !hasAnswer(row)) return { lacks: 'answer' };
  const writer = await openWriter();
  const askable = writer.askable([row], reporter);
  const rows = encodeRows(askable, writer.model, reporter, { label: 'dataset' });
  const [wordings] = await writer.write(rows, DEFAULTS.beams);
  return { question: wordings?.find(({ question }) => question.trim())?.question };
}

/** The row that one line of JSON Lines holds, saved or not. */
export async function rowOfLine(
  { path, read }: Dataset,
  line: string,
): Promise<Example | undefined> {
  try {
    const fields: unknown = JSON.parse(line.trim());
    if (!isFields(fields)) return undefined;
    const rows = examplesOf(new Reading(path, read), async function* () {
      yield await Promise.resolve({ fields, line: 1 });
    });
    for await (const { example } of rows) return { ...example, id: '' };
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof InputError)) throw error;
  }
  return undefined;
}

/** A question, or what it waits for. */
export interface Completion {
  question?: string;
  lacks?: 'answer' | 'model';
}
