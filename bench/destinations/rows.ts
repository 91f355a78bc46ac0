import { readDataset } from '../../server/datasets/read';
import type { Answered } from '../../server/datasets/writers/writer';
import { dataPath } from '../data';

const SOURCES = ['squad', 'boolq/train.jsonl', 'narrativeqa', 'mctest', 'race/dev', 'arc_easy'];
const ROWS_OF_EACH = 100;

const passage =
  'The <b>café</b> 😀 had seven "rooms" & a [sound:bell.mp3]\tin July 1961.\n# It\'s 50% <script>';
const AWKWARD: Pick<Answered, 'format' | 'question' | 'answer' | 'passage' | 'distractors'>[] = [
  { format: 'extractive', passage, question: '# of rooms?', answer: 'seven', distractors: [] },
  { format: 'extractive', passage, question: '"When"\tso?', answer: 'July 1961', distractors: [] },
  { format: 'abstractive', passage, question: 'Is [$]x[/$] <i>?', answer: '1/2', distractors: [] },
  { format: 'boolean', passage, question: 'Is 1 < 2 &amp; 3?', answer: 'no', distractors: [] },
  { format: 'multichoice', passage: '', question: 'Tag?', answer: '<p>', distractors: ['a]]>b'] },
];

/** Rows of every format from public data, and some with all that markup could take for its own. */
export async function benchRows(): Promise<Answered[]> {
  const rows = AWKWARD.map((row, at): Answered => {
    const answerStart = row.format === 'extractive' ? passage.indexOf(row.answer) : undefined;
    return { ...row, id: `own-${at}`, answerStart, source: { file: 'notes/café.md' } };
  });
  for (const name of SOURCES) {
    let count = 0;
    for await (const row of readDataset(dataPath(name))) {
      rows.push({ ...(row as Answered), id: `${name}/${row.id}` });
      if (++count === ROWS_OF_EACH) break;
    }
  }
  const columns = { level: 'hard', tags: 'river trade' };
  return rows.map((row) => ({ ...row, split: undefined, columns }));
}
