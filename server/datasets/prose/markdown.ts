import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { frontmatterFromMarkdown } from 'mdast-util-frontmatter';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { frontmatter } from 'micromark-extension-frontmatter';
import { gfm } from 'micromark-extension-gfm';
import { withoutHtml } from './html';
import { caretBetween, joinedItems, type Paragraph, tableAsText, unwrapped } from './paragraphs';

export function markdownParagraphs(text: string): Paragraph[] {
  const tree = fromMarkdown(text, {
    extensions: [frontmatter(['yaml', 'toml']), gfm()],
    mdastExtensions: [frontmatterFromMarkdown(['yaml', 'toml']), gfmFromMarkdown()],
  });
  // The parser counts from after a byte order mark.
  const shift = text.startsWith('\ufeff') ? 1 : 0;
  return blocksOf(tree).map((block) => ({
    text: unwrapped(wordsOf(block)),
    start: block.position!.start.offset! + shift,
    end: block.position!.end.offset! + shift,
  }));
}

function blocksOf(node: Nodes): Nodes[] {
  if (['paragraph', 'list', 'table', 'html'].includes(node.type)) return [node];
  return 'children' in node && node.type !== 'heading' ? node.children.flatMap(blocksOf) : [];
}

function wordsOf(node: Nodes): string {
  switch (node.type) {
    case 'text':
    case 'inlineCode':
      return node.value;
    case 'break':
      return ' ';
    case 'html':
      return withoutHtml(node.value);
    case 'link': {
      // A bare address is its own target.
      const words = node.children.map(wordsOf).join('');
      return [words, `http://${words}`].includes(node.url) ? '' : words;
    }
    case 'list':
    case 'listItem':
    case 'blockquote':
      return joinedItems(node.children.map(wordsOf));
    case 'table':
      return tableAsText(node.children.map((row) => row.children.map(wordsOf)));
    default:
      return 'children' in node ? runningText(node.children) : '';
  }
}

function runningText(nodes: Nodes[]): string {
  const pieces = nodes.map(wordsOf);
  const raises = (node: Nodes): boolean => node.type === 'html' && /^<sup>$/i.test(node.value);
  return pieces
    .map((piece, at) =>
      raises(nodes[at]!) ? caretBetween(pieces[at - 1] ?? '', pieces[at + 1] ?? '') : piece,
    )
    .join('');
}
