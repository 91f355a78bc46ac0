import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseCsv } from 'csv-parse/sync';
import fc from 'fast-check';
import { strFromU8, unzipSync } from 'fflate';
import { parse as parseGift } from 'gift-pegjs';
import { DomUtils, parseDocument } from 'htmlparser2';
import { SaxesParser } from 'saxes';
import { describe, expect, test } from 'vitest';
import { writeDataset, writeTo } from '../../../server/datasets/write';
import { numberSpellings } from '../../../server/language/number-spellings';
import type { Example } from '../../../server/records/example';
import { scratch } from '../../support/scratch';
import { CAFE, folderOf } from '../files';
import { MARKUP, QUIZ, record, written } from './written';

const { getElementsByTagName: tagged, textContent } = DomUtils;
const shown = (html: string) => textContent(parseDocument(html));
const hostile = record({
  id: MARKUP,
  format: 'multichoice',
  passage: MARKUP,
  question: `${MARKUP}\x01`,
  answer: MARKUP,
  distractors: [`${MARKUP}!`],
  columns: { [MARKUP]: MARKUP },
});

describe('a short answer', () => {
  test.each([
    ['seven', ['7']],
    ['7 years', ['seven years']],
    ['Twenty-five', ['25', 'twenty-five', 'twenty five']],
    ['1,200', ['1200', 'one thousand two hundred']],
    ['305', ['three hundred and five', 'three hundred five']],
    ['2 million', ['2000000', '2,000,000', 'two million']],
    ['third', ['3rd']],
    ['12th century', ['twelfth century']],
    ['thirtieth', ['30th']],
    ...[
      '1961',
      'nineteen eighty-four',
      '007',
      '1/2',
      '−7',
      '2.5',
      'B12',
      'someone',
      'a million',
    ].map((text): [string, string[]] => [text, []]),
  ])('%s is also %j', (text, others) => expect(numberSpellings(text)).toEqual([text, ...others]));

  test('in words leads back to its digits', () => {
    const returns = (value: number) =>
      numberSpellings(`${value}`).every((text) => numberSpellings(text).includes(`${value}`));
    fc.assert(fc.property(fc.oneof(fc.nat(999), fc.nat(999_999)), returns), {
      seed: 1,
      numRuns: 200,
    });
  });

  test('is marked by Moodle in either spelling, with or without a passage', async () => {
    const bare = record({ format: 'abstractive', passage: '', answer: '8' });
    const open = record({ id: 'open', passage: '', answer: undefined });
    const { text, losses } = await written([QUIZ[0]!, bare, open], 'gift');
    const short = (...texts: string[]) => ({
      type: 'Short',
      choices: texts.map((text) => ({ text: { text } })),
    });
    expect(parseGift(text)).toMatchObject([
      short('forty', '40'),
      short('8', 'eight'),
      { type: 'Essay' },
    ]);
    expect(losses).toMatchObject([{ firstId: 'open', message: expect.stringContaining('essay') }]);
  });
});

describe('a QTI package', () => {
  async function unpacked(rows: Example[], title?: string) {
    const files = unzipSync(readFileSync((await written(rows, 'qti', { title })).file));
    const open = (name: string) => {
      new SaxesParser().write(strFromU8(files[name]!)).close();
      return parseDocument(strFromU8(files[name]!), { xmlMode: true });
    };
    const [quiz, settings] = tagged('file', open('imsmanifest.xml')).map(({ attribs }) =>
      open(attribs.href!),
    );
    const items = tagged('item', quiz!).map((item) => {
      const labels = tagged('response_label', item).filter((label) => textContent(label));
      const byIdent = new Map(
        labels.map((label) => [label.attribs.ident, shown(textContent(label))]),
      );
      return {
        id: item.attribs.title,
        type: textContent(tagged('fieldentry', item)[0]!),
        question: shown(textContent(tagged('mattext', item)[0]!)),
        options: [...byIdent.values()].sort(),
        right: tagged('varequal', item)
          .map(textContent)
          .map((text) => byIdent.get(text) ?? text),
        feedback: shown(textContent(tagged('itemfeedback', item))),
      };
    });
    const setting = (name: string) => textContent(tagged(name, settings!));
    return { items, setting, ident: tagged('assessment', quiz!)[0]!.attribs.ident };
  }

  test('has the four kinds of question that Canvas knows', async () => {
    const { items, setting } = await unpacked(QUIZ);
    const feedback = `Passage: ${CAFE}`;
    expect(items).toMatchObject([
      { id: 'short', type: 'short_answer_question', right: ['forty', '40'], feedback },
      {
        type: 'multiple_choice_question',
        options: ['ash', 'elm', 'oak'],
        right: ['ash'],
        feedback: '',
      },
      { type: 'true_false_question', question: 'Is it new?', right: ['False'] },
      { type: 'essay_question', right: [], feedback: `Answer: For its age${feedback}` },
    ]);
    expect(['title', 'points_possible'].map(setting)).toEqual(['Out', '4.0']);
  });

  test('keeps text as text', async () => {
    const { items, setting } = await unpacked([hostile], MARKUP);
    expect(items).toMatchObject([
      { id: MARKUP, question: `${MARKUP} `, right: [MARKUP], feedback: `Passage: ${MARKUP}` },
    ]);
    expect(setting('title')).toBe(MARKUP);
  });

  test('is not taken for another quiz of the same name and ids', async () => {
    const other = QUIZ.map((row) => ({ ...row, question: 'So?' }));
    expect((await unpacked(other)).ident).not.toBe((await unpacked(QUIZ)).ident);
  });

  test('does not go to a terminal', async () => {
    await expect(
      writeTo(
        async () => {},
        () => QUIZ,
        { to: 'qti' },
      ),
    ).rejects.toThrow(/-o/);
  });
});

describe('a printable quiz', () => {
  const sectionsOf = (html: string) => tagged('section', parseDocument(html)).map(textContent);

  test.each([1, 2, 3])(
    'gives nothing away, and its key names the right letter, with seed %i',
    async (seed) => {
      const { text, key } = await written(QUIZ, 'html', { seed });
      const [quiz, answers] = [sectionsOf(text), sectionsOf(readFileSync(key!, 'utf8'))];
      expect(text).not.toMatch(/forty|For its age|café/);
      expect(text).toContain(`Version ${seed}`);
      expect(answers[0]).toContain(`1.How many seats?forty${CAFE}`);
      expect(answers[1]).toContain(`${/([ABC]) ash/.exec(quiz[1]!)![1]}. ash`);
      expect(answers[2]).toContain('Is it new?No');
    },
  );

  test('as a worksheet has each passage once, and a key in its order', async () => {
    const { text, key } = await written(QUIZ, 'worksheet');
    expect(shown(text).split(`questions 1 to 3${CAFE}`)).toHaveLength(2);
    for (const html of [text, readFileSync(key!, 'utf8')])
      expect(sectionsOf(html)[3]).toMatch(/^4\.Which tree/);
  });

  test('keeps text as text', async () => {
    const { text, key } = await written([hostile], 'worksheet', { title: MARKUP });
    for (const html of [text, readFileSync(key!, 'utf8')]) {
      expect(html).not.toContain('<img');
      expect(textContent(tagged('h1', parseDocument(html)))).toContain(MARKUP);
      expect(sectionsOf(html)[0]).toContain(`1.${MARKUP}`);
    }
  });

  test('replaces its own key, but not one that the author has touched', async () => {
    const write = (folder: string) =>
      writeDataset(join(folder, 'unit-1.html'), () => QUIZ, { to: 'html', command: 'export' });
    const taken = folderOf({ 'unit-1-key.html': 'Mine.' });
    await expect(write(taken)).rejects.toThrow('unit-1-key.html');
    expect(readdirSync(taken)).toEqual(['unit-1-key.html']);

    const folder = scratch();
    await write(folder);
    const { key } = await write(folder);
    expect(readFileSync(key!, 'utf8')).toContain('<h1>Unit 1: answer key</h1>');
    writeFileSync(key!, 'Corrected.');
    await expect(write(folder)).rejects.toThrow('unit-1-key.html');
  });
});

describe('Anki notes', () => {
  async function notesOf(rows: Example[]) {
    const { text } = await written(rows, 'anki');
    const columns = ['front', 'back', 'tags', 'deck', 'guid'];
    const options = { delimiter: '\t', comment: '#', comment_no_infix: true, columns };
    return parseCsv<Record<string, string>>(text, options);
  }

  test("have the passage on the back, and the author's columns as tags", async () => {
    const columns = { tags: ['old town'], level: 2, deck: 'Towns::Cafés' };
    const [short, choice] = await notesOf([{ ...QUIZ[0]!, split: 'dev', columns }, QUIZ[1]!]);
    expect(short).toEqual({
      front: 'How many seats?',
      back: expect.stringMatching(/^forty<blockquote>.*It seats <b>forty<\/b> people/),
      tags: 'old_town split::dev level::2',
      deck: 'Towns::Cafés',
      guid: expect.stringMatching(/^short@/),
    });
    expect(choice!.back).toMatch(/^[ABC]\. ash$/);
    expect(choice!.front!.split('<br>')).toContain(choice!.back);
  });

  test('keep text as text', async () => {
    const question = `# ${MARKUP} [sound:a.mp3]`;
    const [note] = await notesOf([record({ question, answer: 'a\tb\nc', passage: '' })]);
    expect(note!.front).not.toContain('[');
    expect([shown(note!.front!), note!.back]).toEqual([question, 'a b<br>c']);
  });

  test("keep their name through an edit, and never take that of another file's", async () => {
    const guidOf = async (file: string, question: string) =>
      (await notesOf([record({ question, answer: 'x', source: { file } })]))[0]!.guid;
    expect(await guidOf('a.csv', 'Who?')).toBe(await guidOf('a.csv', 'Whom?'));
    expect(await guidOf('a.csv', 'Who?')).not.toBe(await guidOf('b.csv', 'Who?'));
  });
});
