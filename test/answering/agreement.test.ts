import fc from 'fast-check';
import { expect, test } from 'vitest';
import { conflict, sameAnswer } from '../../server/answering/check/agreement';

/** A pair on each line, or after each semicolon. */
const pairs = (table: string): string[][] =>
  table
    .trim()
    .split(/\s*[;\n]\s*/)
    .map((pair) => pair.split(' | '));

const verdicts = (a = '', b = ''): boolean[] => [
  conflict(a, b),
  conflict(b, a),
  sameAnswer(a, b),
  sameAnswer(b, a),
];

test.each(
  pairs(`
  250 mg | 750 mg; 1.5 m | 15 m; three days | four days; $7 million | $7 billion; $7 | $7 million
  10⁶ | 106; 1½ cups | 112 cups; 1/2 | 1/3; 10^-3 | 10^3; 3:1 | 1:3; version 1.2.3 | version 1.2.4
  7 degrees | -7 degrees; minus seven | seven; +2 | −2; <8 | >8; <8 years | 8 years; ≤8 | <8
  over 300 | under 300; before 1900 | after 1900; 5–10 days | 5 days; 5 to 10 m | 5 to 10 km
  8 mg | 8 g; 8 μm | 8 m; 8 m | 8 m²; 8 mW | 8 MW; 20 °C | 20 °F; $9 | £9; 60 km/h | 60 mph
  9 a.m. | 9 p.m.; 44 BC | AD 44; 2 mg a day | 2 mg a week; 6 furlongs | 6 fathoms
  2 cats and 3 dogs | 3 cats and 2 dogs; the 1960s | 1960; the first gate | the second gate
  3 May 1871 | 3 May 1817; 3 May | 3 June; may 1871 | june 1871; 1871-05-03 | 1871-03-05
  3/5/1871 | 5/3/1871; Monday at noon | Friday at noon
  Lake Tarn | Lake Mere; Tarn Museum | Mere Museum; Paris | Rome; Tom and Ann | Bob and Ann
  Mr Lee | Mrs Lee; vitamin A | vitamin D; CO₂ | CO; C++ | C#; Apollo 11 | Gemini 11
  Louis XIV | Louis XVI; World War I | World War II; type I error | type II error
  Henry V | Edward V; J. Smith | Peter Smith; Anna's house | Maria's house
  yes | no; it floats | it does not float; it can | it can't; with salt | without salt
  soluble in water | insoluble in water; toxic | non-toxic; coal, not salt | salt, not coal`),
)('"%s" conflicts with "%s"', (a, b) => {
  expect(verdicts(a, b)).toEqual([true, true, false, false]);
});

test.each(
  pairs(`
  three | 3; 4,500 | 4500; −7 | -7; minus seven | -7; 7 degrees below zero | -7 °C; 2.50 | 2.5
  1½ | 1 1/2; one and a half | 1.5; two thirds | 2/3; half a million | 500,000; .5 | 0.5
  two hundred and six | 206; twenty-five | 25; twenty-first | 21st; 10⁶ | 10^6; a million | 10^6
  3 × 10⁸ m/s | 300,000,000 metres per second; $7m | 7 million dollars; 4-5 million | 4 million to 5 million
  40% | 40 percent; 40 per cent | 40 %; 8 km | eight kilometres; 8 m² | 8 square meters
  20 degrees | 20 °C; 8 µm | 8 micrometres; 30 seconds | 30 s; 8 | 8 mg; five long years | 5 years
  <8 | under 8; more than 300 | 300; about 40 | ~40; no more than 8 | ≤8
  5-10 | 5–10; 5 - 10 days | between 5 and 10 days; 1914–18 | 1914 to 1918
  1871 | 3 May 1871; May 3rd, 1871 | 3 May 1871; 1871-05-03 | 3 May 1871; 3 Sept. | 3 September
  Curie | Marie Curie; M. Curie | Marie Curie; Professor Curie | Marie Curie; Dvořák | Dvorak
  World War II | the Second World War; Henry VIII | Henry the Eighth; the U.S. Navy | US Navy
  Because it rained | It rained; Plants make food | They make food; Lake Tarn | lake tarn
  it doesn't float | it does not float; coal | coal, not salt; No | no.
  carries coal | carried coal; the gates | a gate; the upper gate | the gate; 北京大学 | 北京
  the blue one | the blue ball; + | +`),
)('"%s" is the same as "%s"', (a, b) => {
  expect(verdicts(a, b)).toEqual([false, false, true, true]);
});

test.each(
  pairs(`
  active transport | passive transport; the upper gate | the lower gate; cell wall | cell membrane
  it moves ions by active transport | it moves ions by passive transport; more heat | less heat
  before the war | after the war; in spring | in winter; loss of heat | loss of water
  Heavy rain fell | Light rain fell; a fire | a strike; + | -`),
)('"%s" and "%s" differ, but in no number or name', (a, b) => {
  expect(verdicts(a, b)).toEqual([false, false, false, false]);
});

test('"unsafe" does not conflict with "not safe"', () => {
  expect(conflict('it is unsafe', 'it is not safe')).toBe(false);
});

test('both verdicts are symmetric, and every answer is the same as itself', () => {
  const words =
    'the not safe unsafe Tarn J. II I two half million 5 -5 1½ 10⁶ < $ mg to and May , -';
  const answer = fc.oneof(
    fc.array(fc.constantFrom(...words.split(' ')), { maxLength: 6 }).map((list) => list.join(' ')),
    fc.string({ unit: 'grapheme' }),
  );
  const property = fc.property(answer, answer, (a, b) => {
    expect(verdicts(a, a)).toEqual([false, false, true, true]);
    expect(verdicts(a, b)).toEqual(verdicts(b, a));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('two numbers conflict just where their values differ, however they are written', () => {
  const value = fc.integer({ min: -2e6, max: 2e6 }).map((tenths) => tenths / 10);
  const property = fc.property(value, value, (a, b) => {
    const typeset = `${a.toLocaleString('en-US').replace('-', '−')} kilograms`;
    for (const other of [a, -a, 10 * a, b]) {
      expect(conflict(typeset, `it weighs ${other} kg`)).toBe(a !== other);
    }
  });
  fc.assert(property, { seed: 1 });
});
