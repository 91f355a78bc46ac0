// What points away from a sentence: citation marks, and references to figures that are not there.
import { STOP_WORDS } from '../language/stop-words';

/** Invisible characters, by which a reader tells `withoutCitations` what it alone knows. */
const [LITERAL, POINTER] = ['\u2063', '\ufffc'];

const MARKS =
  /( ?)((?:\[(?:[1-9]\d{0,2}(?: ?[,;–-] ?[1-9]\d{0,2}){0,30}(?:, pp?\. ?[\d–-]+)?|(?:note|nb) \d+|(?:citation|clarification) needed|(?:see )?-?@[^[\]]{1,200})\](?:[,–-]? ?(?=\[\d))?){1,30})/g;
/** After these, numbers in brackets are a value or a key. */
const TAKES_A_VALUE =
  /^(?:interval|range|list|array|arr|vector|matrix|set|tuple|shape|index|items?|args|argv|values?|rows?|returns?|gives?|yields?|equals?|prints?|becomes?|contains?|press|type|enter|choose|select|option|key|button|step|see|references?|\p{L}|.*(?:_|\p{Ll}\p{Lu}).*)$/u;

const ASIDE = new RegExp(
  ` ?\\( ?(?:(?:see|also|and|cf\\.|in|on|[a-h]\\b|(?:fig|tab|eq|sec|chap|app|page)[a-z]*\\.?|${POINTER}\\w+${POINTER})[ ,;–-]*){1,20}\\)`,
  'gi',
);
const POINTED = new RegExp(
  `(?:\\b(?:the )?(?:(figure|table|equation|section|chapter|appendix|page|theorem|lemma|example|exercise|listing|algorithm|definition)(s?)|(?:fig|tab|eq|sec|ch)s?\\.) ?)?${POINTER}(\\w+)${POINTER}(?:[a-h]\\b)?(?:(?:,| and| or|, and|–) ?${POINTER}\\3${POINTER})*`,
  'gi',
);
const TARGETS: [RegExp, string][] = [
  [/fig|img/i, 'figure'],
  [/\btab|tbl/i, 'table'],
  [/\beq/i, 'equation'],
  [/\bsec/i, 'section'],
  [/\bch/i, 'chapter'],
];

/** Code or a formula, in which `a[1]` cites nothing. */
export function literal(text: string): string {
  return text.replaceAll('[', `[${LITERAL}`);
}

/** Stands for a number that only typesetting would fill in, as with LaTeX's `\ref{fig:lock}`. */
export function crossReference(target: string): string {
  const noun = TARGETS.find(([name]) => name.test(target))?.[1] ?? 'text';
  return POINTER + noun + POINTER;
}

export function withoutCitations(text: string): string {
  const words = withoutPointers(text)
    .replace(MARKS, (all, space: string, marks: string, at: number, whole: string) => {
      const [before, after] = [whole.slice(Math.max(0, at - 40), at), whole[at + all.length] ?? ''];
      if (!/^\[(?!\d)/.test(marks) && !isCitation(before, space, after)) return all;
      return /[\p{L}\p{N}]/u.test(after) ? ' ' : '';
    })
    .replace(/(?<=\p{L}{2}[.,;!?]["”’]?)[¹²³⁴-⁹][⁰¹²³⁴-⁹]*(?= |$)/gu, '');
  return withoutLiterals(words).trim();
}

export function withoutLiterals(text: string): string {
  return text.replaceAll(LITERAL, '');
}

function isCitation(before: string, space: string, after: string): boolean {
  if (/[\p{L}\p{N}%)”"][.,;!?]["”’]?$|[”"%。]$/u.test(before)) return true;
  const word = /[\p{L}\p{N}_]+\)?$/u.exec(before)?.[0];
  if (!word || /[\p{L}\p{N}=]/u.test(after)) return false;
  if (/\d \p{L}$/u.test(before)) return true;
  return !TAKES_A_VALUE.test(word) && !(space && STOP_WORDS.has(word.toLowerCase()));
}

/** "(see Figure ?)" goes, and "Figure ? shows" becomes "The figure shows". */
function withoutPointers(text: string): string {
  if (!text.includes(POINTER)) return text;
  return text
    .replace(ASIDE, (aside) => (aside.includes(POINTER) ? '' : aside))
    .replace(
      POINTED,
      (
        _,
        named: string | undefined,
        plural: string | undefined,
        noun: string,
        at: number,
        whole: string,
      ) => {
        const article = /^$|[.!?] $/.test(whole.slice(Math.max(0, at - 2), at)) ? 'The' : 'the';
        return `${article} ${(named ?? noun).toLowerCase()}${plural ?? ''}`;
      },
    )
    .replaceAll(POINTER, '');
}
