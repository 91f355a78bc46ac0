import type { TextLayout } from '../records/read-options';
import { TIMING } from './readers/subtitles';

const EXTENSIONS: [TextLayout, RegExp][] = [
  ['markdown', /^(?:md|markdown|mdown|mkd|[qr]md)$/],
  ['mdx', /^mdx$/],
  ['html', /^x?html?$/],
  ['rst', /^re?st$/],
  ['latex', /^(?:tex|latex|ltx)$/],
  ['notebook', /^ipynb$/],
  ['subtitles', /^(?:srt|vtt)$/],
];

/**
 * The kind of document that a text file's name or start shows it to be. Plain text is never the
 * answer, since only the lack of any other layout shows that.
 */
export function documentLayoutOf(extension: string, head: string): TextLayout | undefined {
  const named = EXTENSIONS.find(([, names]) => names.test(extension))?.[0];
  // A web page that is named as a dataset is a download that failed.
  if (named || !['', 'txt', 'text'].includes(extension)) return named;
  const start = head.slice(0, 2000).trimStart();
  if (/^(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b/i.test(start)) return 'html';
  if (/^(?:%.*\s+)*\\documentclass\b/.test(start)) return 'latex';
  return /^WEBVTT\b/.test(start) || TIMING.test(start.replace(/^\d+\s*\n/, ''))
    ? 'subtitles'
    : undefined;
}
