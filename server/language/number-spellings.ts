import { CARDINALS, inDigits, ORDINALS, TENS } from './numbers';

const SCALES: [word: string, size: number][] = [
  ['billion', 1e9],
  ['million', 1e6],
  ['thousand', 1e3],
  ['hundred', 100],
];

const ONE_WORD = `(?:${[...CARDINALS, ...TENS, ...SCALES.map(([word]) => word)].join('|')})`;
const IN_WORDS = `${ONE_WORD}(?:(?:[- ]|(?<=hundred|thousand) and )${ONE_WORD})*`;
const IN_DIGITS = String.raw`(?:0|[1-9]\d{0,2}(?:,\d{3}){1,3}|[1-9]\d{0,11})`;
const ORDINAL = String.raw`(?:(?:${TENS.join('|')})[- ])?(?:${ORDINALS.join('|')})|[a-z]+tieth|[1-9]\d?(?:st|nd|rd|th)`;
/** A whole number that stands by itself, unlike those of "1/2", "−7", "B12" or "007". */
const NUMBER = new RegExp(
  String.raw`(?<!\S)(?:(${ORDINAL})|${IN_WORDS}|${IN_DIGITS}(?: (?:thousand|[mb]illion))?)(?!\S)`,
  'gi',
);

function inWords(value: number): string {
  if (value < 20) return CARDINALS[value]!;
  const scale = SCALES.find(([, size]) => value >= size);
  const rest = value % (scale?.[1] ?? 10);
  const head = scale
    ? `${inWords(Math.floor(value / scale[1]))} ${scale[0]}`
    : TENS[Math.floor(value / 10) - 2]!;
  const joint = !scale ? '-' : rest < 100 ? ' and ' : ' ';
  return rest === 0 ? head : head + joint + inWords(rest);
}

function ordinalInWords(value: number): string {
  const tens = TENS[Math.floor(value / 10) - 2];
  if (!tens) return ORDINALS[value]!;
  return value % 10 ? `${tens}-${ORDINALS[value % 10]!}` : tens.replace(/y$/, 'ieth');
}

function ordinalInDigits(value: number): string {
  const isTeen = Math.floor(value / 10) === 1;
  return `${value}${(isTeen ? undefined : ['th', 'st', 'nd', 'rd'][value % 10]) ?? 'th'}`;
}

type Styles = Record<'digits' | 'grouped' | 'words', string>;

function stylesOf(typed: string, isOrdinal: boolean): Styles | undefined {
  const digits = inDigits(typed.replace(/ieth$/i, 'y')).replace(/(st|nd|rd|th)$/i, '');
  const value = Number(digits);
  // "nineteen eighty-four" is two numbers, and nobody spells out a year.
  if (!/^\d{1,12}$/.test(digits) || /^(1\d|20)(?!00)\d\d$/.test(typed)) return undefined;
  if (!isOrdinal) return { digits, grouped: value.toLocaleString('en'), words: inWords(value) };
  const short = ordinalInDigits(value);
  return { digits: short, grouped: short, words: ordinalInWords(value) };
}

/** A text, and then the same with its whole numbers in digits and in words: "seven" and "7". */
export function numberSpellings(text: string): string[] {
  const numbers = new Map(
    [...text.matchAll(NUMBER)].map(([typed, ordinal]) => [
      typed,
      stylesOf(typed, Boolean(ordinal)),
    ]),
  );
  const styled = (spell: (styles: Styles) => string): string =>
    text.replace(NUMBER, (typed) => {
      const styles = numbers.get(typed);
      return styles ? spell(styles) : typed;
    });
  const spellings = [
    text,
    styled(({ digits }) => digits),
    styled(({ grouped }) => grouped),
    styled(({ words }) => words),
    styled(({ words }) => words.replaceAll(' and ', ' ')),
    styled(({ words }) => words.replaceAll('-', ' ')),
  ];
  return [...new Set(spellings)];
}
