import type { Block } from '../../blocks';
import { crossReference, literal } from '../../citations';
import { type Run, textOfRuns } from '../../runs';
import { endsSentence, hasWords, unwrapped } from '../../wording';

/** How the elements around a piece of text set it. */
export interface Setting {
  position?: Run['position'];
  /** Where its link leads. */
  target?: string;
  code?: boolean;
  formula?: boolean;
}

const ADDRESS = /^(?:https?:\/\/|www\.)\S+$/;
const LEAST_SHARE_OF_LINKS = 0.8;

/** The running text of a paragraph, as it is gathered. */
export class Line {
  private readonly runs: Run[] = [];
  private readonly letters = { all: 0, linked: 0, formula: 0 };
  isBlank = true;

  get isEmpty(): boolean {
    return this.runs.length === 0;
  }

  add(text: string, { position, target, code, formula }: Setting): void {
    if (target?.includes('#')) {
      // Whatever it follows, a raised link into a page is a note's mark and no power.
      if (position === 'raised' || /^\[\d+\]$/.test(text)) return;
      if (text === '[link]') {
        this.add(crossReference(target), {});
        return;
      }
    }
    this.runs.push({ text: code || formula ? literal(text) : text, position });
    if (text.trim()) this.isBlank = false;
    if (!hasWords(text)) return;
    this.letters.all += text.length;
    if (target !== undefined) this.letters.linked += text.length;
    if (formula) this.letters.formula += text.length;
  }

  /** A formula that stands alone is no passage, but in a list or a table it is part of one. */
  block(start: number, end: number, standsAlone: boolean): Block {
    const { all, linked, formula } = this.letters;
    if (standsAlone && formula > 0 && formula === all) return { kind: 'gap' };
    const text = unwrapped(textOfRuns(this.runs));
    const isLinked = linked === all || (linked > all * LEAST_SHARE_OF_LINKS && !endsSentence(text));
    const links =
      ADDRESS.test(text) || (linked > 0 && isLinked && !/[^.][.!]$/.test(text.slice(-2)));
    return { kind: 'paragraph', text, links, start, end };
  }
}
