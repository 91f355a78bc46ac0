import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { frontmatterFromMarkdown } from 'mdast-util-frontmatter';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { frontmatter } from 'micromark-extension-frontmatter';
import { gfm } from 'micromark-extension-gfm';
import { textOfHtml } from './html';
import type { Block } from '../blocks';
import { wordsOf as wordsOfBlock } from '../tables';
import { joinedItems, unwrapped } from '../wording';

/** Kramdown's `{: #id .class key="value"}` and `{:toc}`, but not a format such as `{:.2f}`. */
const ATTRIBUTE_LIST = /\{: ?(?:[#.][a-z_]|[\w-]+=|toc\b)[^{}]*\}/gi;
/** Pandoc's `{#id}`, `{.class}` and `{-}`, at the end of a heading. */
const HEADING_ATTRIBUTES = /\{ ?(?:[#.][^{}]*|-)\}\s*$/;
/** What opens or closes a callout: GitHub's `[!NOTE]`, and the lines `:::tip` and `!!! note`. */
const CALLOUT = /^(?:\[![a-z]+\][+-]?|:::.*|!!! [a-z]+(?: ".*")?$)/gim;

export function markdownBlocks(text: string): Block[] {
  const tree = fromMarkdown(text, {
    extensions: [frontmatter(['yaml', 'toml']), gfm()],
    mdastExtensions: [frontmatterFromMarkdown(['yaml', 'toml']), gfmFromMarkdown()],
  });
  // The parser counts from after a byte order mark.
  const shift = text.startsWith('\ufeff') ? 1 : 0;
  return blocksOf(tree).map((block) => ({
    ...(headingOf(block) ?? proseOf(block)),
    start: block.position!.start.offset! + shift,
    end: block.position!.end.offset! + shift,
  }));
}

/** Code and rules are blocks too, though without words: they part a lead-in from a later list. */
function blocksOf(node: Nodes): Nodes[] {
  if (node.type === 'root') return node.children.flatMap(blocksOf);
  if (node.type !== 'blockquote' && node.type !== 'footnoteDefinition') return [node];
  // A heading in here says nothing of the text that follows outside.
  return node.children.filter(({ type }) => type !== 'heading').flatMap(blocksOf);
}

/** The front matter's title is a first level-1 heading, so a later one takes its place. */
function headingOf(node: Nodes): Block | undefined {
  if (node.type === 'heading') {
    return {
      kind: 'heading',
      text: unwrapped(wordsOf(node).replace(HEADING_ATTRIBUTES, '')),
      level: node.depth,
    };
  }
  if (node.type === 'html') {
    const depth = /^\s*<h([1-6])\b(?:(?!<\/h\d).)*<\/h\1>\s*$/is.exec(node.value)?.[1];
    return depth
      ? { kind: 'heading', text: unwrapped(wordsOf(node)), level: Number(depth) }
      : undefined;
  }
  return ['yaml', 'toml'].includes(node.type) && 'value' in node
    ? { kind: 'heading', text: titleIn(node.value), level: 1 }
    : undefined;
}

/** The one field that is needed. Front matter is often a template that no YAML parser accepts. */
function titleIn(frontMatter: string): string {
  const field = /^title[ \t]*[:=][ \t]*(?:[>|][+-]?)?(.*(?:\r?\n[ \t]+.*)*)/im.exec(frontMatter);
  const value = unwrapped(field?.[1] ?? '');
  const quoted = /^(["'])(.*)\1(?: #.*)?$/.exec(value)?.[2]?.replace(/\\(")|'(')/g, '$1$2');
  return unwrapped(textOfHtml(quoted ?? value.replace(/ #.*/, '')).replaceAll('`', ''));
}

function proseOf(node: Nodes): Block {
  if (node.type === 'list') return { kind: 'list', items: node.children.map(wordsOf) };
  if (node.type !== 'table') return { kind: 'paragraph', text: wordsOf(node) };
  const rows = node.children.map((row, at) =>
    row.children.map((cell) => ({ content: wordsOf(cell), header: at === 0 })),
  );
  return { kind: 'table', rows };
}

function wordsOf(node: Nodes): string {
  switch (node.type) {
    case 'text':
      return node.value.replace(ATTRIBUTE_LIST, '');
    case 'inlineCode':
      return node.value;
    case 'paragraph': {
      const words = runningText(node.children);
      return node.children[0]?.type === 'inlineCode' ? words : words.replace(CALLOUT, '');
    }
    case 'break':
      return ' ';
    case 'html':
      return textOfHtml(node.value);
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
      return wordsOfBlock(proseOf(node));
    default:
      return 'children' in node ? runningText(node.children) : '';
  }
}

function runningText(nodes: Nodes[]): string {
  const pieces = nodes.map(wordsOf);
  const raises = (node: Nodes): boolean => node.type === 'html' && /^<sup>$/i.test(node.value);
  return pieces
    .map((piece, at) =>
      raises(nodes[at]!) ? (/\d$/.test(pieces[at - 1] ?? '') ? '^' : '') : piece,
    )
    .join('');
}
