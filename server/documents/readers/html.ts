import { decodeHTML } from 'entities';
import { htmlTagNames } from 'html-tag-names';

const ELEMENTS = new Set(htmlTagNames.flatMap((name) => [name, name.toUpperCase()]));

/**
 * The words of a piece of HTML. A `<` that opens no tag stays, as in "x < y", "a<b and c>d" or
 * "List<String>".
 */
export function textOfHtml(html: string): string {
  return decodeHTML(
    html
      .replace(/<!--.*?(-->|$)|<(script|style|pre)\b.*?(<\/\2>|$)/gis, '')
      .replace(/<(br|\/p|\/h\d|\/div|\/li|\/t[dh])\b[^<>]*>/gi, ' ')
      .replace(/(?<=\d)<sup>(?=[-−–+\d])/gi, '^')
      .replace(/<\/?[a-z][\w:-]*(\s[^<>=]*=[^<>]*|\s+(open|hidden)|\s*\/?)>/gi, (tag) =>
        /^<\w+>$/.test(tag) && !ELEMENTS.has(tag.slice(1, -1)) ? tag : '',
      ),
  );
}
