import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readProse } from '../../server/datasets/documents';
import { OfficeFile } from '../../server/files/office';
import { Reading } from '../../server/files/reading';
import { fileOf } from '../datasets/files';
import { docxOf } from '../../harness/office-files';

const run = (text: string, properties = '') =>
  `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
const paragraph = (runs: string, properties = '') =>
  `<w:p><w:pPr>${properties}</w:pPr>${runs}</w:p>`;
const textsOf = async (path: string) => (await readProse(path)).map(({ text }) => text);

test('Word gives paragraphs and lists, without headings or deleted text', async () => {
  const body = [
    paragraph(run('Why do mills turn?'), '<w:pStyle w:val="Titre1"/>'),
    paragraph(
      `${run('The wh')}${run('eel ')}<w:del><w:r><w:delText>never </w:delText></w:r></w:del>${run('turns.')}`,
    ),
    paragraph(run('Rye &amp; oats'), '<w:numPr/>'),
    paragraph(run('Wheat'), '<w:numPr/>'),
  ];
  expect(await textsOf(fileOf('a.docx', docxOf(body.join(''))))).toEqual([
    'The wheel turns. Rye & oats. Wheat.',
  ]);
});

test("a Word table's cells stand under their headings", async () => {
  const row = (...cells: string[]) =>
    `<w:tr>${cells.map((cell) => `<w:tc>${paragraph(run(cell))}</w:tc>`).join('')}</w:tr>`;
  const table = `<w:tbl>${row('Grain', 'Price')}${row('Oats', '3')}${row('', '4')}</w:tbl>`;
  expect(await textsOf(fileOf('a.docx', docxOf(table + paragraph(run('All is sold.')))))).toEqual([
    'Grain: Oats, Price: 3. Price: 4.',
    'All is sold.',
  ]);
});

test('a power is not read as more digits', async () => {
  const runs =
    run('It is 10') + run('8', '<w:vertAlign w:val="superscript"/>') + run(' years old.');
  expect(await textsOf(fileOf('a.docx', docxOf(paragraph(runs))))).toEqual([
    'It is 10^8 years old.',
  ]);
});

test("Word's styles and outline levels give topics", async () => {
  const body = [
    paragraph(run('Mills'), '<w:pStyle w:val="Titre"/>'),
    paragraph(run('Wheels'), '<w:pStyle w:val="Titre1"/><w:numPr/>'),
    paragraph(run('Buckets'), '<w:outlineLvl w:val="1"/>'),
    paragraph(run('They fill.')),
    paragraph(run('Stones'), '<w:pStyle w:val="Titre1"/>'),
    paragraph(run('They grind.')),
  ];
  expect(await readProse(fileOf('a.docx', docxOf(body.join(''))))).toMatchObject([
    { text: 'They fill.', topic: 'Mills: Wheels: Buckets' },
    { text: 'They grind.', topic: 'Mills: Stones' },
  ]);
});

const bodyTexts = (body: string, styles = '') => textsOf(fileOf('a.docx', docxOf(body, styles)));
const tag = (name: string, ...children: string[]) => `<${name}>${children.join('')}</${name}>`;
const value = (name: string, setting: string) => `<${name} w:val="${setting}"/>`;
const mark = (kind: string) => `<w:r><w:fldChar w:fldCharType="${kind}"/></w:r>`;
const instruction = (text: string) => mark('begin') + tag('w:r', tag('w:instrText', text));
const field = (text: string, result = '') =>
  instruction(text) + (result && mark('separate') + result) + mark('end');

const m = (text: string) => (text.startsWith('<') ? text : tag('m:r', tag('m:t', text)));
const structure = (name: string, parts: Record<string, string>, properties = '') =>
  tag(
    `m:${name}`,
    tag(`m:${name}Pr`, properties),
    ...Object.entries(parts).map(([part, text]) => tag(`m:${part}`, m(text))),
  );
const over = (num: string, den: string) => structure('f', { num, den });
const power = (e: string, sup: string) => structure('sSup', { e, sup });

test.each([
  [over('2', '3'), '2/3'],
  [m('1') + over('2', '3'), '1 2/3'],
  [over('a+b', '2c'), '(a+b)/(2c)'],
  [over(over('1', '2'), '3'), '(1/2)/3'],
  [over('1', '2') + m('m') + power('v', '2'), '(1/2)mv^2'],
  [power('10', '−4'), '10^−4'],
  [power('2', 'n+1'), '2^(n+1)'],
  [power('x', '2') + m('y'), 'x^2 y'],
  [power(over('2', '3'), '2'), '(2/3)^2'],
  [power('8', over('1', '3')), '8^(1/3)'],
  [power('90', '∘'), '90°'],
  [structure('sSubSup', { e: '𝑥', sub: 'i', sup: '2' }), 'x_i^2'],
  [structure('rad', { deg: '', e: 'x+1' }), '√(x+1)'],
  [structure('rad', { deg: '3', e: '27' }), '∛27'],
  [structure('rad', { deg: '5', e: '32' }), '32^(1/5)'],
  [structure('nary', { sub: 'i=1', sup: 'n', e: 'i' }, value('m:chr', '∑')), '∑_(i=1)^n i'],
  [structure('func', { fName: 'sin', e: 'x' }), 'sin x'],
  [structure('d', { e: '−3' }, value('m:begChr', '|') + value('m:endChr', '|')), '|−3|'],
  [m('0.') + structure('bar', { e: '3' }, value('m:pos', 'top')), '0.3\u0305'],
  [tag('m:m', tag('m:mr', tag('m:e', m('1')), tag('m:e', m('2'))).repeat(2)), '1, 2; 1, 2'],
  [m('4') + tag('w:del', m('0')) + tag('m:r', tag('w:rPr', '<w:strike/>'), tag('m:t', '1')), '4'],
])('an equation keeps its value: %#', async (equation, text) => {
  const runs = run('It is ') + tag('m:oMath', equation) + run(' here.');
  expect(await bodyTexts(paragraph(runs))).toEqual([`It is ${text} here.`]);
});

test('any nest of fractions, sums and powers has the same value on one line', async () => {
  type Term = { xml: string; value: number };
  const bracket = ({ xml }: Term) => structure('d', { e: xml });
  const { term } = fc.letrec<{ term: Term }>((tie) => {
    const pair = (of: (a: Term, b: Term) => Term) =>
      fc.tuple(tie('term'), tie('term')).map(([a, b]) => of(a, b));
    return {
      term: fc.oneof(
        { maxDepth: 3 },
        fc.integer({ min: 1, max: 12 }).map((n) => ({ xml: m(`${n}`), value: n })),
        pair((a, b) => ({ xml: over(a.xml, b.xml), value: a.value / b.value })),
        pair((a, b) => ({ xml: a.xml + m('+') + b.xml, value: a.value + b.value })),
        pair((a, b) => ({
          xml: power(bracket(a), over('1', b.xml)),
          value: a.value ** (1 / b.value),
        })),
      ),
    };
  });
  const terms = fc.sample(term, { seed: 1, numRuns: 200 });
  const body = terms.map(({ xml }) => paragraph(run('Take ') + tag('m:oMath', xml) + run('.')));
  const texts = await bodyTexts(body.join(''));
  const values = texts.map((text) =>
    Function(`return ${text.slice(5, -1).replaceAll('^', '**')}`)(),
  );
  expect(values.map((n) => n.toPrecision(9))).toEqual(
    terms.map(({ value }) => value.toPrecision(9)),
  );
});

test('a displayed equation stays in its sentence', async () => {
  const shown = tag('m:oMathPara', tag('m:oMath', m('A=') + power('s', '2')));
  const body = [run('The floor has the area'), shown, run('where s is its side.')];
  expect(await bodyTexts(body.map((runs) => paragraph(runs)).join(''))).toEqual([
    'The floor has the area A=s^2 where s is its side.',
  ]);
});

test('an equation that is only an object leaves a sign and a warning', async () => {
  const object = tag('w:r', tag('w:object', '<o:OLEObject ProgID="Equation.DSMT4"/>'));
  const warnings: string[] = [];
  const file = fileOf('a.docx', docxOf(paragraph(run('Add ') + object + run(' cups.'))));
  const [passage] = await readProse(file, { onWarning: (warning) => warnings.push(warning) });
  expect(passage!.text).toBe('Add [equation] cups.');
  expect(warnings).toEqual([expect.stringContaining('MathType')]);
});

const STYLES = [
  ['Key', tag('w:rPr', '<w:vanish/>')],
  ['Answer', value('w:basedOn', 'Key')],
  ['Up', value('w:basedOn', 'Up') + tag('w:rPr', value('w:vertAlign', 'superscript'))],
]
  .map(([id, content]) => `<w:style w:styleId="${id}">${content}</w:style>`)
  .join('');

test.each([
  ['the Symbol font', run(' 3 ') + run('W', '<w:rFonts w:ascii="Symbol"/>'), ' 3 Ω'],
  ['a symbol', run(' ') + '<w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>' + run('3'), ' ≥3'],
  ['a pasted symbol', run(' 3\uf0b0'), ' 3°'],
  ['a symbol field', run(' 3') + field('SYMBOL 112 \\f "Symbol"'), ' 3π'],
  ['an equation field', run(' 1') + field('EQ \\f(3,x+1)'), ' 1(3/(x+1))'],
  ['a mixed number', run(' 1') + field('eq \\f(3,4)'), ' 1 3/4'],
  ['a power by style', run(' 10') + run('3', value('w:rStyle', 'Up')), ' 10^3'],
  ['a power by hand', run(' 10') + run('3', value('w:position', '8')), ' 10^3'],
  ['a citation mark', run(' rye') + run('3', value('w:rStyle', 'Up')), ' rye'],
  ['a footnote', run(' 10') + '<w:r><w:footnoteReference w:id="2"/></w:r>', ' 10'],
  [
    "a footnote's own mark",
    run(' 10') + '<w:r><w:footnoteReference w:customMarkFollows="1"/><w:t>2</w:t></w:r>',
    ' 10',
  ],
  ['a cited source', run(' rye ') + field('ADDIN ZOTERO_ITEM CSL_CITATION', run('[4]')), ' rye'],
  ['a named source', run(' ') + field('CITATION Orr', run('Orr (1990)')), ' Orr (1990)'],
  ['a link', field('HYPERLINK "mill.html"', run(' rye')), ' rye'],
  ['hidden text', run(' rye') + run(' KEY', value('w:rStyle', 'Answer')), ' rye'],
  ['unhidden text', run(' rye', value('w:rStyle', 'Key') + value('w:vanish', '0')), ' rye'],
  ['struck text', run(' 8', '<w:dstrike/>') + run(' 9', value('w:strike', 'false')), ' 9'],
  ['a move', tag('w:moveFrom', run(' oats')) + tag('w:moveTo', run(' rye')), ' rye'],
  ['an earlier format', run(' rye', tag('w:rPrChange', tag('w:rPr', '<w:vanish/>'))), ' rye'],
  [
    'a placeholder',
    tag('w:sdt', tag('w:sdtPr', '<w:showingPlcHdr/>'), tag('w:sdtContent', run(' Click'))),
    '',
  ],
])('%s is read as Word prints it', async (_, runs, text) => {
  expect(await bodyTexts(paragraph(run('It took') + runs + run('.')), STYLES)).toEqual([
    `It took${text}.`,
  ]);
});

test('contents, hidden paragraphs and references are left out', async () => {
  const body = [
    paragraph(instruction('TOC \\o') + mark('separate') + run('Wheels 2')),
    paragraph(run('Why it shut. ') + field('PAGEREF a', run('3')) + mark('end')),
    paragraph(run('The key is rye.'), value('w:pStyle', 'Answer')),
    paragraph(run('The mill '), tag('w:rPr', '<w:del/>')),
    paragraph(run('shut.')),
    paragraph(run('Orr wrote this.'), value('w:pStyle', 'Bibliography')),
  ];
  expect(await bodyTexts(body.join(''), STYLES)).toEqual(['The mill shut.']);
});

test('a text box is read once, after the paragraph that it floats in', async () => {
  const box = tag('w:txbxContent', paragraph(run('Rye is dark.')));
  const both = tag('mc:AlternateContent', tag('mc:Choice', box), tag('mc:Fallback', box));
  expect(await bodyTexts(paragraph(run('The mill ') + tag('w:r', both) + run('shut.')))).toEqual([
    'The mill shut.',
    'Rye is dark.',
  ]);
});

const cell = (text: string, properties = '', format = '') =>
  tag('w:tc', tag('w:tcPr', properties), paragraph(run(text, format)));
const rowOf = (...cells: string[]) =>
  tag('w:tr', ...cells.map((text) => (text.startsWith('<') ? text : cell(text))));
const PRICES = [rowOf('Grain', 'May', 'June'), rowOf('Rye', '3', '4')];
const PRICED = 'Grain: Rye, May: 3, June: 4.';

test.each([
  [
    'merged cells',
    [
      PRICES[0]!,
      rowOf(cell('Rye', value('w:vMerge', 'restart')), '3', '4'),
      rowOf(cell('', '<w:vMerge/>'), cell('5', value('w:gridSpan', '2'))),
    ],
    [`${PRICED} Grain: Rye, May and June: 5.`],
  ],
  ['a deleted row', [...PRICES, rowOf(tag('w:trPr', '<w:del/>'), 'Oats', '1', '2')], [PRICED]],
  [
    'a short row',
    [...PRICES, rowOf(tag('w:trPr', value('w:gridBefore', '2')), '9')],
    [`${PRICED} June: 9.`],
  ],
  [
    'a marked header',
    [rowOf(tag('w:trPr', '<w:tblHeader/>'), 'Mill', 'Owner'), rowOf('Harle', 'Orr')],
    ['Mill: Harle, Owner: Orr.'],
  ],
  [
    'a bold header',
    [rowOf(cell('Mill', '', '<w:b/>'), cell('Owner', '', '<w:b/>')), rowOf('Harle', 'Orr')],
    ['Mill: Harle, Owner: Orr.'],
  ],
  [
    'a table inside',
    [rowOf(tag('w:tc', paragraph(run('Rye rose.')), tag('w:tbl', ...PRICES)))],
    ['Rye rose.', PRICED],
  ],
])('a table with %s', async (_, rows, texts) => {
  expect(await bodyTexts(tag('w:tbl', ...rows))).toEqual(texts);
});

test('a caption loses its label, and goes with its table', async () => {
  const caption = paragraph(run('Table ') + field('SEQ Table', run('1')) + run(': Prices'));
  expect(await bodyTexts(caption + tag('w:tbl', ...PRICES))).toEqual([`Prices. ${PRICED}`]);
});

test.each([undefined, 0, 500])(
  'a part past the limit is refused, if its size is given as %s',
  async (size) => {
    const zip = Buffer.from(docxOf(' '.repeat(3e6)));
    if (size !== undefined) zip.writeUInt32LE(size, zip.indexOf('PK\x01\x02') + 24);
    const file = await OfficeFile.open(new Reading(fileOf('a.docx', zip)), 2e6);
    expect(() => file.bytesOf('word/document.xml')).toThrow(/a\.docx.*over 2 MB/);
  },
);

test('endless nesting is refused with a remedy', async () => {
  await expect(bodyTexts('<w:sdt>'.repeat(1e5) + '</w:sdt>'.repeat(1e5))).rejects.toThrow(
    /Save it again/,
  );
});

test('a cell that claims millions of columns is refused by the limit', async () => {
  const table = tag('w:tbl', rowOf(cell('Rye', value('w:gridSpan', '900000000'))));
  await expect(bodyTexts(table)).rejects.toThrow(/a\.docx.*1,000,000 cells/);
});
