import { passagesOf } from '../../server/documents/passages';
import type { TextLayout } from '../../server/records/read-options';

export const textsIn = (layout: TextLayout, text: string) =>
  passagesOf(text, { layout }).map((passage) => passage.text);

export const topicsIn = (layout: TextLayout, text: string) =>
  passagesOf(text, { layout }).map(({ topic }) => topic);

/** The piece of the original that each passage points at. */
export const originalsIn = (layout: TextLayout, text: string) =>
  passagesOf(text, { layout }).map(({ source }) => text.slice(source!.start, source!.end));
