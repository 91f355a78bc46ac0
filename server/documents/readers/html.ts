import { decodeHTML } from 'entities';
import type { Block } from '../blocks';
import { withoutLiterals } from '../citations';
import { wordsOf } from '../tables';
import { Page } from './page/page';
import { closedIn, isTag } from './page/tags';

export function htmlBlocks(html: string, page = new Page({ ofSite: true })): Block[] {
  page.write(html, 0);
  return page.end();
}

/**
 * The words of a field that may hold HTML, such as a quiz's question. Its code is kept, and a `<`
 * that opens no tag stays, as in "x < y", "a<b and c>d" or "List<String>".
 */
export function textOfHtml(field: string): string {
  const closed = closedIn(field);
  let tags = Number(field.includes('<!--'));
  const html = field.replace(/<(?!!--)(?:\/?[a-z][^<>]*>)?/gi, (candidate) => {
    if (!isTag(candidate, closed)) return `&lt;${candidate.slice(1)}`;
    tags++;
    return candidate.replace(/^(<\/?)pre\b/i, '$1p');
  });
  if (tags === 0) return decodeHTML(field);
  // As an item of a list, a formula that stands alone is kept too.
  const parts = htmlBlocks(`<ul><li>${html}`, new Page()).flatMap((block) =>
    block.kind === 'list' ? block.items : wordsOf(block),
  );
  return withoutLiterals(parts.filter(Boolean).join(' '));
}
