import type { Reading } from '../../files/reading';
import { KEY_STYLES, type KeyStyle } from '../../records/read-options';
import { advice } from '../../system/advice';
import { quoted } from '../../system/errors';
import { AmbiguousKeyError, UnusableRow } from '../row';
import type { Draft } from './draft';
import { type Choice, refersToOthers } from './options';

export interface Keyed {
  key: string;
  choices: Choice[];
}

/** A lead after this many rows settles how a file writes its keys. */
const SURVEYED_ROWS = 200;

/** The option that a key would name in each style that fits it. */
function meaningsOf({ key, choices }: Keyed): Map<KeyStyle, number> {
  const where = (test: (text: string) => boolean): number =>
    choices.findIndex(({ text }) => test(text));
  const loose = (text: string): string => text.normalize('NFKC').toLowerCase().replace(/\.$/, '');
  const exact = where((text) => text === key);
  const [, mark = '', echo] =
    /^(?:(?:option|choice|answer)[ _]?)?\(?([a-z]|\d+)(?:[.,]0+|[.):]?|[.):]\s+(.+))$/is.exec(
      key.normalize('NFKC'),
    ) ?? [];
  const number = /\d/.test(mark) ? Number(mark) : NaN;
  const letter = /[a-z]/i.test(mark) ? mark.toUpperCase().charCodeAt(0) - 65 : NaN;
  const marked = (at: number): number =>
    echo === undefined || loose(choices[at]?.text ?? '') === loose(echo) ? at : NaN;
  const meanings: [KeyStyle, number][] = [
    ['text', exact >= 0 ? exact : where((text) => loose(text) === loose(key))],
    ['letter', marked(letter)],
    ['from-0', marked(number)],
    ['from-1', marked(number - 1)],
  ];
  return new Map(meanings.filter(([, at]) => choices[at]?.text));
}

/**
 * Finds the option that each key of one file names. "1" may be the first option, the second, or an
 * option's text, and one row cannot tell. The style that explains most of the file's keys can.
 */
export class AnswerKeys {
  private votes?: Record<KeyStyle, number>;

  constructor(
    private readonly reading: Reading,
    private readonly allRows: () => AsyncIterable<Keyed>,
  ) {}

  /** Turns options and a key into an answer and distractors. With no key, all are distractors. */
  async applied(draft: Draft, line: number): Promise<Draft> {
    const { answer: key, choices, format } = draft;
    const marked = choices.filter(({ correct }) => correct);
    if (marked.length > 1 || (!format && draft.answers?.length)) {
      throw new UnusableRow('several options are marked correct. Mark one.');
    }
    if (marked[0]?.text === '') throw new UnusableRow('the correct option is blank. Fill it in.');
    const texts = choices.map(({ text }) => text).filter(Boolean);
    const spelled = key !== undefined && texts.includes(key);
    let answer = marked[0]?.text;
    // A layout that states its format and labels no option gives the answer in full.
    if (spelled && format && !choices[0]!.label && !this.reading.options.key) answer = key;
    // Hugging Face labels the rows of a hidden test set -1.
    if (key !== undefined && (key !== '-1' || spelled)) {
      answer ??= choices[await this.indexOf({ key, choices }, line)]!.text;
    }
    const distractors = texts.filter((text) => text !== answer);
    const answerPlace = answer && texts.some(refersToOthers) ? texts.indexOf(answer) : undefined;
    return { ...draft, answer, distractors, answerPlace };
  }

  private async indexOf(row: Keyed, line: number): Promise<number> {
    const { key, choices } = row;
    const chosen = this.reading.options.key;
    const labelled = choices.findIndex(({ label }) => label?.toLowerCase() === key.toLowerCase());
    if (labelled >= 0 && chosen !== 'text' && choices[labelled]!.text) return labelled;

    const meanings = meaningsOf(row);
    const counts = meanings.has('from-0') || meanings.has('from-1');
    const styles = chosen
      ? [chosen].filter((style) => meanings.has(style))
      : counts || meanings.size > 1
        ? await this.likeliest([...meanings.keys()])
        : [...meanings.keys()];
    const indexes = new Set(styles.map((style) => meanings.get(style)!));
    if (indexes.size === 0) {
      throw new UnusableRow(
        `the key ${quoted(key)} names none of the ${choices.length} options. ` +
          "Give one option's letter, number or text.",
      );
    }
    if (indexes.size > 1) {
      const ways = styles.map(
        (style) =>
          quoted(choices[meanings.get(style)!]!.text) +
          advice({ terminal: ` (--key ${style})`, editor: '' }),
      );
      const message = `the key ${quoted(key)} could mean ${ways.join(' or ')}. Say which.`;
      throw new AmbiguousKeyError(this.reading.error(line, message).message, styles);
    }
    return [...indexes][0]!;
  }

  private async likeliest(styles: KeyStyle[]): Promise<KeyStyle[]> {
    const votes = (this.votes ??= await this.survey());
    // One file counts from one place: a stray 0 among keys from 1 is a mistake, not a first option.
    const counting = Math.max(votes['from-0'], votes['from-1']);
    const possible = styles.filter(
      (style) => !style.startsWith('from') || votes[style] === counting,
    );
    const most = Math.max(...possible.map((style) => votes[style]));
    return possible.filter((style) => votes[style] === most);
  }

  private async survey(): Promise<Record<KeyStyle, number>> {
    const votes = { text: 0, letter: 0, 'from-0': 0, 'from-1': 0 };
    let rows = 0;
    for await (const row of this.allRows()) {
      for (const style of meaningsOf(row).keys()) votes[style]++;
      const [first, second] = KEY_STYLES.map((style) => votes[style]).sort((a, b) => b - a);
      if (++rows >= SURVEYED_ROWS && first !== second) break;
    }
    return votes;
  }
}
