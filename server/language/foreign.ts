import { francAll } from 'franc-min';

const SAMPLE = 1000;
const FEWEST_WORDS = 2;
/** Trigrams misjudge a text with fewer words than this, so it needs a sign of its own as well. */
const ENOUGH_WORDS = 30;
const FOREIGN_SIGN =
  /[^a-z]|^(?:der|das|und|ist|wurde|les?|est|el|los|las|del|het|een|il|di|che|yang)$/;
/** English prose has these as a sixth of its words. Other languages only quote them. */
const ENGLISH = /^(?:the|and|of|with|that|which|from|this|are|has|it)$/;
const MOST_QUOTED = 0.05;
/** The likeliest language scores 1. English that is full of Latin terms comes close behind it. */
const BEST_SCORE_OF_ENGLISH = 0.95;

/** Whether a text is clearly in another language than English. */
export function isForeign(text: string): boolean {
  const sample = text.slice(0, SAMPLE);
  // Names and the cells of a table are in no language.
  const words: string[] = sample.match(/(?<!\p{L})\p{Ll}{2,}/gu) ?? [];
  if (words.length < FEWEST_WORDS) return false;
  if (words.filter((word) => ENGLISH.test(word)).length > words.length * MOST_QUOTED) return false;
  if (words.length < ENOUGH_WORDS && !words.some((word) => FOREIGN_SIGN.test(word))) return false;
  const score = francAll(sample).find(([language]) => language === 'eng')?.[1] ?? 0;
  return score < BEST_SCORE_OF_ENGLISH;
}
