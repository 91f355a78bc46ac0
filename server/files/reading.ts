import { placeText, type Problem } from '../records/example';
import type { ReadOptions } from '../records/read-options';
import { InputError, quoted } from '../system/errors';

/** What tells a row from the others on its line. */
export interface Sign {
  column?: number;
  id?: string;
}

/** One pass over one file: its options, and the way to speak about its lines. */
export class Reading {
  /** The sheet being read, where a workbook has several. */
  sheet?: string;
  private readonly warned = new Set<string>();

  constructor(
    readonly file: string,
    readonly options: ReadOptions = {},
  ) {}

  /** A look ahead in the same file, which leaves the reporting to this pass. */
  quietly(): Reading {
    const { layout, map, encoding } = this.options;
    return new Reading(this.file, { layout, map, encoding });
  }

  skip(line: number | undefined, message: string, row: Sign = {}): void {
    if (this.options.strict) throw this.error(line, message, row);
    this.report(line, 'skipped', message, row);
  }

  mend(line: number, message: string, row: Sign = {}): void {
    this.report(line, 'mended', message, row);
  }

  warn(message: string): void {
    if (!this.warned.has(message)) this.options.onWarning?.(`${this.file}: ${message}`);
    this.warned.add(message);
  }

  error(line: number | undefined, message: string, row: Sign = {}): InputError {
    const place = placeText({ file: this.file, line, column: row.column });
    return new InputError(`${place}: ${this.placed(message, row)}`);
  }

  private report(
    line: number | undefined,
    outcome: Problem['outcome'],
    text: string,
    row: Sign,
  ): void {
    const [{ column }, message] = [row, this.placed(text, row)];
    this.options.onProblem?.({
      file: this.file,
      line,
      ...(column && { column }),
      outcome,
      message,
    });
  }

  private placed(message: string, { column, id }: Sign): string {
    if (this.sheet !== undefined) return `in the sheet ${quoted(this.sheet)}, ${message}`;
    return column && id !== undefined ? `in the row ${quoted(id)}, ${message}` : message;
  }
}
