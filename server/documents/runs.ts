// Raised and lowered text, as plain text: a power keeps its value, and a citation mark goes.

/** A stretch of a paragraph that is printed at one height. */
export interface Run {
  text: string;
  position?: 'raised' | 'lowered';
}

/** Enough of what comes before a raised piece to tell what it belongs to. */
const CONTEXT = 40;

const NOTE_MARK = /^(?:\[[^\]]*\][,–-]? ?)+$|^[*∗§¶,]+$|[†‡]|^\(\d{1,3}\)$/;
const NUMBERS = /^\d{1,3}(?: ?[,–-] ?\d{1,3})*[,)]?$/;
const ORDINAL = /^(?:st|nd|rd|th|d|e|er|re|ère|ème|[ao])$/i;
const YEAR = /(?<![\d.,])(?!1000|1024)(?:1\d|20)\d\d$/;
const UNIT =
  /(?<![\p{L}'’])(?:[kcdmnμµ]?m|[mμµ]?s|sec|ft|yd|mi|kg|Hz|mol|sin|cos|tan|log)$|\d ?(?:in|met(?:re|er)s?|inch(?:es)?|feet|miles?)$/u;
/** "x", "4ac" or the "mc" of "E = mc", but not the end of a word. */
const VARIABLE =
  /(?<![\p{L}'’.])\p{L}$|(?:[=+×·/*−] ?|\d)\p{L}{2}$|\b(?:[a-dx][xyz](?<!by)|mc|mv|[Cc]hi)$|\p{sc=Greek}\p{L}?$/u;
/** "(a + b)" or "(2x)", but not "(see above)" or "(1794)". */
const BRACKETED_TERM = /\((?!\d{4}(?:[–-]\d+)?\))(?:[^()\p{L}]|\p{L}{1,2}(?!\p{L}))+\)$/u;

export function textOfRuns(runs: Run[]): string {
  const joined = joinedRuns(runs);
  const pieces: string[] = [];
  let before = '';
  for (const [at, { text, position }] of joined.entries()) {
    const words = text.trim();
    let piece = text;
    if (position && words) {
      const after = joined[at + 1]?.text.slice(0, CONTEXT) ?? '';
      const plain = position === 'raised' ? raised(before, words, after) : lowered(before, words);
      // "10 ^6" would be read as two things.
      if (plain.startsWith('^')) pieces.push(pieces.pop()?.trimEnd() ?? '');
      // Nor may a script run into what follows, as in "1s^22s^2".
      const touches = /^[\^_]/.test(plain) && /^[\p{L}\p{N}]/u.test(after);
      piece = touches || /\s$/.test(text) ? `${plain} ` : plain;
    }
    pieces.push(piece);
    before = (before + piece.slice(-CONTEXT)).slice(-CONTEXT);
  }
  return pieces.join('');
}

/** Word and PDF cut a power such as "−12" wherever they like. */
function joinedRuns(runs: Run[]): Run[] {
  const joined: Run[] = [];
  for (const { text, position } of runs) {
    const last = joined.at(-1);
    if (last && last.position === position) last.text += text;
    else if (text) joined.push({ text, position });
  }
  return joined;
}

function raised(before: string, text: string, after: string): string {
  if (NOTE_MARK.test(text)) return '';
  // The top of a fraction, which must not run into a whole number.
  if (/^\d+$/.test(text) && /^(?:⁄|\/\d*$)/.test(after) && !UNIT.test(before))
    return /\d$/.test(before) ? ` ${text}` : text;
  // An isotope's mass comes before its element.
  if (/(?:^|[\s(])$/.test(before) && /^\p{Lu}\p{Ll}?(?!\p{L})/u.test(after)) return text;
  if (/(?<![\d.,])10 ?$/.test(before) && /^[−–-]?\d+(?:[.,]\d)?$/.test(text)) return `^${text}`;
  if (NUMBERS.test(text)) {
    const inSum = /^ ?[=+×−] /.test(after) && /[\p{L}\d)]$/u.test(before);
    return /^\d+$/.test(text) && (inSum || takesPower(before)) ? `^${text}` : '';
  }
  // An ion's sign, as in "Na+", cannot be taken for more of a number.
  if (/^[+−–-]+\/?$/.test(text)) return text;
  if (/^[o0]$/.test(text) && /\d ?$/.test(before) && /^[CF]\b/.test(after)) return '°';
  if (/\d$/.test(before) && ORDINAL.test(text)) return text;
  if (/^\p{L}+$/u.test(text) && !takesPower(before)) {
    // "Mme" and "TM" are spelling, and a lone letter after a word is a note's mark.
    return /^(?:[a-z]|[ivx]+)$/.test(text) && !/\b\p{Lu}\p{L}?$/u.test(before) ? '' : text;
  }
  if (!/[\p{L}\p{N}+−–-]/u.test(text) || /(?:^|\s)$/.test(before)) return text;
  return `^${grouped(text)}`;
}

function takesPower(before: string): boolean {
  if (/\d$/.test(before)) return !YEAR.test(before) && !/\d,\d{3}$|[$£€][\d.]+$/.test(before);
  return UNIT.test(before) || VARIABLE.test(before) || BRACKETED_TERM.test(before);
}

/** "H2O" is how people type it, but 101 in base 2 is not 1012. */
function lowered(before: string, text: string): string {
  const plain = /^[\d.]+$/.test(text) ? !/\d$/.test(before) : !/[\p{L}\p{N})]$/u.test(before);
  return plain ? text : `_${grouped(text)}`;
}

/** 2 to the power of "n+1" is not 2^n, plus 1. */
function grouped(text: string): string {
  return /^(?:[+−–-]?(?:[\d.]*|\p{L}+)|\d+[+−–-]|\(.*\))$/u.test(text) ? text : `(${text})`;
}
