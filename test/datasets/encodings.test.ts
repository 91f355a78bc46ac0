import fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { decoded, encodingNamed } from '../../server/files/decoding';
import { Reading } from '../../server/files/reading';
import { fileOf, read } from './files';

const HEADER = 'passage,question,answer\n';
const FILLER = `${'The ferry ran every day. '.repeat(20)},When did it run?,every day\n`;
const csvOf = (passage: string, above = 0) =>
  `${HEADER}${FILLER.repeat(above)}"${passage}",Why?,x\n`;
const lastPassage = async (content: Uint8Array | string, encoding?: string) =>
  (await read(fileOf('rows.csv', content), { encoding })).examples.at(-1)!.passage;

describe.each([
  ['shiftjis', '水車は冬に止まった。'],
  ['euc-jp', '水車は冬に止まった。'],
  ['gbk', '磨坊在冬天关闭了。'],
  ['big5', '磨坊在冬天關閉了。'],
  ['euckr', '방앗간은 겨울에 문을 닫았다.'],
  ['windows1251', 'Мельница закрылась зимой.'],
  ['koi8-r', 'Мельница закрылась зимой.'],
  ['windows-1251', 'The mill, which stood by the river for many years, was called Мельница there.'],
  ['windows1250', 'Młyn został zamknięty zimą, gdy rzeka zamarzła.'],
  ['windows1253', 'Ο μύλος έκλεισε τον χειμώνα.'],
  ['windows1256', 'أغلقت الطاحونة في الشتاء'],
])('%s', (encoding, passage) => {
  test.each([0, 300])('below %i English rows, it is refused until it is named', async (above) => {
    const bytes = iconv.encode(csvOf(passage, above), encoding);
    await expect(lastPassage(bytes)).rejects.toThrow(
      new RegExp(`rows.csv:${above + 2}: this is not UTF-8, and looks like .*--encoding`),
    );
    if (above === 0) expect(await lastPassage(bytes, encoding)).toBe(passage);
  });
});

test.each([
  'It costs £5, or €6.',
  '“Wait…” she said – it’s 20 °C.',
  'Zoë’s résumé, © Acme™',
  '5×3÷2 is 7½.',
  'Größere Mühlen müssen früh öffnen.',
  'Þórður fór í búð.',
  'Hyvää päivää',
  '«\u00a0À\u00a0»',
  'Name: ———————— Date: ………… \u00a0\u00a0\u00a0\u00a0 Form',
])('Windows-1252 opens unnamed, with a warning: %s', async (passage) => {
  const { examples, warnings } = await read(fileOf('a.csv', iconv.encode(csvOf(passage), '1252')));
  expect(examples[0]!.passage).toBe(passage);
  expect(warnings[0]).toMatch(/read as Windows-1252, in which line 2 has "/);
});

describe.each(['utf16le', 'utf16be', 'utf32le', 'utf32be'])('%s', (encoding) => {
  test.each([true, false])('opens unnamed, with a mark: %s', async (addBOM) => {
    for (const text of ['The café shut.', 'Hi? 😀'])
      expect(await lastPassage(iconv.encode(csvOf(text), encoding, { addBOM }))).toBe(text);
  });
});

test.each(['Bogotá', 'Is it à or año?,Perú', 'Is it ¥ or ©?,naïve'])(
  'a few accents are no other alphabet: %s',
  async (text) => {
    const { examples } = await read(fileOf('a.txt', iconv.encode(text, '1252')));
    expect(examples[0]!.passage).toBe(text);
  },
);

test('a named encoding leaves Unicode files as they are', async () => {
  const csv = csvOf('The café shut.');
  for (const saved of ['utf8', 'utf16', 'utf32', 'utf16be'])
    expect(await lastPassage(iconv.encode(csv, saved), 'shiftjis')).toBe('The café shut.');
});

test("both kinds of name are known, and a label that only Node's decoder has", async () => {
  const names = 'utf8bom utf16le cp437 macroman iso885916 koi8ru latin1 x-sjis x-mac-cyrillic';
  expect(names.split(' ').filter((name) => !encodingNamed(name))).toEqual([]);
  expect(['klingon', 'hex'].map(encodingNamed)).toEqual([undefined, undefined]);
  expect(await lastPassage(iconv.encode(csvOf('Café ½'), 'cp437'), 'cp437')).toBe('Café ½');
  const escaped = csvOf('\x1b$B?e<V\x1b(B');
  expect(await lastPassage(escaped, 'iso-2022-jp')).toBe('水車');
  await expect(lastPassage(escaped)).rejects.toThrow(/looks like iso.?2022/);
});

test.each([0, 300])('a line that breaks the encoding is named, %i rows on', async (between) => {
  const start = Buffer.from(csvOf('Café \ufffd') + FILLER.repeat(between));
  expect(await lastPassage(start)).toBeTruthy();
  const clean = Buffer.from(csvOf('Café') + FILLER.repeat(between));
  await expect(
    lastPassage(Buffer.concat([clean, Buffer.from('Zo\xeb,Who?,x\n', 'latin1')])),
  ).rejects.toThrow(`rows.csv:${between + 3}: this line is not valid utf-8`);
});

test('the text does not depend on where the stream is cut', async () => {
  const texts = fc.string({ unit: fc.constantFrom(...'a\n é水😀'), minLength: 1 });
  const property = fc.asyncProperty(
    texts,
    fc.integer({ min: 1, max: 70_000 }),
    async (unit, size) => {
      const text = unit.repeat(Math.ceil(size / 4));
      const bytes = Buffer.from(text);
      async function* pieces() {
        for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
      }
      let whole = '';
      for await (const piece of decoded(pieces(), new Reading('a.txt'))) whole += piece;
      expect(whole === text).toBe(true);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
