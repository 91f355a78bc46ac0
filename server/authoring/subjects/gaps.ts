// Top Up: a set's missing questions go where it has fewest.
import { stat } from 'node:fs/promises';
import { hasAnswer, passagesOfRows } from '../../generation/request';
import { type Example, type Format, FORMATS, type Passage } from '../../records/example';
import type { Dataset } from '../../records/read-options';
import { InputError } from '../../system/errors';
import { isReallyWithin } from '../../system/paths';
import type { Reporter } from '../../system/reporter';
import { accountant, type Asker, topicKey } from './asker';
import { isBlank, itemsAt, type Kind } from './files';
import type { Held } from './subject';

export interface Material {
  passages: Passage[];
  /** Each has an answer. */
  rows: Example[];
  /** The others, whose passages are among `passages`. */
  unanswered: Example[];
}

/** A folder gives its documents: the datasets in it, such as exports, count only when named. */
export async function materialOf(sources: Dataset[], reporter: Reporter): Promise<Material> {
  const passages: Passage[] = [];
  const rows: Example[] = [];
  const readFrom = new Map<string, Dataset | undefined>();
  for (const source of sources) {
    if (readFrom.has(source.path)) continue;
    const isFolder = (await stat(source.path).catch(() => undefined))?.isDirectory();
    const kinds: Kind[] = isFolder ? ['documents'] : ['documents', 'datasets'];
    try {
      for await (const item of itemsAt(source, kinds, reporter)) {
        if (!readFrom.has(item.file)) {
          const linksOut = isFolder && !(await isReallyWithin(source.path, item.file));
          if (linksOut) reporter.warn(`Left out: ${item.file} links out of its folder.`);
          readFrom.set(item.file, linksOut ? undefined : source);
        }
        if (readFrom.get(item.file) !== source) continue;
        if ('passage' in item) passages.push(item.passage);
        else rows.push(item.row);
      }
    } catch (error) {
      if (sources.length === 1 || !(error instanceof InputError)) throw error;
      reporter.warn(`Left out: ${error.message}`);
    }
  }
  const unanswered = rows.filter((row) => !hasAnswer(row));
  return {
    passages: passages.concat(passagesOfRows(unanswered)),
    rows: rows.filter(hasAnswer),
    unanswered,
  };
}

export async function fillGaps(
  asker: Asker,
  { passages, rows, unanswered }: Material,
  missing: Record<Format, number>,
  reporter: Reporter,
): Promise<void> {
  for (const format of FORMATS) {
    const formats = [format];
    let left = missing[format];
    if (left === 0) continue;
    // The model may refuse a row, or have no new wording for it.
    const open = openRows(rows, format, asker.held);
    while (left > 0 && open.length > 0) left -= await asker.rows(open.splice(0, left), formats);
    if (passages.length > 0) await asker.prose({ passages, formats, count: left }, unanswered);
    else if (left > 0) {
      reporter.warn(
        `The set's sources have no rows left for ${left} ${format} questions. ` +
          'Generate from another file, or lower the target.',
      );
    }
  }
}

/** Rows on which no question stands: those with none of their own first, and then the untried. */
function openRows(rows: Example[], format: Format, held: readonly Held[]): Example[] {
  const tried = new Set(held.map(topicKey));
  const isStanding = accountant(held.filter(({ rejected }) => !rejected).map(topicKey));
  return rows
    .filter((row) => row.format === format && !isStanding(topicKey(row)))
    .map((row) => ({ row, rank: 2 * Number(!isBlank(row)) + Number(tried.has(topicKey(row))) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ row }) => row);
}
