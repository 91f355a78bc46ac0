import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { writeTinyTokenizer } from '../../harness/tiny-tokenizer';
import { Tokenizer } from '../../server/encoding/tokenizer';
import { locateModel } from '../../server/models/hub/locate';
import { SMALL_MODEL } from '../../server/records/options';
import { silent } from '../../server/system/reporter';
import reference from '../references/tokenizer.json';
import { scratch } from '../support/scratch';

describe("FLAN-T5's tokenizer", () => {
  let tokenizer: Tokenizer;
  beforeAll(async () => {
    const { folder } = await locateModel(SMALL_MODEL, { weights: false, reporter: silent });
    tokenizer = await Tokenizer.load(folder);
  });

  it.each(reference)('equals transformers on $text', ({ text, ids, decoded }) => {
    expect(tokenizer.encode(text)).toEqual(ids);
    expect(tokenizer.decode([0, ...ids, 32099, 32127, 1])).toBe(decoded);
  });

  it('knows its special tokens', () => {
    expect(tokenizer).toMatchObject({ endId: 1, unknownId: 2, size: 32100 });
    expect(tokenizer.specialIds).toHaveLength(103);
    expect(tokenizer.decode([])).toBe('');
  });

  it('reads a literal special token as text', () => {
    const ids = tokenizer.encode('a </s> b<extra_id_0> <pad> <unk> c');
    expect(tokenizer.decode(ids)).toBe('a /s> bextra_id_0> pad> unk> c');
  });

  it('lists each character that it cannot see once, as it was written', () => {
    expect(tokenizer.unknown('Dvořák ﬁnds {x} < ř, r\u030c 😀')).toEqual([
      ...'ř{}<',
      'r\u030c',
      '😀',
    ]);
  });

  it('places tokens in the text as it was written', () => {
    const text = ' The ﬁne\n😀😀 Dvořák';
    const pieces = tokenizer.tokens(text).map(({ start, end }) => text.slice(start, end));
    expect(pieces).toEqual(['The', 'ﬁne', '', '😀😀', 'D', 'vo', 'ř', 'á', 'k']);
  });

  it('joins ids where texts join, and places them in order, whatever the text', () => {
    const text = fc.oneof(
      fc.string(),
      fc.string({ unit: 'grapheme' }),
      fc.string({ unit: 'binary' }),
    );
    const property = fc.property(text, text, (a, b) => {
      const joined = `${a} ${b}`;
      const tokens = tokenizer.tokens(joined);
      expect(tokens.map(({ id }) => id)).toEqual([...tokenizer.encode(a), ...tokenizer.encode(b)]);
      tokens.forEach(({ start, end }, index) => {
        expect(start).toBeGreaterThanOrEqual(tokens[index - 1]?.start ?? 0);
        expect(start <= end && end <= joined.length).toBe(true);
      });
    });
    fc.assert(property, { seed: 3, numRuns: 300 });
  });
});

describe('a folder', () => {
  it('may hold a tiny tokenizer', async () => {
    const folder = scratch();
    writeTinyTokenizer(folder);
    const tokenizer = await Tokenizer.load(folder);
    expect(tokenizer.size).toBeLessThanOrEqual(256);
    expect(tokenizer.decode(tokenizer.encode('Who is Ada ?'))).toBe('Who is Ada ?');

    writeFileSync(join(folder, 'tokenizer_config.json'), '{"clean_up_tokenization_spaces":true}');
    expect((await Tokenizer.load(folder)).decode(tokenizer.encode('Ada ?'))).toBe('Ada?');
  });

  it.each([
    ['spiece.model', '', /spiece\.model but no tokenizer\.json.*save_pretrained/],
    ['other.txt', '', /has no tokenizer\.json/],
    ['tokenizer.json', '{"model":', /Cannot read .*tokenizer\.json/],
    ['tokenizer.json', '{"added_tokens":[],"model":{"vocab":{}}}', /not a T5 tokenizer/],
  ])('is refused with only %s %s', async (name, content, message) => {
    const folder = scratch();
    writeFileSync(join(folder, name), content);
    await expect(Tokenizer.load(folder)).rejects.toThrow(message);
  });
});
