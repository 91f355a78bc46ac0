import { NUMBER_WORDS } from './variants';

const MONTHS =
  'January February March April May June July August September October November December';
const WEEKDAYS = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday';
const TENS = 'ten twenty thirty forty fifty sixty seventy eighty ninety';
const SERIES = [NUMBER_WORDS.slice(1), ...[TENS, MONTHS, WEEKDAYS].map((list) => list.split(' '))];
/** Uneven, so that the answer is not always the middle option. */
const STEPS = [1, -2, 3, -1, 2, 5, -3, 4, -4, -5, 6, -6, 7, -7, 8, -8];

const YEAR = /(?<![\d.,])(1\d|20)\d\d(?![\d]|[.,]\d)/;
const UPPER_END = /(?<=\d%?(?:[–-]| to | and ))(\d+(?:,\d{3})*(?:\.\d+)?)/;
/** A count of one, whose noun would not suit another count, nor another's noun it. */
const SINGULAR = /(?<![\w.,-])([Oo]ne|1) (?!million|billion|thousand|hundred|per)\p{Ll}{3}/u;
const COMPOUND = new RegExp(`^[a-z]+ty-(${NUMBER_WORDS.slice(1, 10).join('|')})\\b`, 'i');
const NUMERAL = /\d+(?:,\d{3})*(?:\.\d+)?(?:st|nd|rd|th)?/;

/** Other values written as `text` is: "$3.5 million" gives "$3.9 million", "1990s" gives "1970s". */
export function nearbyValues(text: string, isDate: boolean): string[] {
  if (SINGULAR.test(text)) return [];
  const shift = shifterFor(text, isDate);
  // The text picks the first step: the same options every time, but no pattern across questions.
  const first = Buffer.from(text).reduce((sum, byte) => sum + byte, 0) % 7;
  return [...STEPS.slice(first), ...STEPS.slice(0, first)]
    .flatMap((step) => shift(step) ?? [])
    .filter((value) => !SINGULAR.test(value));
}

type Shifter = (step: number) => string | undefined;

function shifterFor(text: string, isDate: boolean): Shifter {
  if (isDate && YEAR.test(text)) return (step) => shiftYears(text, step);
  const numeral = NUMERAL.exec(text)?.[0];
  if (numeral === undefined) return (step) => shiftWord(text, step);
  const ceiling = ceilingOf(text, isDate);
  const valueOf = (written: string): number => parseFloat(written.replaceAll(',', ''));
  const upper = UPPER_END.exec(text)?.[1];
  return (step) => {
    const shifted = shiftNumeral(numeral, step, ceiling);
    if (shifted === undefined) return undefined;
    const moved = text.replace(numeral, shifted);
    if (upper === undefined) return moved;
    // A range keeps its width, so that it stays in order.
    const end = valueOf(upper) + valueOf(shifted) - valueOf(numeral);
    if (end <= 0 || end > ceiling) return undefined;
    return moved.replace(
      UPPER_END,
      end.toLocaleString('en-US', { useGrouping: upper.includes(',') }),
    );
  };
}

/** Every year moves, and a short end ("1914–18") with it. Decades and centuries move whole. */
function shiftYears(text: string, step: number): string | undefined {
  const years = step * (/00s/.test(text) ? 100 : /0s/.test(text) ? 10 : 1);
  const [year, now] = [Number(YEAR.exec(text)![0]), new Date().getFullYear()];
  if (year <= now && year + years > now) return undefined;
  // "2020-03" is a month.
  const isMonth = /\d{4}-(0\d|1[0-2])\b/.test(text) && year % 100 > 12 && year % 100 < 99;
  return text
    .replace(/\d{4}/g, (year) => String(Number(year) + years))
    .replace(/(?<=\d{4}[–-])\d\d(?![\d-])/, (end) =>
      isMonth ? end : String(Number(end) + years + 1000).slice(-2),
    );
}

/** Moves the first word that belongs to a series: a number, a month, a weekday. */
function shiftWord(text: string, step: number): string | undefined {
  for (const { 0: word, index } of text.matchAll(/\p{L}+/gu)) {
    for (const series of COMPOUND.test(text.slice(index)) ? [TENS.split(' ').slice(1)] : SERIES) {
      const at = series.findIndex((entry) => entry.toLowerCase() === word.toLowerCase());
      if (at < 0) continue;
      const other = series[at + step];
      // The noun after "one" would have to lose its plural.
      if (other === undefined || other === 'one') return undefined;
      const cased = /^\p{Lu}/u.test(word) ? other[0]!.toUpperCase() + other.slice(1) : other;
      return text.slice(0, index) + cased + text.slice(index + word.length);
    }
  }
  return undefined;
}

/** The largest value that still makes sense: an hour, a day of any month, a century, a share. */
function ceilingOf(text: string, isDate: boolean): number {
  if (/%|per ?cent/i.test(text) && parseFloat(text) <= 100) return 100;
  if (/century/i.test(text)) return 21;
  if (!isDate) return Infinity;
  if (/\d ?[ap]\.?m\b/i.test(text)) return 12;
  if (/\d:\d/.test(text)) return 23;
  return MONTHS.split(' ').some((month) => text.includes(month.slice(0, 3))) ? 28 : Infinity;
}

/** Moves by about a tenth of the value a step, and keeps its roundness, commas and decimals. */
function shiftNumeral(numeral: string, step: number, ceiling: number): string | undefined {
  const [, whole = '', decimals = '', ordinal] = /^([\d,]+)(?:\.(\d+))?(\D+)?$/.exec(numeral)!;
  const digits = whole.replaceAll(',', '') + decimals;
  const roundness = 10 ** (digits.length - digits.replace(/(?<=\d)0+$/, '').length);
  const units = Number(digits);
  const tenth = roundness * Math.max(1, Math.round(units / roundness / 10));
  const stride = ordinal ? 1 : Math.min(tenth, Math.ceil(ceiling / 10) * 10 ** decimals.length);
  const value = (units + step * stride) / 10 ** decimals.length;
  if (value <= 0 || value > ceiling) return undefined;
  const written = value.toLocaleString('en-US', {
    useGrouping: whole.includes(','),
    minimumFractionDigits: Math.min(decimals.length, 20),
  });
  return ordinal ? written + ordinalEnding(value) : written;
}

function ordinalEnding(value: number): string {
  return Math.floor(value / 10) % 10 === 1 ? 'th' : (['th', 'st', 'nd', 'rd'][value % 10] ?? 'th');
}
