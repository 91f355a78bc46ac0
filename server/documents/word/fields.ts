// A field is an instruction, which is never printed, and then its result, which is.
import { fraction, type Part, root } from '../formulas';
import { shownIn } from '../symbols';

/** Contents, an index, or the references that Word, Zotero, Mendeley or EndNote list. */
const LISTING = /^\s*(?:TOC|TOA|INDEX|BIBLIOGRAPHY|NOTEREF|ADDIN.{0,40}(?:_BIBL|REFLIST))/i;
const CITATION = /^\s*(?:CITATION|ADDIN.{0,40}(?:CITE|CITATION))/i;
/** A citation in any other form, such as "Smith (2019)", is a part of its sentence. */
const CITATION_MARK = /^\s*(?:\([^()]*\)|\[.*\]|[\d,–\s-]+)\s*$/;

export interface Field {
  instruction: string;
  /** The parts of its result so far. Absent while its instruction lasts. */
  result?: Part[];
}

/** The fields that are open at a place in the document. One may last for many paragraphs. */
export class Fields {
  private readonly open: Field[] = [];

  /** Whether what is read now is left out. */
  get hiding(): boolean {
    return this.open.some(({ instruction, result }) => !result || LISTING.test(instruction));
  }

  begin(): void {
    this.open.push({ instruction: '' });
  }

  instruct(text: string): void {
    const field = this.open.at(-1);
    if (field) field.instruction += text;
  }

  separate(): void {
    const field = this.open.at(-1);
    if (field) field.result = [];
  }

  note(part: Part): void {
    for (const { instruction, result } of this.open)
      if (CITATION.test(instruction)) result?.push(part);
  }

  /** Empties a citation's parts, and gives what Word draws for a field that has no result. */
  end(): { drawn?: Part; wasCitation?: boolean } {
    const { instruction = '', result = [] } = this.open.pop() ?? {};
    if (!CITATION_MARK.test(result.map(({ text }) => text).join('')))
      return { drawn: drawnFor(instruction.trim()) };
    for (const part of result) part.text = '';
    return { wasCitation: true };
  }
}

/** Before Word had equations it had "EQ \f(3,4)", and worksheets still use that. */
function drawnFor(instruction: string): Part | undefined {
  const symbol = /^SYMBOL\s+(\w+)(?:.*\\f\s*"([^"]+)")?/i.exec(instruction);
  if (symbol) return { text: shownIn(symbol[2] ?? '', String.fromCharCode(Number(symbol[1]))) };
  if (!/^EQ\s/i.test(instruction)) return undefined;
  const source = instruction.slice(3).trim();
  // Brackets that are done with are set aside, so that the innermost switch is always plain.
  const aside = (text: string): string => text.replaceAll('(', '⟮').replaceAll(')', '⟯');
  const back = (text: string): string => text.replaceAll('⟮', '(').replaceAll('⟯', ')').trim();
  const innermost = /((?:\\[a-z]+\d*(?:\\[^a-z])? ?)*)\(([^()]*)\)/gi;
  let text = source;
  for (let before = ''; text !== before;) {
    before = text;
    text = text.replace(innermost, (_, switches: string, inside: string, at: number) => {
      const terms = inside.split(inside.includes(';') ? ';' : ',').map(back);
      const [first = '', second] = terms;
      const isAll = at === 0 && before.endsWith(`${inside})`);
      if (/^\\f/i.test(switches)) {
        const quotient = fraction(first, second ?? '');
        return aside(isAll ? quotient : `(${quotient})`);
      }
      if (/^\\r/i.test(switches)) return aside(second ? root(first, second) : root('', first));
      const mark = /\\up/i.test(switches) ? '^' : /\\do/i.test(switches) ? '_' : '';
      return aside(mark && /^\w+$/.test(inside) ? mark + inside : `${mark}(${inside})`);
    });
  }
  return { text: back(text), shape: /^\\f/i.test(source) ? 'fraction' : 'scripted' };
}
