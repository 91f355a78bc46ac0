import { decodeHTML } from 'entities';

/** The words of a piece of HTML. A `<` that opens no tag, as in "x < y" or "a<b and c>d", stays. */
export function withoutHtml(html: string): string {
  return decodeHTML(
    html
      .replace(/<!--.*?(-->|$)|<(script|style|pre)\b.*?(<\/\2>|$)/gis, '')
      .replace(/<(br|\/p|\/h\d|\/div|\/li|\/t[dh])\b[^<>]*>/gi, ' ')
      .replace(/(?<=\d)<sup>(?=[-−–+\d])/gi, '^')
      .replace(/<\/?[a-z][\w:-]*(\s[^<>=]*=[^<>]*|\s+(open|hidden)|\s*\/?)>/gi, ''),
  );
}
