import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../server/system/errors';
import { CAFE, type Content, docxOf, folderOf, pdfOf, read } from './files';
import { SAMPLES } from './samples';

const FILES: Record<string, Record<string, Content>> = {
  ...Object.fromEntries(Object.entries(SAMPLES).map(([name, { files }]) => [name, files])),
  Markdown: { 'a.md': `---\na: b\n---\n# Mills\n\n${CAFE}\n\n- [a](b)\n\n| a |\n|---|\n| b |\n` },
  Word: { 'a.docx': docxOf(`<w:p><w:r><w:t>${CAFE}</w:t></w:r></w:p>`) },
  PDF: { 'a.pdf': pdfOf([[700, 'The wheel turns.']]) },
};

const syntax = fc
  .constantFrom(...'"\',;\t\n{}[]:\\=~#0', 'null', '[]', '{}', '-1', '1e99')
  .map((text) => Buffer.from(text));
const edit = fc.record({
  at: fc.nat(),
  cut: fc.constantFrom(0, 1, 1, 3, 12, 1e6),
  put: fc.oneof(syntax, fc.uint8Array({ maxLength: 3 })),
});

type Edit = typeof edit extends fc.Arbitrary<infer Value> ? Value : never;
/** Most other edits break a file's syntax. This one leaves records to be checked. */
const typo = fc.nat().map((at): Edit[] => [{ at, cut: 1, put: Buffer.from('x') }]);
const RUNS = Number(process.env.UQG_PROPERTY_RUNS ?? 40);

test.each(Object.entries(FILES))(
  'damaged %s gives sound records or a clear error',
  async (_, files) => {
    const [name, content] = Object.entries(files)[0]!;
    const file = join(folderOf(files), name);
    expect((await read(file)).examples).not.toEqual([]);

    let readable = 0;
    async function check(edits: Edit[]) {
      let bytes = Buffer.from(content);
      for (const { at, cut, put } of edits) {
        const start = at % (bytes.length + 1);
        bytes = Buffer.concat([bytes.subarray(0, start), put, bytes.subarray(start + cut)]);
      }
      writeFileSync(file, bytes);
      const { examples } = await read(file).catch((error: unknown) => {
        if (error instanceof InputError) return { examples: [] };
        throw error;
      });
      if (examples.length > 0) readable++;
      for (const { format, passage, question, answer, answerStart } of examples) {
        if (format !== 'multichoice') expect(passage || question).toBeTruthy();
        if (format === 'boolean') expect(['yes', 'no', undefined]).toContain(answer);
        if (answerStart !== undefined) expect(passage.startsWith(answer!, answerStart)).toBe(true);
      }
    }
    const edits = fc.array(edit, { minLength: 1, maxLength: 3 });
    await fc.assert(fc.asyncProperty(edits, check), { seed: 1, numRuns: RUNS });
    await fc.assert(fc.asyncProperty(typo, check), { seed: 1, numRuns: Math.ceil(RUNS / 4) });
    expect(readable, 'the damaged files that still gave records').toBeGreaterThan(0);
  },
);
