import fc from 'fast-check';
import { beforeAll, expect, it } from 'vitest';
import { misquotes, restoreSpelling, unseenSigns } from '../../server/decoding/spelling';
import { Tokenizer } from '../../server/encoding/tokenizer';
import { locateModel } from '../../server/models/hub/locate';
import { SMALL_MODEL } from '../../server/records/options';
import { silent } from '../../server/system/reporter';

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
  ['restores a skipped letter', 'Run tolvex now.', 'What is tolvx?', 'What is tolvex?'],
  ['keeps another form of a rare word', 'Two tolvexs ran.', 'What is tolvex?', 'What is tolvex?'],
  ['restores a home path', 'See ~/.mill/a.', 'Is /.mill/a read?', 'Is ~/.mill/a read?'],
  ['keeps a root path', 'See ~/bin and /bin.', 'Is /bin read?', 'Is /bin read?'],
  ['keeps a real word', 'They exist.', 'Where is the exit?', 'Where is the exit?'],
  ['keeps a word that the passage has', 'Mařa met Maa.', 'Who is Maa?', 'Who is Maa?'],
  ['does not guess between two', 'Mařa met Mańa.', 'Who is Maa?', 'Who is Maa?'],
  ['keeps a common word', 'They say řis.', 'What is said?', 'What is said?'],
  ['keeps part of a longer word', 'Dvořák came.', 'Is Dvoákova here?', 'Is Dvoákova here?'],
])('%s', (_, passage, question, expected) => {
  expect(restoreSpelling(question, passage, tokenizer)).toBe(expected);
});

const throughModel = (text: string): string => tokenizer.decode(tokenizer.encode(text));

it.each(
  String.raw`10^4|10⁴|10⁻³ m|10^-3|−7 °C|(−7)|2½ cups|¾|2 ½|<8|< 8|≤8|~60|~$60|≈0.5|5~10 days|5 ± 2 mm|3 × 10⁸ m/s|√2|20 μm|20µm|~20 μg/mL|5 Ω|5 kΩ|¥500|CO₂|9 m²|Ca²⁺|r^2|p<0.05|α-helix|List<String>|Map<K, V>|<Enter>|{name}|C:\Users\ann`.split(
    '|',
  ),
)('quotes %s as the passage has it', (quoted) => {
  const passage = `The log records ${quoted} for the tank.`;
  for (const text of [`Which log records ${quoted} for it?`, `What is ${quoted}?`, quoted]) {
    const damaged = throughModel(text);
    expect(damaged).not.toBe(text);
    expect(restoreSpelling(damaged, passage, tokenizer)).toBe(text);
    expect(restoreSpelling(text, passage, tokenizer)).toBe(text);
    expect(misquotes(damaged, passage, tokenizer)).toBe(false);
    expect(misquotes(text, passage, tokenizer)).toBe(false);
  }
});

const BOTH = 'The shed is kept at −7 degrees and the hall is kept at 7 degrees.';
const TYPED = BOTH.replace('−', '-');

it.each([
  [BOTH, 'Why is the shed at 7 degrees?', 'Why is the shed at −7 degrees?'],
  [BOTH, 'Is the shed at 7 or the hall at 7?', 'Is the shed at −7 or the hall at 7?'],
  [
    'It rose from −7 to 7 degrees.',
    'What went from 7 to 7 degrees?',
    'What went from −7 to 7 degrees?',
  ],
  ['Ice is at −7 °C. The lab has 7 staff.', 'Is the lab at 7 °C?', 'Is the lab at −7 °C?'],
  ['Ice is at −7 °C.', 'What is at -7 °C?', 'What is at −7 °C?'],
  ['It holds 10^4 litres.', 'What holds 10 4 litres?', 'What holds 10^4 litres?'],
  ['It takes 5~10 days.', 'What takes 5-10 days?', 'What takes 5~10 days?'],
  ['It is ~20 μm wide.', 'What is about 20 m wide?', 'What is ~20 μm wide?'],
])('given "%s", mends "%s"', (passage, text, expected) => {
  expect(restoreSpelling(text, passage, tokenizer)).toBe(expected);
  expect(misquotes(text, passage, tokenizer)).toBe(false);
});

it.each([
  [BOTH, 'Why is the hall at 7 degrees?', false],
  [BOTH, 'What is kept at 7 degrees?', true],
  [TYPED, 'What is kept at 7 degrees?', false],
  [TYPED, 'What is kept at -7 degrees?', false],
  [TYPED, 'Why is the shed at 7 degrees?', true],
  ['Ice is at -7 °C.', 'What is at 7 °C?', true],
  ['Ice is at −7 °C.', 'What is at minus 7 °C?', false],
  ['Ice is at −7 °C.', 'Is it 17, 7.5 or 7,000?', false],
  ['Doses are <8 or ≥8.', 'Who gets 8?', true],
  ['Those aged <8 go free.', 'Do those under 8 pay?', false],
  ['Those aged <8 go free.', 'Do those over 8 pay?', true],
  ['Those aged <8 go free.', 'Do those aged >8 pay?', true],
  ['Those aged >8 pay.', 'Do those aged 8 pay?', true],
  ['It moves ~60 litres.', 'What moves about 60 litres?', false],
  ['It holds 10^4 litres.', 'What holds 10 litres?', true],
  ['Add 2½ cups.', 'Who adds 2 cups?', true],
  ['Add 2½ cups.', 'Who adds 22 cups?', true],
  ['Add 2½ cups.', 'Who adds 2 1/2 cups?', false],
  ['It is 20 μm wide.', 'What is 20 metres wide?', true],
  ['It has 5 Ω.', 'What has 5 ohms?', false],
  ['It takes 5-10 days.', 'What takes 10 days?', false],
  ['Type the {name} field.', 'What is the name of the field?', false],
])('given "%s", leaves "%s", and finds it misquoted: %s', (passage, text, misquoted) => {
  expect(restoreSpelling(text, passage, tokenizer)).toBe(text);
  expect(misquotes(text, passage, tokenizer)).toBe(misquoted);
});

it('lists the signs that are lost or taken for others, and no harmless ones', () => {
  const text = 'A ﬁne 10⁶ m² of CO₂ at −7 °C… is <1½ or 10⁶, says Dvořák.';
  expect(unseenSigns(text, tokenizer)).toEqual([...'⁶²₂−<½ř']);
});

it('restores either of two quantities, and owns up wherever it cannot tell which is meant', () => {
  const quantity = fc
    .tuple(
      fc.constantFrom('', '−', '-', '<', '>', '~', '≤ ', '±'),
      fc.constantFrom('1', '2', '12', '112', '1.2'),
      fc.constantFrom('', '½', '²', '^2', ' ± 2', ' μm', ' m²'),
    )
    .map((parts) => parts.join(''));
  const property = fc.property(quantity, quantity, (first, second) => {
    const passage = `The pond measures ${first} today. The tank measures ${second} today.`;
    const restored = (text: string): string =>
      restoreSpelling(throughModel(text), passage, tokenizer);
    for (const named of [`Has the pond ${first} today?`, `Has the tank ${second} today?`]) {
      expect(restored(named)).toBe(named);
    }
    const vague = `What measures ${first} today?`;
    if (restored(vague) !== vague) {
      expect(misquotes(throughModel(vague), passage, tokenizer)).toBe(true);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
