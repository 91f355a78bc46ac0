// The check beside people's ratings of generated questions (QGEval), and the reader's accuracy on
// yes and on no. Exits with 1 if a bound is broken.
// Usage: tsx bench/quality/check.ts SQuAD|HotpotQA|yes-no
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { Checker } from '../../server/answering/check/checker';
import { agrees } from '../../server/answering/check/ruling';
import { silent } from '../../server/system/reporter';
import { atLeast, atMost } from '../checks';
import { dataPath, sample } from '../data';
import { temporaryFolder } from '../python';

interface Rated {
  passage: string;
  question: string;
  answer: string;
  corpus: string;
  /** Each is the mean of three people's marks, from 1 to 3. */
  ratings: Record<string, number>;
}

const lowest = ({ ratings }: Rated): number => Math.min(...Object.values(ratings));
const isFaultless = (row: Rated): boolean => lowest(row) === 3;
const isFaulty = (row: Rated): boolean => lowest(row) <= 2;

const percent = (results: boolean[]): number =>
  (100 * results.filter(Boolean).length) / results.length;

async function rated(checker: Checker, corpus: string): Promise<void> {
  const lines = gunzipSync(readFileSync(dataPath('qgeval/rated.jsonl.gz'))).toString();
  const rows = lines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Rated)
    .filter((row) => row.corpus === corpus);
  const passing = async (some: Rated[]): Promise<boolean[]> => {
    const queries = some.map(({ passage, question, answer }) => {
      return { id: '', format: 'extractive' as const, passage, question, answer, distractors: [] };
    });
    return (await checker.check(queries, silent)).map((check) => check?.passed === true);
  };
  const faultless = await passing(rows.filter(isFaultless));
  atLeast(85, `% of ${faultless.length} faultless questions pass`, percent(faultless));
  const faulty = await passing(rows.filter(isFaulty));
  atMost(25, `% of ${faulty.length} faulty questions pass`, percent(faulty));
}

async function yesNo({ readers }: Checker): Promise<void> {
  const rows = await sample('boolq/test.jsonl', 200);
  const queries = rows.map((row) => ({ ...row, question: row.question! }));
  const answered = await readers.answer(queries, silent);
  for (const label of ['yes', 'no']) {
    const results = answered.flatMap((row) => (row?.answer === label ? agrees(row) : []));
    console.log(`${label}: ${percent(results).toFixed(1)}% of ${results.length} rows`);
  }
}

async function main(part = ''): Promise<void> {
  if (!['SQuAD', 'HotpotQA', 'yes-no'].includes(part)) {
    throw new Error('Give a part: SQuAD, HotpotQA or yes-no.');
  }
  const checker = await Checker.open({ project: temporaryFolder() }, silent);
  await (part === 'yes-no' ? yesNo(checker) : rated(checker, part));
}

void main(process.argv[2]);
