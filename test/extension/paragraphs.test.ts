import fc from 'fast-check';
import { expect, it } from 'vitest';
import { paragraphSpans } from '../../extension/generation/paragraphs';
import { passagesOf } from '../../server/documents/passages';

const SENTENCE = 'The lock keeper opened the upper gates at dawn, and let the barges through.';

const BLOCKS = [
  SENTENCE,
  `${SENTENCE}\nIt was wrapped by hand.`,
  `> ${SENTENCE}`,
  `- ${SENTENCE}\n\n- ${SENTENCE}\n  It goes on.\n\n# After the list`,
  `## ${SENTENCE}`,
  `# Heading\n${SENTENCE}`,
  `${SENTENCE}\n======`,
  `\`\`\`js\n${SENTENCE}\n\n${SENTENCE}\n\`\`\``,
  `\`\`\`\`\n\`\`\`\n${SENTENCE}\n\`\`\`\n\`\`\`\``,
  `~~~\n${SENTENCE}\n~~~\n${SENTENCE}`,
  `    ${SENTENCE}`,
  `![${SENTENCE}](gates.png)`,
  `[gates]: gates.html "${SENTENCE}"`,
  '***',
];

it('puts a lens where the parser finds a passage, and nowhere else', () => {
  const frontMatter = fc.constantFrom('', `---\ntitle: ${SENTENCE}\n\nabout: ${SENTENCE}\n---\n`);
  fc.assert(
    fc.property(frontMatter, fc.array(fc.constantFrom(...BLOCKS)), (head, blocks) => {
      const text = head + blocks.join('\n\n');
      const lensed = paragraphSpans(text.split('\n'), 'markdown').map(({ first }) => first + 1);
      expect(lensed).toEqual(
        passagesOf(text, { layout: 'markdown' }).map(({ source }) => source!.line),
      );
    }),
    { seed: 5, numRuns: 200 },
  );
});

it('gives short blocks none, and reads no markup into plain text', () => {
  const lines = [
    'Title',
    '',
    `    ${SENTENCE}`,
    'And on.',
    '',
    '# Too short.',
    '',
    `# ${SENTENCE}`,
  ];
  expect(paragraphSpans(lines, 'text')).toEqual([
    { first: 2, last: 3 },
    { first: 7, last: 7 },
  ]);
});

it.each([
  ['latex', `\\newcommand{\\motto}{${SENTENCE}}`],
  ['rst', `.. ${SENTENCE}`],
  ['mdx', `export const motto = '${SENTENCE}';`],
] as const)('gives the markup of %s none', (layout, markup) => {
  expect(paragraphSpans([markup, '', SENTENCE], layout)).toEqual([{ first: 2, last: 2 }]);
});
