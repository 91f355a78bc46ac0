import { passagesIn } from '../documents/passages';
import type { Passage } from '../records/example';
import { isProseLayout, type ProseLayout, type ReadOptions } from '../records/read-options';
import { InputError } from '../system/errors';
import { causeOf, type Recognised, recognisedAt } from './detect';

/** The same, but a damaged document does not keep its folder shut. */
export function passagesFound(found: Recognised, layout: ProseLayout): Promise<Passage[]> {
  return passagesIn(found.reading, layout).catch((error: unknown) => {
    found.reading.warn(`left out: ${causeOf(error, found)}`);
    return [];
  });
}

/** The passages of a document, or of all those in a folder. */
export async function readProse(path: string, options: ReadOptions = {}): Promise<Passage[]> {
  const documents: Passage[][] = [];
  for await (const found of recognisedAt(path, options)) {
    if (found.layout && isProseLayout(found.layout)) {
      documents.push(await passagesFound(found, found.layout));
      continue;
    }
    const cause = found.layout ? 'it is a dataset, not prose.' : found.refusal;
    if (found.named) throw found.reading.error(undefined, cause);
    found.reading.warn(`left out: ${cause}`);
  }
  if (documents.length === 0) {
    throw new InputError(
      `${path}: it holds no document, such as plain text, Markdown, HTML, Word (.docx) or PDF.`,
    );
  }
  return documents.flat();
}
