import { readFile } from 'node:fs/promises';
import { hasCode, InputError, messageOf } from '../system/errors';

export interface AlignedTexts {
  hypotheses: string[];
  references: string[][];
}

/**
 * Reads files of one text a line. A blank hypothesis counts, and scores nothing; a blank reference
 * means that its row has fewer references than there are files.
 */
export async function readAligned(
  hypothesisFile: string,
  referenceFiles: string[],
): Promise<AlignedTexts> {
  const hypotheses = await readLines(hypothesisFile);
  const columns = await Promise.all(referenceFiles.map(readLines));
  columns.forEach(({ length }, index) => {
    if (length === hypotheses.length) return;
    throw new InputError(
      `${referenceFiles[index]!} has ${length} lines, but ${hypothesisFile} has ` +
        `${hypotheses.length}. Give each file one line a row, in the same order.`,
    );
  });
  const references = hypotheses.map((_, row) => {
    const texts = columns.map((lines) => lines[row]!).filter((text) => text.trim() !== '');
    if (texts.length > 0) return texts;
    throw new InputError(
      `Line ${row + 1} is blank in ${referenceFiles.join(' and ')}. ` +
        'Give that row a reference, or remove it from every file.',
    );
  });
  return { hypotheses, references };
}

async function readLines(path: string): Promise<string[]> {
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
  } catch (error) {
    const cause = hasCode(error, 'ENOENT') ? 'there is no such file' : messageOf(error);
    throw new InputError(`Cannot read ${path}: ${cause}. Give a UTF-8 file of one text a line.`);
  }
  if (text === '') throw new InputError(`${path} is empty. Give a file of one text a line.`);
  return text.replace(/\r?\n$/, '').split(/\r?\n/);
}
