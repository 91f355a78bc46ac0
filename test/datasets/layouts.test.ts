import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { parquetWriteBuffer } from 'hyparquet-writer';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { isProse, readPlaced } from '../../server/datasets/read';
import { InputError } from '../../server/system/errors';
import { CAFE, type Content, fileOf, folderOf, jsonLines, read, xlsxOf } from './files';
import { SAMPLES } from './samples';

const SAVINGS: Record<string, (text: string) => Content> = {
  'a byte order mark': (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  CR: (text) => text.replaceAll('\n', '\r'),
  'empty lines around it': (text) => `\n${text}\n\n`,
  'no last line end': (text) => text.trimEnd(),
  'UTF-16': (text) => iconv.encode(text, 'utf-16le', { addBOM: true }),
  'big-endian UTF-16 and no mark': (text) => iconv.encode(text, 'utf-16be'),
  'Windows-1252': (text) => iconv.encode(text, 'windows-1252'),
  gzip: (text) => gzipSync(text),
};

describe.each(Object.entries(SAMPLES))('%s', (_, { files, expected }) => {
  const open = (saved: Record<string, Content>) =>
    read(join(folderOf(saved), Object.keys(files)[0]!));

  test('opens with no flags, as a file or as a folder', async () => {
    const clean = { examples: [expected], problems: [], warnings: [] };
    expect(await open(files)).toMatchObject(clean);
    expect(await read(folderOf(files))).toMatchObject(clean);
  });

  const texts = Object.entries(files).filter(
    (entry): entry is [string, string] => typeof entry[1] === 'string',
  );
  if (texts.length === 0) return;
  test.each(Object.entries(SAVINGS))('gives the same record with %s', async (_, save) => {
    const saved = Object.fromEntries(texts.map(([name, text]) => [name, save(text)]));
    expect(await open(saved)).toMatchObject({ examples: [expected], problems: [] });
  });
});

describe('tables', () => {
  test('a title, semicolons, blank rows and a cell of two lines change nothing', async () => {
    const csv =
      'Week 9;;\r\n\r\nPASSAGE;Question;Right Answer\r\n"Two lines;\r\none cell.";How many lines?;Two\r\n;;\r\nRye is dark.;Is rye dark?;YES\r\n';
    const { examples, problems } = await read(fileOf('week.csv', csv));
    expect(problems).toEqual([]);
    expect(examples).toMatchObject([
      { passage: 'Two lines;\none cell.', answer: 'Two', source: { line: 4 } },
      { format: 'boolean', answer: 'yes', source: { line: 7 } },
    ]);
  });

  test('a workbook gives cells as they are shown, and sheets as splits', async () => {
    const header = ['passage', 'question', 'answer'];
    const book = xlsxOf({
      Notes: [['Ask about mills']],
      Train: [header, ['It shut on 1 May 1990.', 'When?', { number: 32994, style: 1 }]],
      Test: [
        header,
        ['Sales rose 25%.', 'How much?', { number: 0.25, style: 2 }],
        [CAFE, 'Is it old?', true],
        [null, 'Why?', 'x'],
      ],
    });
    const { examples, problems, warnings } = await read(fileOf('book.xlsx', book));
    expect(examples.map(({ answer, split }) => [answer, split])).toEqual([
      ['1 May 1990', 'train'],
      ['25%', 'test'],
      ['yes', 'test'],
      ['x', 'test'],
    ]);
    expect(problems).toMatchObject([{ line: 4, message: expect.stringContaining('sheet "Test"') }]);
    expect(warnings).toEqual([expect.stringContaining('"Notes"')]);
  });

  test('a formula with no saved value is warned of', async () => {
    const sheet = [
      ['passage', 'question', 'answer'],
      [CAFE, 'When?', { formula: '1973+1' }],
    ];
    const { warnings } = await read(fileOf('a.xlsx', xlsxOf({ Quiz: sheet })));
    expect(warnings).toEqual([expect.stringContaining('a formula has no saved value')]);
  });

  test('a passage merged down over its questions belongs to each', async () => {
    const rows = [
      ['passage', 'question', 'answer'],
      [CAFE, 'When?', 1974],
      [null, 'Where?', 'Mill Lane'],
      [null, 'Why?', 'x'],
    ];
    expect(await read(fileOf('book.xlsx', xlsxOf({ Quiz: rows }, 'A2:A3')))).toMatchObject({
      examples: [{ passage: CAFE }, { passage: CAFE }, { passage: CAFE }],
      problems: [{ line: 4, outcome: 'mended' }],
    });
  });

  test('a workbook keeps powers and money, and leaves out what is struck or hidden', async () => {
    const run = (text: string, look = '') => `<r><rPr>${look}</rPr><t>${text}</t></r>`;
    const rows = [
      ['passage', 'question', 'answer'],
      [CAFE, 'Area?', { runs: run('40 m') + run('2', '<vertAlign val="superscript"/>') }],
      ['Rye is dark.', 'Hidden?', 'x'],
      [null, 'Fee?', { runs: run('12', '<strike/>') + run('15') }],
      [CAFE, 'Price?', { number: 1250.5, style: 3 as const }],
    ];
    expect(await read(fileOf('a.xlsx', xlsxOf({ Quiz: rows }, undefined, [3])))).toMatchObject({
      examples: [
        { answer: '40 m^2' },
        { passage: 'Rye is dark.', answer: '15' },
        { answer: '$1,250.50' },
      ],
      warnings: [expect.stringContaining('struck out'), expect.stringContaining('hidden row 3')],
    });
  });

  test('a cell of two lines may have quotes in it and spaces after it', async () => {
    const csv = 'passage,question,answer\n"Say ""rye""\nto me." ,What?,rye\n';
    expect((await read(fileOf('a.csv', csv))).examples[0]!.passage).toBe('Say "rye"\nto me.');
  });

  test('Parquet rows come once each, across slices and row groups', async () => {
    const data = Array.from({ length: 13_000 }, (_, at) => `Mill ${at}.`);
    const bytes = parquetWriteBuffer({
      columnData: [{ name: 'passage', data }],
      rowGroupSize: 12_000,
    });
    const { examples } = await read(fileOf('a.parquet', new Uint8Array(bytes)));
    expect(examples.map(({ passage }) => passage)).toEqual(data);
  });

  test('a row of data is not taken for a header', async () => {
    const csv = 'What is told?,Fact,Number,Rule,Sum,A\nWhat has a plot?,Story,Sum,Rule,Map,A\n';
    expect((await read(fileOf('quiz.csv', csv))).examples).toHaveLength(2);
  });

  test.each([
    ['an unquoted comma', 'Rye, a grain.,What?,Rye\n', /4 cells, and the header 3/],
    ['a stray quote', '"Rye is dark.,What?,Rye\n"Oats, too.",What?,Oats\n', /lines 3 to 4/],
    ['a quote that never closes', '"Rye is dark.,What?,Rye\n', /never closed/],
  ])('%s is reported, not misread', async (_, rows, message) => {
    const csv = `passage,question,answer\n${CAFE},When?,1974\n${rows}`;
    expect(await read(fileOf('rows.csv', csv))).toMatchObject({
      examples: [{ answer: '1974' }],
      problems: [{ line: 3, outcome: 'skipped', message: expect.stringMatching(message) }],
    });
  });
});

describe('files and folders', () => {
  const row = (answer: string, more = {}) =>
    jsonLines({ passage: CAFE, question: 'What?', answer, ...more });

  test("splits come from a row's field, then its folder, then its file's name", async () => {
    const folder = folderOf({
      'a.validation.jsonl': row('café') + row('Lane', { split: 'test' }),
      'contest.jsonl': row('Mill'),
      'train/the-test.jsonl': row('1974'),
    });
    expect((await read(folder)).examples.map(({ split }) => split)).toEqual([
      'dev',
      'test',
      undefined,
      'train',
    ]);
  });

  test('a folder tells what it left out, and survives a link to itself', async () => {
    const folder = folderOf({
      'a.jsonl': row('café'),
      'b.csv': 'x,y\n1,2\n',
      'c.txt': CAFE,
      'd.png': '\0\0\0\x01',
      'README.md': 'Hello.',
    });
    symlinkSync(folder, join(folder, 'loop'), 'junction');
    const { examples, problems, warnings } = await read(folder);
    expect(examples).toHaveLength(1);
    expect(problems).toMatchObject([{ file: join(folder, 'b.csv'), outcome: 'skipped' }]);
    expect(warnings).toEqual([expect.stringContaining('c.txt'), expect.stringContaining('d.png')]);
    expect(await isProse(folder)).toBe(false);
  });

  test('ids are unique, and do not depend on other rows', async () => {
    const ids = async (text: string) =>
      (await read(fileOf('a.jsonl', text))).examples.map(({ id }) => id);
    expect(await ids(['a', 'a', 'a~2', 'a'].map((id) => row('café', { id })).join(''))).toEqual([
      'a',
      'a~2',
      'a~2~2',
      'a~3',
    ]);
    expect((await ids(row('Mill') + row('café')))[1]).toBe((await ids(row('café')))[0]);
  });

  test('each question of a JSON document has its own line', async () => {
    const json = `[\n{"context": "${CAFE}", "qas": [\n{"question": "A?"},\n\n{"question": "B?"}]}]`;
    expect((await read(fileOf('a.json', json))).examples.map(({ source }) => source?.line)).toEqual(
      [3, 5],
    );
  });

  test('a record keeps its own source, and can still be found in its file', async () => {
    const file = fileOf('a.jsonl', `\n${row('café', { source: { file: 'notes.md', line: 9 } })}`);
    expect((await readPlaced(file).next()).value).toMatchObject({
      file,
      line: 2,
      example: { source: { file: 'notes.md', line: 9 } },
    });
  });

  test('characters survive the edges of the pieces that a file streams in', async () => {
    const passage = 'é😀\u4e2d'.repeat(40_000);
    for (const [name, text] of [
      ['a.json', JSON.stringify([{ passage }])],
      ['a.csv', `passage\n${passage}`],
    ]) {
      expect(await read(fileOf(name!, text!))).toMatchObject({
        examples: [{ passage }],
        warnings: [],
      });
    }
  });

  test.each<[string, Content, RegExp]>([
    ['empty.jsonl', '', /is empty/],
    ['header.csv', 'passage,question,answer\n', /no usable rows/],
    ['old.xls', Buffer.from('d0cf11e0a1b11ae1', 'hex'), /Save it as \.xlsx/],
    ['page.json', '<!DOCTYPE html><p>Not found', /web page/],
    ['pointer.parquet', 'version https://git-lfs.github.com/spec/v1\n', /git lfs pull/],
    ['cut.json', '[\n{"passage": "a"},\n{"passage"', /cut\.json:3: the JSON ends/],
    ['typo.json', '[\n{"passage": "a"}\n{"passage": "b"}]', /typo\.json:3: the JSON breaks/],
    ['cut.jsonl.gz', gzipSync(row('café')).subarray(0, 40), /damaged/],
    ['deep.json', '['.repeat(100_000), /nests over 64/],
    ['wide.csv', `passage,question,answer\n${'a,'.repeat(3000)}`, /over 2000 columns/],
    [
      'long.jsonl',
      `${row('café')}{"passage": "${'a'.repeat(17e6)}"}`,
      /long\.jsonl:2: this row is over 16 MB/,
    ],
    ['qaps.csv', 'document_id,set,question,answer1\nd,train,Why?,So\n', /summaries\.csv/],
  ])('%s is refused with its cause', async (name, content, message) => {
    const error = await read(fileOf(name, content)).catch((error: unknown) => error);
    expect(error).toBeInstanceOf(InputError);
    expect(String(error)).toMatch(message);
  });

  test('a missing path is named', async () => {
    await expect(read('no-such.jsonl')).rejects.toThrow(/no-such\.jsonl: there is no such file/);
  });
});
