import type { Example } from '../../records/example';

// What the GIFT reader and writer must agree on.

/** The labels in a question's general feedback. */
export const FEEDBACK = { answer: 'Answer: ', explanation: 'Explanation: ', passage: 'Passage: ' };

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

/** The fields that GIFT has no syntax for, by the comment that holds them. */
const COMMENTS: [opening: string, fields: (keyof Example)[]][] = [
  ['// credit: ', ['origin', 'writer', 'reviewer']],
  ['// record: ', ['components', 'answerStart', 'split']],
];

/** Comments, which Moodle passes over. It looks for tags in brackets, so these have none. */
export function commentLines(example: Example): string {
  return COMMENTS.map(([opening, fields]) => {
    const json = JSON.stringify(Object.fromEntries(fields.map((name) => [name, example[name]])));
    return json === '{}' ? '' : `${opening}${json.replaceAll('[', '\\u005b')}\n`;
  }).join('');
}

/** The fields that `commentLines` among a question's lines hold. */
export function commentedIn(lines: string[]): Record<string, unknown> {
  const entries = COMMENTS.flatMap(([opening, fields]) => {
    const line = lines.find((text) => text.startsWith(opening));
    try {
      const held = JSON.parse(line?.slice(opening.length) ?? '{}') as Partial<Example>;
      return fields.filter((name) => name in held).map((name) => [name, held[name]] as const);
    } catch {
      // Somebody's own comment.
      return [];
    }
  });
  return Object.fromEntries(entries);
}
