// A workbook's cell as the spreadsheet shows it.
import { format } from 'numfmt';
import { type Run, textOfRuns } from '../../documents/runs';
import type { XmlEvent } from '../../files/office';
import type { Reading } from '../../files/reading';

/**
 * The number formats that a workbook may use without spelling them out.
 * Dates become ISO, and money is in US English.
 */
export const BUILT_IN_FORMATS: Record<string, string> = {
  1: '0',
  2: '0.00',
  3: '#,##0',
  4: '#,##0.00',
  5: '"$"#,##0_);("$"#,##0)',
  6: '"$"#,##0_);[Red]("$"#,##0)',
  7: '"$"#,##0.00_);("$"#,##0.00)',
  8: '"$"#,##0.00_);[Red]("$"#,##0.00)',
  9: '0%',
  10: '0.00%',
  11: '0.00E+00',
  12: '# ?/?',
  13: '# ??/??',
  14: 'yyyy-mm-dd',
  15: 'd-mmm-yy',
  16: 'd-mmm',
  17: 'mmm-yy',
  18: 'h:mm AM/PM',
  19: 'h:mm:ss AM/PM',
  20: 'h:mm',
  21: 'h:mm:ss',
  22: 'yyyy-mm-dd h:mm',
  37: '#,##0_);(#,##0)',
  38: '#,##0_);[Red](#,##0)',
  39: '#,##0.00_);(#,##0.00)',
  40: '#,##0.00_);[Red](#,##0.00)',
  41: '_(* #,##0_);_(* (#,##0);_(* "-"_)',
  42: '_("$"* #,##0_);_("$"* (#,##0);_("$"* "-"_)',
  43: '_(* #,##0.00_);_(* (#,##0.00);_(* "-"??_)',
  44: '_("$"* #,##0.00_);_("$"* (#,##0.00);_("$"* "-"??_)',
  45: 'mm:ss',
  46: '[h]:mm:ss',
  47: 'mm:ss.0',
  48: '##0.0E+0',
};

/** Days from Excel's 1900 calendar to the 1904 one of old Macs. */
const DAYS_TO_1904 = 1462;

export interface Shared {
  strings: string[];
  /** The number format of each cell style. */
  formats: (string | undefined)[];
  from1904: boolean;
}

const POSITIONS: Record<string, Run['position']> = { superscript: 'raised', subscript: 'lowered' };

/** The text of a string, whose runs may be raised, lowered or struck out. */
export class RichText {
  private readonly runs: Run[] = [];
  private look: { position?: Run['position']; struck?: boolean } = {};
  private phonetic = false;

  constructor(private readonly reading: Reading) {}

  see(event: XmlEvent): void {
    const { name } = event;
    if (event.kind === 'text') {
      if (name !== 't' || this.phonetic) return;
      if (this.look.struck) this.reading.warn('words that are struck out in a cell were left out.');
      else this.runs.push({ text: event.text, position: this.look.position });
    } else if (name === 'rPh') this.phonetic = event.kind === 'open';
    else if (name === 'r') this.look = {};
    else if (event.kind === 'close') return;
    else if (name === 'vertAlign') this.look.position = POSITIONS[event.attribute('val') ?? ''];
    else if (name === 'strike')
      this.look.struck = !/^(0|false)$/.test(event.attribute('val') ?? '');
  }

  /** What was seen since the last time. */
  take(): string {
    const runs = this.runs.splice(0);
    return runs.length === 1 ? runs[0]!.text : textOfRuns(runs);
  }
}

export function shown(
  { type, style, value }: { type: string; style: number; value: string },
  shared: Shared,
): string {
  if (value === '') return '';
  if (type === 'b') return value === '1' ? 'TRUE' : 'FALSE';
  if (type === 'n' && Number.isFinite(Number(value))) {
    const [number, code = 'General'] = [Number(value), shared.formats[style]];
    // General would round to what fits a narrow column; 15 digits are what a cell holds.
    if (/^(general|@)$/i.test(code)) return String(Number(number.toPrecision(15)));
    const days =
      shared.from1904 && /[dy]/i.test(code.replace(/".*?"|\[.*?\]/g, '')) ? DAYS_TO_1904 : 0;
    return format(code, number + days, { throws: false, invalid: value }).trim();
  }
  return (type === 's' ? (shared.strings[Number(value)] ?? '') : value)
    .replace(/_x([\dA-F]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .replace(/\r\n?/g, '\n');
}
