import { escapeUTF8 } from 'entities';
import type { Example } from '../../../records/example';

/** Text as XML or HTML spells it. XML cannot hold most control characters, so they become spaces. */
export function xml(text: string): string {
  return escapeUTF8(text.replace(/[^\P{Cc}\t\n\r\x7f-\x9f]|[\ufffe\uffff]/gu, ' ')).replaceAll(
    '&apos;',
    "'",
  );
}

/** The same on one line, with its line breaks and indents kept for a browser. */
export function html(text: string): string {
  return xml(text)
    .replace(/\r\n?|\n/g, '<br>')
    .replaceAll('\t', ' ')
    .replace(/(?<= |<br>) /g, '&#160;');
}

/** A row's passage, with its answer in bold where that is a span. */
export function passageHtml({ passage, answer = '', answerStart: start }: Example): string {
  if (start === undefined || !answer || !passage.startsWith(answer, start)) return html(passage);
  const [before, after] = [passage.slice(0, start), passage.slice(start + answer.length)];
  return `${html(before)}<b>${html(answer)}</b>${html(after)}`;
}
