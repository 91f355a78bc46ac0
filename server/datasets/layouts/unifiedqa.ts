import type { Reading } from '../../files/reading';
import { linesOf } from '../../files/text';
import { tabbedCells } from '../containers/delimited';
import type { Row } from '../row';
import { inlineChoices } from '../rows/options';

export function looksLikeUnifiedQa(head: string): boolean {
  const lines = head.split('\n', 10).filter((line) => line.trim() !== '');
  const fitting = lines.filter(
    (line) => /^[^\t]*\\n/.test(line) && line.trim().split('\t').length === 2,
  );
  return fitting.length > lines.length / 2;
}

/** UnifiedQA: `question \n (A) option (B) option \n passage`, a tab, and the answer's text. */
export async function* unifiedQaRows(reading: Reading): AsyncGenerator<Row> {
  for await (const { text, line } of linesOf(reading)) {
    if (text.trim() === '') continue;
    const [input = '', answer, ...extra] = tabbedCells(text);
    const [question, ...parts] = input.split('\\n').map((part) => part.trim());
    if (extra.length > 0 || parts.length === 0) {
      reading.skip(line, 'this line is not "question \\n passage", a tab, and the answer.');
      continue;
    }
    const inline = parts.map(inlineChoices);
    const at = inline.findIndex((found) => found?.before === '');
    const passage = parts.filter((_, other) => other !== at).join('\n');
    const options = inline[at]?.choices.map((choice) => choice.text);
    yield {
      fields: { question, passage, answer, options, format: options && 'multichoice' },
      line,
    };
  }
}
