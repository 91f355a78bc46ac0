import type { Reading } from '../../files/reading';
import { FORMATS } from '../../records/example';
import { columnsOf, plainName } from '../rows/columns';

const AS_ABOVE = /^(|["”〃]|''|ditto|(same )?as above|same)\.?$/i;

/** After the question, a column of any other name is optional support, as in SciQ or a test set. */
const SHARED_TEXT = /^(reading)?(passage|story|reading|article|paragraph)(text)?$/;

/** People type a passage once, and leave its cell blank beside its further questions. */
export class Ditto {
  private readonly columns?: { passage: number; question: number; format: number };
  private above = '';

  constructor(
    names: string[],
    private readonly reading: Reading,
  ) {
    const { parts } = columnsOf(names, reading.options.map);
    const [passage = -1, question = -1, format = -1] = [
      parts.passage,
      parts.question,
      parts.format,
    ].map((columns) => columns && names.indexOf(columns[0]!));
    if (passage < 0 || question < 0) return;
    if (passage < question || SHARED_TEXT.test(plainName(names[passage]!)))
      this.columns = { passage, question, format };
  }

  filled(cells: string[], line: number): string[] {
    if (!this.columns) return cells;
    const { passage, question, format } = this.columns;
    // A row that states its format is ours, and lacks a passage on purpose.
    const isOurs = FORMATS.some((name) => name === cells[format]);
    if (this.passOver(cells) || isOurs || !this.above || !cells[question]?.trim()) return cells;
    this.reading.mend(line, 'the passage is blank, so it was taken from the row above.');
    return Object.assign([...cells], { [passage]: this.above });
  }

  /** Notes a row's passage for those below it, and says whether it has one. */
  passOver(cells: string[]): boolean {
    const text = cells[this.columns?.passage ?? -1] ?? '';
    const isOwn = !AS_ABOVE.test(text.trim());
    if (isOwn) this.above = text;
    return isOwn;
  }

  /** Below a row that could not be read, the passage above is unknown. */
  forget(): void {
    this.above = '';
  }
}
