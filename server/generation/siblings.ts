// Terms of a document that stand beside an answer as its siblings: "active transport" beside
// "passive transport", "12 weeks" beside "3 weeks", "hypotonic" beside "hypertonic".
import { STOP_WORDS } from '../language/stop-words';
import { anywhere } from './variants';

const WORD = String.raw`\p{L}[\p{L}-]*`;
const NUMBER = /\d(?:[\d,.]*\d)?/g;
/** A flag, and a variable of the environment. */
const CODE_SHAPES = [String.raw`--[a-z][a-z-]+`, String.raw`\$?[A-Z]+(?:_[A-Z]+)+`];
/** Two long words that end in this many of the same letters are often terms of one family. */
const SUFFIX = 5;

/** The answer's siblings in some text, those that it names most often first. */
export function siblingsOf(answer: string, text: string): string[] {
  const [, article = '', term = ''] = /^((?:the|an?) )?(.*)$/isu.exec(answer)!;
  const uses = new Map<string, number>();
  for (const pattern of patternsFor(term)) {
    const search = new RegExp(String.raw`(?<![\p{L}\p{N}.,-])${pattern}(?![\p{L}\p{N}-])`, 'gu');
    for (const [found] of text.matchAll(search)) {
      const words = found.toLowerCase().split(/\s+/);
      if (STOP_WORDS.has(words[0]!) || STOP_WORDS.has(words.at(-1)!) || found === term) continue;
      uses.set(found, (uses.get(found) ?? 0) + 1);
    }
  }
  return [...uses].sort((a, b) => b[1] - a[1]).map(([found]) => withArticle(article, found));
}

function patternsFor(term: string): string[] {
  const words = term.split(/\s+/);
  if (/\d/.test(term)) {
    // A bare number's siblings have as many digits, as years do.
    if (/^\d+$/.test(term)) return [String.raw`\d{${term.length}}(?![,.]\d)`];
    return [term.split(NUMBER).map(literally).join(NUMBER.source)];
  }
  const code = CODE_SHAPES.find((shape) => new RegExp(`^${shape}$`).test(term));
  if (code) return [code];
  if (words.length === 1) {
    return term.length > SUFFIX + 1 ? [WORD + anywhere(term.slice(-SUFFIX))] : [];
  }
  if (words.length > 3) return [];
  const like = (word: string): string =>
    (/^\p{Lu}/u.test(word) ? String.raw`(?=\p{Lu})` : String.raw`(?=\p{Ll})`) + WORD;
  const [first = '', ...rest] = words;
  const sameHead = String.raw`${like(first)}\s+${anywhere(rest.join(' '))}`;
  // "Lake Brack" beside "Lake Orley".
  const sameTitle = String.raw`${anywhere(first)}\s+${like(words.at(-1)!)}`;
  return /^\p{Lu}\S* \p{Lu}\S*$/u.test(term) ? [sameHead, sameTitle] : [sameHead];
}

function literally(text: string): string {
  return text
    .split(/\s+/)
    .map(anywhere)
    .join(String.raw`\s+`);
}

function withArticle(article: string, term: string): string {
  if (!/^an? $/i.test(article)) return article + term;
  return `${article[0]!}${/^[aeiou]/i.test(term) ? 'n' : ''} ${term}`;
}
