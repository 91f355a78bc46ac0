import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { writeTinyTokenizer } from '../../harness/tiny-tokenizer';
import { PAPER_ENCODING } from '../../server/encoding/presets';
import { Tokenizer } from '../../server/encoding/tokenizer';
import { encodeExample, TooLongError } from '../../server/encoding/unified';
import type { Encoding } from '../../server/records/encoding';
import type { Example } from '../../server/records/example';
import { scratch } from '../support/scratch';

let tokenizer: Tokenizer;
beforeAll(async () => {
  const folder = scratch();
  writeTinyTokenizer(folder);
  tokenizer = await Tokenizer.load(folder);
});

function encode(fields: Partial<Example>, settings: Partial<Encoding> = {}) {
  const example: Example = { id: 'r1', format: 'extractive', passage: '', distractors: [] };
  return encodeExample({ ...example, ...fields }, tokenizer, { ...PAPER_ENCODING, ...settings });
}

describe('the input', () => {
  it('holds its parts in order, inside the instruction', () => {
    const multichoice = { before: 'Write\nthis.', after: 'Question:' };
    const fields = {
      answer: 'A',
      passage: 'P',
      distractors: ['B', 'C'],
      components: { Topic: 'T' },
    };
    const { input, parts } = encode(
      { ...fields, format: 'multichoice' },
      { instructions: { ...PAPER_ENCODING.instructions, multichoice } },
    );
    expect(input).toBe(
      'Write\nthis. Answer: A Passage: P Distractor: B Distractor: C Topic: T Question:',
    );
    expect(parts.map(({ kind, start, end }) => [kind, input.slice(start, end)])).toEqual([
      ['instruction', 'Write\nthis.'],
      ['answer', 'Answer: A'],
      ['passage', 'Passage: P'],
      ['distractor', 'Distractor: B'],
      ['distractor', 'Distractor: C'],
      ['component', 'Topic: T'],
      ['instruction', 'Question:'],
    ]);
  });

  it('leaves out the label of what is absent', () => {
    expect(encode({ answer: 'A', distractors: ['B'] }).input).toBe('Answer: A Distractor: B');
    expect(encode({ passage: 'P' })).toMatchObject({ input: 'Passage: P', targetIds: [] });
  });

  it.each([
    ['The bridge is   _  .', true, 'Answer: A Style: cloze'],
    ['It opened in____.', true, 'Answer: A Style: cloze'],
    ['What do snake_case and __init__ mean?', true, 'Answer: A'],
    ['The bridge is _.', false, 'Answer: A'],
  ])('for "%s" with markCloze %s is "%s"', (question, markCloze, input) => {
    expect(encode({ answer: 'A', question }, { markCloze }).input).toBe(input);
  });

  it('reports unseen characters, and a cut target', () => {
    const encoded = encode({ passage: 'x < y', question: 'Who is ř' }, { maxTargetTokens: 3 });
    expect(encoded).toMatchObject({ unknown: ['<', 'ř'], targetTruncated: true });
    expect(encoded.targetIds).toEqual([...tokenizer.encode('Who is'), tokenizer.endId]);
  });

  it('is refused, by row and place, where the rest leaves no room for the passage', () => {
    const fields = { answer: 'a '.repeat(30), passage: 'P', source: { file: 'f.jsonl', line: 4 } };
    expect(() => encode(fields, { maxInputTokens: 20 })).toThrow(TooLongError);
    expect(() => encode(fields, { maxInputTokens: 20 })).toThrow(/Row r1 \(f\.jsonl:4\)/);
  });
});

describe('the window', () => {
  const filler = 'the '.repeat(50);
  const small = { maxInputTokens: 24 };

  it('is not cut from an input that just fits', () => {
    const fields = { answer: 'city', passage: `${filler}city` };
    const { length } = encode(fields).inputIds;
    expect(encode(fields, { maxInputTokens: length }).truncated).toBe(false);
    expect(encode(fields, { maxInputTokens: length - 1 }).cut).toEqual({
      before: 'the ',
      after: '',
    });
  });

  it('is centred on the occurrence at answerStart', () => {
    const passage = `river city ${filler}harbour city ${filler}`;
    const fields = { passage, answer: 'city', answerStart: passage.lastIndexOf('city') };
    expect(encode(fields, { maxInputTokens: 12 }).input).toBe(
      'Answer: city Passage: the harbour city the the the',
    );
  });

  it("goes to the answer's rarer words where there is no span, whatever the question", () => {
    const passage = `river ${filler}harbour of Bridge ${filler}year`;
    const fields = { format: 'abstractive', passage, answer: 'the bridge harbour' } as const;
    const { input } = encode(fields, small);
    expect(input).toContain('harbour of Bridge');
    expect(encode({ ...fields, question: 'Which river?' }, small).input).toBe(input);
  });

  it('starts at the top for a yes/no row', () => {
    const fields = { format: 'boolean', passage: `${filler}no`, answer: 'no' } as const;
    expect(encode(fields, small)).toMatchObject({ truncated: true, cut: { before: '' } });
  });

  it('never exceeds the limit, loses its answer or hides what it cut', () => {
    const units = ['the ', 'river', ' ', '\n', '1931', '北京', '😀', 'ﬁ', '</s>', 'x,'.repeat(25)];
    const text = fc.string({ unit: fc.constantFrom(...units), maxLength: 80, size: 'max' });
    const answers = fc.constantFrom('city', '19 31', 'ř', 'iver');
    const limits = fc.integer({ min: 64, max: 160 });
    const property = fc.property(text, answers, text, limits, (head, answer, tail, limit) => {
      const passage = head + answer + tail;
      const fields = { passage, answer, answerStart: head.length, distractors: ['year'] };
      const { input, inputIds, cut, truncated } = encode(fields, { maxInputTokens: limit });
      const shown = passage.slice(cut.before.length, passage.length - cut.after.length);
      expect(inputIds.length).toBeLessThanOrEqual(limit);
      expect(inputIds).toEqual([...tokenizer.encode(input), tokenizer.endId]);
      expect(input).toBe(`Answer: ${answer} Passage: ${shown} Distractor: year`);
      expect(cut.before.length).toBeLessThanOrEqual(head.length);
      expect(cut.after.length).toBeLessThanOrEqual(tail.length);
      expect(truncated).toBe(shown !== passage);
    });
    fc.assert(property, { seed: 5, numRuns: 500 });
  });

  it.each([7, 8, 12, 20])('keeps an answer inside a word too long for %i tokens', (room) => {
    const passage = `${filler}${'x'.repeat(15)}1931${'x'.repeat(15)} ${filler}`;
    const fields = { passage, answer: '1931', answerStart: passage.indexOf('1931') };
    const { input } = encode(fields, { maxInputTokens: 10 + room });
    expect(input).toMatch(/Passage: .*1931/);
  });
});

describe('the focus', () => {
  const marked = { markFocus: true };
  /** The row whose answer is in brackets. */
  function spanned(text: string) {
    const [head = '', answer = '', tail = ''] = text.split(/[[\]]/);
    return { passage: head + answer + tail, answer, answerStart: head.length };
  }

  it.each([
    ['The pier opened in [1902]. A storm hit in 1902.', 'The pier opened in 1902.'],
    ['The pier opened in 1902. A storm hit in [1902].', 'A storm hit in 1902.'],
    ['It rained. We [left. They] stayed. It cleared.', 'We left. They stayed.'],
    ['It rose in [1902] and fell in 1902 too.', 'It rose in 1902 and fell in'],
    ['It rose in 1902 and fell in [1902] too.', 'and fell in 1902 too.'],
    ['We met. The [art] of the start is artful.', 'The art of the start is artful.'],
    ['The pier opened in [1902]. ', undefined],
  ])('of "%s" is "%s"', (text, focus) => {
    expect(encode(spanned(text), marked).input.split(' Focus: ')[1]).toBe(focus);
  });

  it("is the last component, and gives way to the row's own", () => {
    const row = { ...spanned('We met. It was [May].'), distractors: ['June'] };
    const { input, parts } = encode({ ...row, components: { Topic: 'T' } }, marked);
    expect(input).toMatch(/May\. Distractor: June Topic: T Focus: It was May\.$/);
    expect(parts.at(-1)).toMatchObject({ kind: 'component', start: input.indexOf('Focus') });
    expect(encode({ ...row, components: { Focus: 'F' } }, marked).input).toMatch(/June Focus: F$/);
    expect(encode({ ...row, answerStart: undefined }, marked).input).not.toContain('Focus');
    expect(encode(row).input).not.toContain('Focus');
  });

  it('of a long sentence is cut around the answer, and leaves the passage most of the room', () => {
    const filler = 'the river '.repeat(400);
    const { input, inputIds } = encode(spanned(`We met. In ${filler}[city] ${filler}`), marked);
    const [passage, focus] = input.split(' Focus: ') as [string, string];
    expect(inputIds.length).toBeLessThanOrEqual(512);
    expect(focus).toContain('river city the');
    expect(passage).toContain(focus);
    expect(passage.length).toBeGreaterThan(2.9 * focus.length);
  });

  it('never makes a row too long, or lacks its answer', () => {
    const units = ['the ', 'It rained. ', ' ', '\n\n', 'city', '北京', '😀', 'x,'.repeat(25)];
    const text = fc.string({ unit: fc.constantFrom(...units), maxLength: 40, size: 'max' });
    const limits = fc.integer({ min: 12, max: 160 });
    const property = fc.property(text, text, limits, (head, tail, maxInputTokens) => {
      const row = spanned(`${head}[city]${tail}`);
      const { input, inputIds } = encode(row, { ...marked, maxInputTokens });
      expect(inputIds.length).toBeLessThanOrEqual(maxInputTokens);
      expect(input.split(' Focus: ')[1] ?? 'city').toContain('city');
    });
    fc.assert(property, { seed: 5, numRuns: 300 });
  });
});
