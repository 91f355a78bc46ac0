// Word and PDF files, written by hand.
import { strToU8, zipSync } from 'fflate';

export function zipOf(parts: Record<string, string>): Uint8Array {
  const entries = Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)] as const);
  return zipSync(Object.fromEntries(entries), { mtime: '2020-01-01' });
}

export function docxOf(body: string, styles = ''): Uint8Array {
  return zipOf({
    'word/document.xml': `<w:document><w:body>${body}</w:body></w:document>`,
    'word/styles.xml': `<w:styles><w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style><w:style w:styleId="Titre"><w:name w:val="Title"/></w:style>${styles}</w:styles>`,
  });
}

/** Text at a height, by default in 10 points at the left margin; or else PDF's own operators. */
export type Ink = [y: number, text: string, x?: number, size?: number, font?: string] | string;

/** F is plain, B bold and C for code. In T, as in TeX's bitmap fonts, places 21 and 28 have no name. */
const FONTS = [
  '/F<</Subtype/Type1/BaseFont/Helvetica>>',
  '/B<</Subtype/Type1/BaseFont/Helvetica-Bold>>',
  '/C<</Subtype/Type1/BaseFont/Courier>>',
  '/S<</Subtype/Type1/BaseFont/Symbol>>',
  '/T<</Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[21/uni0015 28/uni001C 45/uni00AD]>>/FirstChar 45/LastChar 45/Widths[333]/FontDescriptor<</MissingWidth 500>>>>',
];

export function pdfOf(...pages: Ink[][]): string {
  const operators = (ink: Ink): string => {
    if (typeof ink === 'string') return ink;
    const [y, text, x = 72, size = 10, font = 'F'] = ink;
    return `BT /${font} ${size} Tf ${x} ${y} Td (${text}) Tj ET`;
  };
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, at) => `${4 + 2 * at} 0 R`).join(' ')}]>>`,
    `<<${FONTS.join('')}>>`,
    ...pages.flatMap((inks, at) => {
      const stream = inks.map(operators).join('\n');
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font 3 0 R>>/Contents ${5 + 2 * at} 0 R>>`,
        `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let [pdf, index] = ['%PDF-1.4\n', '0000000000 65535 f \n'];
  for (const [at, object] of objects.entries()) {
    index += `${String(pdf.length).padStart(10, '0')} 00000 n \n`;
    pdf += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  const size = objects.length + 1;
  return `${pdf}xref\n0 ${size}\n${index}trailer\n<</Size ${size}/Root 1 0 R>>\nstartxref\n${pdf.length}\n%%EOF\n`;
}
