// A hyphen at a line's end is the author's or the printer's, and only the printer's goes.
import winkNLP, { type Document } from 'wink-nlp';
import { english } from '../../language/english';
import { isInWordNet } from '../../metrics/wordnet';

let lexicon: Document | undefined;

export function isEnglishWord(word: string): boolean {
  lexicon ??= winkNLP(english(), []).readDoc('');
  return !lexicon.isOOV(word.toLowerCase()) || isInWordNet(word.toLowerCase());
}

/** These start no word that is written closed, or few. */
const HYPHENATED_PREFIX = /^(?:self|non|anti|ex|co|pre|post|semi|quasi|mid|pseudo)$/;
const ENDING =
  /^(?:ers?|ors?|ed|es|ly|al|able|ing|ness|less|ism|ist|ate|ant|ent|ion|ions|ship|ton)$/;
const NUMBER = /^(?:one|two|six|ten)$/;
const LONGEST_WORD = 60;

/** Joins lines, with the rest of their document as the first witness to how a word is spelled. */
export class Unwrapper {
  private readonly words = new Set<string>();

  constructor(lines: Iterable<string>) {
    for (const line of lines) {
      for (const word of line.toLowerCase().match(/\p{L}+(?:-\p{L}+)*/gu) ?? []) {
        const parts = word.split('-');
        for (const [at, part] of parts.entries())
          this.words.add(at === 0 ? part : `${parts[at - 1]!}-${part}`);
      }
    }
  }

  /** A line as it stands before the next: with a space, with its hyphen, or without. */
  ended(line: string, next: string): string {
    const end = line.slice(-LONGEST_WORD);
    if (end.endsWith('\u00ad')) return line.slice(0, -1);
    if (/\S[–—]$|[\p{L}\d]\/$|(?:^|[\s(])−$/u.test(end)) return line;
    if (!/\S[-‐]$/.test(end)) return `${line}\n`;
    const [, compound, head] = /([-‐]?)(\p{L}+)[-‐]$/u.exec(end) ?? [];
    const [, tail, goesOn] = /^(\p{L}+)([-‐]?)/u.exec(next) ?? [];
    if (head && tail && this.wasSplit(head, tail, !!(compound! + goesOn!)))
      return line.slice(0, -1);
    // "pre- and post-war", but "day-to-day".
    return /^(?:and|or|to) /.test(next) && !compound ? `${line} ` : line;
  }

  private wasSplit(head: string, tail: string, inCompound: boolean): boolean {
    const [first, second] = [head.toLowerCase(), tail.toLowerCase()];
    const isClosed = this.words.has(first + second);
    if (isClosed !== this.words.has(`${first}-${second}`)) return isClosed;
    if (first.length < 2 || second.length < 2) return false;
    if (/\p{Ll}$/u.test(head) !== /^\p{Ll}/u.test(tail)) return false;
    if (isEnglishWord(first + second)) return !(inCompound && areWords(first, second));
    if (/^(?:and|or|to)$/.test(second) && !/^\p{Lu}/u.test(head)) return false;
    if (ENDING.test(second)) return true;
    if (HYPHENATED_PREFIX.test(first)) return !isEnglishWord(second);
    // Short words are also the syllables of names, as in "Or-ley".
    const isName = /^\p{Lu}/u.test(head) && !inCompound && !NUMBER.test(first);
    return (
      !areWords(first, second) ||
      (isName && Math.min(first.length, second.length) < 4 && first.length + second.length < 7)
    );
  }
}

function areWords(first: string, second: string): boolean {
  return isEnglishWord(first) && isEnglishWord(second);
}
