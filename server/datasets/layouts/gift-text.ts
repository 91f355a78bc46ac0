import type { Example } from '../example';

// What the GIFT reader and writer must agree on.

/** The labels in a question's general feedback. */
export const FEEDBACK = { answer: 'Answer: ', passage: 'Passage: ' };

export function escaped(text: string): string {
  return text.replace(/[\\~=#{}:]/g, '\\$&').replace(/\r\n?|\n/g, '\\n');
}

export function unescaped(text: string): string {
  return text.replace(/\\([\\~=#{}:n])/g, (_, mark: string) => (mark === 'n' ? '\n' : mark));
}

/** A typed answer without the article and closing punctuation that a student may leave out. */
export function bare(answer: string): string {
  const words = answer.trim().replace(/(?<=[^.,;:!?\s])[.,;:!?]$/, '');
  // A capital A is often a name: "A major", "A Coruña".
  return words.replace(/^([Tt]he|[Aa]n|a)\s+(?=\S)|^A\s+(?=\p{Ll})(?!major|minor)/u, '');
}

const CREDIT = '// credit: ';
type Credit = Pick<Example, 'origin' | 'reviewer'>;

/** A comment that Moodle passes over. It looks for tags in brackets, so a name has none. */
export function creditLine({ origin, reviewer }: Credit): string {
  if (origin === undefined && reviewer === undefined) return '';
  return `${CREDIT}${JSON.stringify({ origin, reviewer }).replaceAll('[', '\\u005b')}\n`;
}

/** The fields that a `creditLine` among a question's lines holds. */
export function creditIn(lines: string[]): Record<string, unknown> {
  const line = lines.find((text) => text.startsWith(CREDIT));
  try {
    const { origin, reviewer } = JSON.parse(line?.slice(CREDIT.length) ?? '{}') as Credit;
    return line === undefined ? {} : { origin, reviewer };
  } catch {
    // Somebody's own comment.
    return {};
  }
}
