import { describe, expect, it } from 'vitest';
import { rowOfLine } from '../../server/authoring/subjects/completion';
import { selectedRows } from '../../server/authoring/subjects/rows';
import { silent } from '../../server/system/reporter';
import { fileOf } from '../datasets/files';

/** The selection runs from « to ». */
function select(name: string, marked: string) {
  const lines = marked.split('\n');
  const [first, last] = ['«', '»'].map(
    (mark) => lines.findIndex((each) => each.includes(mark)) + 1,
  );
  const line = lines[first! - 1]!;
  const bare = (text: string) => text.replace(/[«»]/g, '');
  const within = { line: bare(line), start: line.indexOf('«'), end: line.indexOf('»') - 1 };
  const dataset = { path: fileOf(name, bare(marked)) };
  return selectedRows(
    { dataset, first: first!, last: last!, ...(first === last && { within }) },
    silent,
  );
}

const answersOf = async (name: string, marked: string) =>
  (await select(name, marked)).rows.map(({ answer }) => answer);
const row = (name: string) => `{"passage": "${name} sang.", "answer": "${name}"}`;

describe('a few words of a passage', () => {
  it.each([
    ['a.jsonl', '{"passage": "In 1931 \\"it\\"\\nrose; in «1931» it fell.", "answer": "it"}', 22],
    ['a.jsonl', '{"passage": "«1931» came, and 1931 went.", "answer": "went"}', 0],
    ['a.csv', 'passage,answer\n"In 1931 it rose.\nIn ""«1931»"" it fell.",it', 21],
  ])('are the answer in %s %j', async (name, marked, start) => {
    expect((await select(name, marked)).answer).toEqual({ text: '1931', start });
  });

  it('lose their escapes', async () => {
    const { answer } = await select(
      'a.jsonl',
      '{"passage": "A «caf\\u00e9» shut.", "answer": "A"}',
    );
    expect(answer).toEqual({ text: 'café', start: 2 });
  });

  it.each(['In 1931, and in 1931.', '1931, and 1931.'])(
    'are the row itself where they are its answer cell, on %j',
    async (passage) => {
      const answerStart = passage.lastIndexOf('1931');
      const marked = `{"passage": "${passage}", "answer": "«1931»", "answerStart": ${answerStart}}`;
      const selected = await select('a.jsonl', marked);
      expect(selected).toEqual({ rows: [expect.objectContaining({ answerStart })] });
    },
  );
});

describe('lines', () => {
  it('give the rows on them', async () => {
    const marked = [row('Ada'), `«${row('Bea')}`, '{"broken', `${row('Cy')}»`, row('Di')];
    expect(await answersOf('a.jsonl', marked.join('\n'))).toEqual(['Bea', 'Cy']);
    const table = 'passage,answer\n"Ada sang.\n«»She left.",Ada\nBea sang.,Bea';
    expect(await answersOf('a.csv', table)).toEqual(['Ada']);
  });

  it('give the questions below a SQuAD passage', async () => {
    const paragraphs = ['Ada', 'Bea', 'Cy'].map((text) => ({
      context: `${text} sang.`,
      qas: [{ id: text, question: 'Who?', answers: [{ text, answer_start: 0 }] }],
    }));
    const text = JSON.stringify({ data: [{ title: 'T', paragraphs }] }, null, 2);
    expect(await answersOf('a.json', text.replace('Bea sang', '«»Bea sang'))).toEqual(['Bea']);
  });

  it.each([
    ['a.jsonl', `${row('Ada')}\n{"pass«»age\n${row('Cy')}`, /a\.jsonl:2: this line is not valid/],
    ['a.csv', '«»passage,answer\nAda sang.,Ada', /a\.csv:1: no row is here/],
    ['a.json', `[«»${Array(51).fill(row('Ada')).join()}]`, /holds 51 rows.*from File/],
  ])('are refused in %s', async (name, marked, message) => {
    await expect(select(name, marked)).rejects.toThrow(message);
  });
});

it('reads a line that is not saved, by the chosen columns', async () => {
  const dataset = { path: 'new.jsonl', read: { map: { passage: 'p', answer: 'a' } } };
  expect(await rowOfLine(dataset, '{"p": "It was Ada.", "a": "Ada"}')).toMatchObject({
    answerStart: 7,
  });
  for (const line of ['{"p": "It', '[]', '{"x": 1}']) {
    expect(await rowOfLine(dataset, line)).toBeUndefined();
  }
});
