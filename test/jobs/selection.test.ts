import { describe, expect, it } from 'vitest';
import { proseOf } from '../../server/authoring/subjects/selection';

/** The selection runs from « to ». */
function select(marked: string, markdown = true, paragraphs = false) {
  const [start, end] = [marked.indexOf('«'), marked.indexOf('»') - 1];
  return proseOf({
    text: marked.replace(/[«»]/g, ''),
    start,
    end,
    layout: markdown ? 'markdown' : 'text',
    paragraphs,
    file: 'notes.md',
  });
}

describe('a few words', () => {
  it.each([
    ['In 1931 it rose; in «1931» it fell.', 'In 1931 it rose; in 1931 it fell.', '1931', 20],
    [
      '# T\n\nIn **1931** it\nrose; in «**1931**» it fell.',
      'In 1931 it rose; in 1931 it fell.',
      '1931',
      20,
    ],
    ['See [it](a/Ada/Ada) by «Ada» and Ada.', 'See it by Ada and Ada.', 'Ada', 10],
    [
      'It was built by« Margaret\r\nHolt »in stone.',
      'It was built by Margaret Holt in stone.',
      'Margaret Holt',
      16,
    ],
    ['It fell in «1931.»', 'It fell in 1931.', '1931.', 11],
  ])('are the answer in %j', (marked, passage, text, start) => {
    expect(select(marked)).toMatchObject({
      passages: [{ text: passage }],
      answer: { text, start },
    });
  });

  it('are the passage when they are a whole paragraph', () => {
    expect(select('One.\n\n«Ada sang at dawn.»\n', false)).toEqual({
      all: [expect.objectContaining({ text: 'One.' }), expect.anything()],
      passages: [
        { text: 'Ada sang at dawn.', source: { file: 'notes.md', line: 3, start: 6, end: 23 } },
      ],
    });
  });
});

describe('a paragraph', () => {
  const textsIn = (marked: string) => select(marked, true, true).passages.map(({ text }) => text);

  it.each(['«»It rained\nall day.', 'It rained\nall day.«»', 'It «rained»\nall day.'])(
    'is taken whole in %j',
    (marked) => {
      expect(textsIn(`Before.\n\n${marked}\n\nAfter.`)).toEqual(['It rained all day.']);
    },
  );

  it.each(['Before.\n«»\nAfter.', '# A hea«»ding\n\nText.'])('is not at hand in %j', (marked) => {
    expect(() => textsIn(marked)).toThrow(/cursor is in no prose/);
  });
});

describe('a longer selection', () => {
  it('gives just the selected prose, with its place', () => {
    const { passages, answer } = select(
      'Left out.\nIt «rained all day.\n\n```\ncode\n```\n\nThe river rose.» Left out.',
    );
    expect(answer).toBeUndefined();
    expect(passages.map(({ text, source }) => [text, source!.line])).toEqual([
      ['rained all day.', 2],
      ['The river rose.', 8],
    ]);
  });

  it.each(['«# A heading»\n\nText.', '```\n«let words = in_code;»\n```'])(
    'is refused in %j',
    (marked) => {
      expect(() => select(marked)).toThrow(/holds no prose/);
    },
  );
});

describe('a file that the editor takes for plain text', () => {
  const selectIn = (file: string, marked: string) => {
    const [start, end] = [marked.indexOf('«'), marked.indexOf('»') - 1];
    return proseOf({ text: marked.replace(/[«»]/g, ''), start, end, layout: 'text', file });
  };

  it.each([
    [
      'a.srt',
      '1\n00:01,0 --> 00:02,0\nIn 1931 it rose;\n\n2\n00:02,0 --> 00:03,0\nin «1931» it fell.',
    ],
    ['a.tex', 'In \\emph{1931} it rose;\nin «1931» it fell.'],
    ['a.html', '<p>In <a href="1931">1931</a> it rose; in «1931» it fell.</p>'],
    [
      'a.ipynb',
      '{"cells": [{"cell_type": "markdown", "source": "In 1931 it rose; in «1931» it fell."}]}',
    ],
  ])('is read as what it is: %s', (file, marked) => {
    expect(selectIn(file, marked)).toMatchObject({
      passages: [{ text: 'In 1931 it rose; in 1931 it fell.' }],
      answer: { text: '1931', start: 20 },
    });
  });

  it('gives the whole paragraph where a part of it would lose words', () => {
    const marked = '\\def\\n{nine}\n\nIt rose. «The mill has \\n{} stones, and all of them turn.»';
    expect(selectIn('a.tex', marked).passages).toMatchObject([
      { text: 'It rose. The mill has nine stones, and all of them turn.' },
    ]);
  });
});
