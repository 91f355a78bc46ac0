import { stripVTControlCharacters } from 'node:util';

export const SENTENCE_END = /[.!?:;…。！？]["'”’»)\]]*$/u;

export function endsSentence(text: string): boolean {
  return SENTENCE_END.test(text.slice(-8));
}

export function hasWords(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}

/**
 * Text on one line. Chinese and Japanese wrap between any two characters, with no space, and any
 * script after the hyphen of "well-known" or "1881-1914".
 */
export function unwrapped(text: string): string {
  if (!/[^ -~]| {2}/.test(text)) return text.trim();
  return stripVTControlCharacters(text)
    .replace(
      /(?<=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}，。、])\r?\n(?=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])/gu,
      '',
    )
    .replace(/(?<=[\p{L}\d][-–])\r?\n[ \t]*(?!(?:and|or|to)\s)(?=[\p{L}\d])|\u00ad\r?\n/gu, '')
    .replace(/[\0\u00ad\u200b\u2060\ufeff]/g, '')
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim()
    .normalize();
}

/** A list as running text. Items get full stops, or they would read as one sentence. */
export function joinedItems(items: string[]): string {
  return items
    .map(unwrapped)
    .filter(Boolean)
    .map((item) => (endsSentence(item) || item.endsWith(',') ? item : `${item}.`))
    .join(' ');
}
