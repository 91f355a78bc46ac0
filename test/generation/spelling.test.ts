import { beforeAll, expect, it } from 'vitest';
import { Tokenizer } from '../../server/encoding/tokenizer';
import { restoreSpelling } from '../../server/generation/spelling';
import { locateModel } from '../../server/models/hub/locate';
import { SMALL_MODEL } from '../../server/options';
import { silent } from '../../server/reporter';

let tokenizer: Tokenizer;
beforeAll(async () => {
  const { folder } = await locateModel(SMALL_MODEL, { weights: false, reporter: silent });
  tokenizer = await Tokenizer.load(folder);
});

it.each(['Dvořák', 'Łódź', 'São Paulo', 'Dvor\u030cák', 'Þórshöfn'])(
  'undoes what the tokenizer does to %s',
  (name) => {
    const question = `Who wrote of ${name}'s river?`;
    const damaged = tokenizer.decode(tokenizer.encode(question));
    expect(damaged).not.toBe(question);
    expect(restoreSpelling(damaged, `We read about ${name}.`, tokenizer)).toBe(question);
  },
);

it.each([
  ['restores a plain spelling', 'Dvořák came.', 'Did Dvorak come?', 'Did Dvořák come?'],
  ['keeps a word that the passage has', 'Mařa met Maa.', 'Who is Maa?', 'Who is Maa?'],
  ['does not guess between two', 'Mařa met Mańa.', 'Who is Maa?', 'Who is Maa?'],
  ['keeps a common word', 'They say řis.', 'What is said?', 'What is said?'],
  ['keeps part of a longer word', 'Dvořák came.', 'Is Dvoákova here?', 'Is Dvoákova here?'],
])('%s', (_, passage, question, expected) => {
  expect(restoreSpelling(question, passage, tokenizer)).toBe(expected);
});
