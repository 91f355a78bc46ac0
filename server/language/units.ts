/** Each unit's name, and then its other spellings. A plural in -s needs no entry. */
const PLAIN = `percent % pct, degree ° deg, celsius C centigrade, fahrenheit F, kelvin K,
  dollar $ USD, pound £ GBP lb, euro € EUR, yen ¥, rupee ₹, cent ¢, penny pence,
  minute min, hour h hr, day, week wk, month, year yr, decade, century centuries,
  am, pm, bc bce, ad ce, inch inches, foot feet ft, yard yd, mile mi, acre, hectare ha,
  ounce oz, ton tonne t, gallon gal, pint, cup, teaspoon tsp, tablespoon tbsp`;
/** The units that take a prefix: the symbol, and then the names. */
const METRIC = `m metre meter, g gram gramme, l litre liter, L litre, s second sec, W watt,
  Wh watthour, V volt, A ampere amp, J joule, N newton, Pa pascal, Hz hertz, Ω ohm, mol mole,
  cal calorie, B byte, b bit`;
const PREFIXES = 'n nano, μ micro, m milli, c centi, k kilo, M mega, G giga, T tera';

function rowsOf(table: string): [string, ...string[]][] {
  return table.split(/,\s+/).map((row) => row.split(' ') as [string, ...string[]]);
}

const UNITS = new Map<string, string>([
  ...rowsOf(PLAIN).flatMap((row) => row.map((spelling) => [spelling, row[0]] as const)),
  ...[['', ''] as const, ...rowsOf(PREFIXES)].flatMap(([letter, prefix = '']) =>
    rowsOf(METRIC).flatMap(([symbol, ...names]) =>
      [letter + symbol, ...names.map((name) => prefix + name)].map(
        (spelling) => [spelling, prefix + names[0]!] as const,
      ),
    ),
  ),
]);

/** The one name of a unit, however it is spelled. Letter case counts first: mW is not MW. */
export function unitOf(word: string): string | undefined {
  const lower = word.toLowerCase();
  return (
    UNITS.get(word) ??
    UNITS.get(lower) ??
    (word.length > 2 ? UNITS.get(lower.replace(/s$/, '')) : undefined)
  );
}

/** Every way to write the unit that a word names. */
export function spellingsOf(word: string): string[] {
  const unit = unitOf(word);
  return [...UNITS].flatMap(([spelling, name]) =>
    name === unit ? [spelling, ...(spelling.length > 2 ? [`${spelling}s`] : [])] : [],
  );
}
