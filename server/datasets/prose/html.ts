import { decodeHTML } from 'entities';

/** The words of a piece of HTML. A `<` that opens no tag, as in "x < y", stays. */
export function withoutHtml(html: string): string {
  return decodeHTML(
    html
      .replace(/<!--.*?(-->|$)|<(script|style|pre)\b.*?(<\/\2>|$)/gis, '')
      .replace(/<(br|\/p|\/div|\/li|\/t[dh])\b[^<>]*>/gi, ' ')
      .replace(/<\/?[a-z][^<>]*>/gi, ''),
  );
}
