import type { TextLayout } from '../records/read-options';

const BY_EXTENSION = new Map<string, TextLayout>([
  ['md', 'markdown'],
  ['markdown', 'markdown'],
  ['mdx', 'mdx'],
]);

/**
 * The kind of document that a text file's name or start shows it to be. Plain text is never the
 * answer, since only the lack of any other layout shows that.
 */
export function documentLayoutOf(extension: string, head: string): TextLayout | undefined {
  return BY_EXTENSION.get(extension) ?? (head.startsWith('---\ntitle:') ? 'markdown' : undefined);
}
