import { distance } from 'fastest-levenshtein';
import type { Tokenizer } from '../encoding/tokenizer';
import { STOP_WORDS } from '../language/stop-words';
import { quotationsIn } from './quotations';

const WORD = /[\p{L}\p{M}\p{N}]+/gu;
const PATH_START = /(?<![\w./~])~?\/\.?[\w-]+/g;
/** Raised and lowered characters, which the model reads as plain ones: 10⁶ as 106. */
const OFF_THE_LINE = /[²³¹\u2070-\u209c]/gu;

/** Spells the names, quantities and code in a model's text as the passage does. */
export function restoreSpelling(text: string, passage: string, tokenizer: Tokenizer): string {
  return [restoreSigns, restoreHomes, restoreLetters, restoreNames].reduce(
    (restored, restore) => restore(restored, passage, tokenizer),
    text,
  );
}

/** Whether a text, once restored, still has a damaged or ambiguous form of a passage's quantity. */
export function misquotes(text: string, passage: string, tokenizer: Tokenizer): boolean {
  return quotationsIn(text, passage, tokenizer).some(({ meant }) => meant === undefined);
}

/** The distinct characters that the model cannot see, or takes for others, in order of appearance. */
export function unseenSigns(text: string, tokenizer: Tokenizer): string[] {
  const signs = new Set([...tokenizer.unknown(text), ...(text.match(OFF_THE_LINE) ?? [])]);
  return [...signs].sort((a, b) => text.indexOf(a) - text.indexOf(b));
}

function restoreSigns(text: string, passage: string, tokenizer: Tokenizer): string {
  const restored = quotationsIn(text, passage, tokenizer).reduceRight(
    (whole, { start, end, meant }) =>
      meant === undefined ? whole : whole.slice(0, start) + meant + whole.slice(end),
    text,
  );
  // A lost sign that stood alone leaves its space behind.
  return restored === text ? text : restored.replace(/ +(?= |[?.,](?: |$))/g, '').trim();
}

/** Without its tilde, a path in the home folder would name one at the root. */
function restoreHomes(text: string, passage: string): string {
  const paths: string[] = passage.match(PATH_START) ?? [];
  return text.replace(PATH_START, (path) =>
    !paths.includes(path) && paths.includes(`~${path}`) ? `~${path}` : path,
  );
}

/**
 * Gives words that lost letters to the unknown token their spelling from the passage: "Dvoák"
 * becomes "Dvořák". A word is left alone if the passage has it as it stands, or if two of the
 * passage's words could be meant.
 */
function restoreLetters(question: string, passage: string, tokenizer: Tokenizer): string {
  const unseen = tokenizer.unknown(passage);
  if (unseen.length === 0) return question;

  const words = new Set(passage.match(WORD));
  const meanings = new Map<string, Set<string>>();
  for (const word of words) {
    for (const form of formsOf(word, unseen)) {
      meanings.set(form, (meanings.get(form) ?? new Set<string>()).add(word));
    }
  }
  return question.replace(WORD, (written, at: number) => {
    // What is left of a word may be a common one. Its capital tells "So Paulo" from "so".
    if (written.length < 2 || STOP_WORDS.has(at === 0 ? written.toLowerCase() : written))
      return written;
    const [meant, ...rivals] = meanings.get(written) ?? [];
    return meant === undefined || rivals.length > 0 || words.has(written) ? written : meant;
  });
}

/** Copying a rare name piece by piece, a model may skip a letter: "dirnv" for "direnv". */
function restoreNames(text: string, passage: string, tokenizer: Tokenizer): string {
  const words = [...new Set(passage.match(WORD))];
  const isRare = (word: string): boolean => tokenizer.encode(word).length > 2;
  return text.replace(WORD, (written) => {
    if (!/^\p{L}{4,}$/u.test(written) || words.includes(written)) return written;
    const [meant, ...rivals] = words.filter(
      (word) =>
        word.length === written.length + 1 &&
        distance(word, written) === 1 &&
        // Another beginning or ending is often another word, or another form of it.
        !word.includes(written),
    );
    return meant && rivals.length === 0 && isRare(meant) && isRare(written) ? meant : written;
  });
}

/** How a model may write a word: without the letters it cannot see, or with plain ones for them. */
function formsOf(word: string, unseen: string[]): string[] {
  const lost = unseen.filter((character) => word.includes(character));
  if (lost.length === 0 || /\p{N}/u.test(word)) return [];
  const respell = (letter: (character: string) => string): string =>
    lost
      .reduce((form, character) => form.replaceAll(character, letter(character)), word)
      .normalize('NFKC');
  const plain = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '');
  return [respell(() => ''), respell(plain), plain(word)];
}
