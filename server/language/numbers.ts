import { MINUS } from './minus';

/** The words that say what a sign before a number says. */
export const SIGN_WORDS: Readonly<Record<string, readonly string[]>> = {
  '≤': ['at most', 'up to', 'no more than', 'not more than'],
  '≥': ['at least', 'no less than', 'not less than', 'no fewer than'],
  '<': ['less than', 'fewer than', 'lower than', 'younger than', 'under', 'below', 'before'],
  '>': ['more than', 'greater than', 'higher than', 'older than', 'over', 'above', 'after'],
  '~': ['about', 'around', 'roughly', 'approximately', 'nearly', 'almost'],
  '−': ['minus', 'negative'],
};

export const MONTHS = `january february march april may june july august september october
  november december`.split(/\s+/);

export const CARDINALS =
  `zero one two three four five six seven eight nine ten eleven twelve thirteen
  fourteen fifteen sixteen seventeen eighteen nineteen`.split(/\s+/);
export const ORDINALS =
  `zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh
  twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth
  twentieth`.split(/\s+/);
export const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const SCALES = {
  dozen: 12,
  hundred: 100,
  thousand: 1e3,
  million: 1e6,
  billion: 1e9,
  trillion: 1e12,
};
const SHORT_SCALES: Record<string, string> = { k: 'thousand', m: 'million', b: 'billion' };
const DECIMAL = String.raw`\d+(?:\.\d+)?`;

const anyOf = (words: readonly string[]): string => words.join('|');
const pattern = (source: string): RegExp => new RegExp(source, 'giu');
/** 1.1 × 100 is 110, whatever binary fractions make of it. */
const rounded = (value: number): string => String(Number(value.toPrecision(12)));

/**
 * A text with each number as one decimal, and "−" for its sign: "minus one and a half", "-1½" and
 * "−1 1/2" are all "−1.5". An ordinal ends in "th".
 */
export function inDigits(text: string): string {
  const spelled = !/\d/.test(text);
  return withScales(withQuotients(withoutNumberWords(inPlainSigns(text))), spelled)
    .replace(pattern(String.raw`\b(?:${anyOf(SIGN_WORDS['−']!)}) (?=\d)`), '−')
    .replace(pattern(String.raw`(${DECIMAL}\D{0,20}) below (?:0|freezing)(?![.,]?\d)`), '−$1');
}

function inPlainSigns(text: string): string {
  return text
    .replace(/⁻?[⁰¹²³⁴-⁹]+/g, '^$&')
    .replace(/(?<=\d)[¼-¾⅐-⅞]/g, ' $&')
    .normalize('NFKC')
    .replaceAll('⁄', '/')
    .replace(/\^[({]([-−]?\d+)[)}]/g, '^$1')
    .replace(/(?<=\d)−/g, '-')
    .replace(pattern(MINUS), '−')
    .replace(/(?<![\p{L}\d.])\.(?=\d)/gu, '0.')
    .replace(/(?<![\d.])\d{1,3}(?:(?:,\d{2,3})*,\d{3}|(?: \d{3})+)(?!\d)/g, (grouped) =>
      grouped.replace(/\D/g, ''),
    )
    .replace(
      /\b(\d{4})-(0[1-9]|1[0-2])-(\d\d)\b/g,
      (_, year: string, month: string, day: string) =>
        `${day} ${MONTHS[Number(month) - 1]!} ${year}`,
    )
    .replace(/\b(\d\d?\/\d\d?)\/(\d{2,4})\b/g, (_, day: string, year: string) =>
      [day.replace('/', ':'), year].join(' '),
    )
    .replace(/\b(\d\d)(\d\d)[-–/](\d\d)\b/g, (whole, century: string, from: string, to: string) =>
      to > from ? `${century}${from}-${century}${to}` : whole,
    );
}

function withoutNumberWords(text: string): string {
  const at = (words: string[], word: string): number => words.indexOf(word.toLowerCase());
  const [ones, firsts] = [anyOf(CARDINALS.slice(1, 10)), anyOf(ORDINALS.slice(1, 10))];
  const parts = anyOf(['quarter', ...ORDINALS.slice(3, 11)]);
  return (
    text
      .replace(
        pattern(String.raw`\b(${anyOf(TENS)})(?:[- ](?:(${ones})|(${firsts})))?\b`),
        (_, tens: string, one: string | undefined, first: string | undefined) => {
          const value = 10 * (at(TENS, tens) + 2);
          if (first) return `${value + at(ORDINALS, first)}th`;
          return String(value + at(CARDINALS, one ?? 'zero'));
        },
      )
      // In "no one" and "the blue one" nothing is counted.
      .replace(
        pattern(
          String.raw`\b(?!(?<=\b(?:no|this|that|the \w+) )one$|(?<=\bno )one)(?:${anyOf(CARDINALS)})\b`,
        ),
        (word) => String(at(CARDINALS, word)),
      )
      .replace(/\btwice\b/gi, '2 times')
      .replace(/(?<!\b(?:first|second|the) )\b(?:(?:a|1)[- ])?half\b(?: an?\b)?/gi, '1/2')
      .replace(
        pattern(String.raw`\b(?:(?:a|1)[- ](${parts})(?= of\b|\W*$)|(\d+)[- ](${parts})s\b)`),
        (_, one: string | undefined, count: string | undefined, many: string | undefined) => {
          const part = (one ?? many!).replace(/quarter/i, 'fourth');
          return `${count ?? 1}/${at(ORDINALS, part)}`;
        },
      )
      .replace(
        pattern(String.raw`\b(?!(?<=\d[- ]|\bper |/)second)(?:${anyOf(ORDINALS)})\b`),
        (word) => `${at(ORDINALS, word)}th`,
      )
  );
}

function withQuotients(text: string): string {
  return text
    .replace(
      /(?<![\d.])(?:(\d+)(?: and |[- ]))?(\d+)\/([1-9]\d*)/g,
      (_, whole: string | undefined, above: string, below: string) =>
        rounded(Number(whole ?? 0) + Number(above) / Number(below)),
    )
    .replace(
      pattern(String.raw`(?:(${DECIMAL}) ?[×x*] ?)?(${DECIMAL})\^(−?\d+)`),
      (whole, factor: string | undefined, base: string, power: string) => {
        const value = Number(factor ?? 1) * Number(base) ** Number(power.replace('−', '-'));
        return Number.isFinite(value) ? rounded(value) : whole;
      },
    );
}

/** Only where numbers are `spelled` is what follows a scale added to it: "two hundred and six". */
function withScales(text: string, spelled: boolean): string {
  let scaled = text.replace(
    pattern(String.raw`(?<=\p{Sc}${DECIMAL}) ?([kmb])n?\b`),
    (_, letter: string) => ` ${SHORT_SCALES[letter.toLowerCase()]!}`,
  );
  for (const [scale, size] of Object.entries(SCALES)) {
    const rest = spelled ? String.raw`(?:,? (?:and )?(\d+)\b(?! ${scale}))?` : '()';
    scaled = scaled
      .replace(
        pattern(String.raw`(${DECIMAL})((?: to |[-–])\p{Sc}?(${DECIMAL}) ${scale})`),
        (whole, from: string, tail: string, to: string) =>
          Number(from) < Number(to) ? `${from} ${scale}${tail}` : whole,
      )
      .replace(
        pattern(String.raw`(?:(${DECIMAL})[- ]?|\ba )${scale}\b${rest}`),
        (_, count: string | undefined, more: string | undefined) =>
          rounded(Number(count ?? 1) * size + Number(more ?? 0)),
      );
  }
  return scaled;
}
