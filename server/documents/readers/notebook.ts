import { LIMITS, megabytes } from '../../files/limits';
import type { Block } from '../blocks';
import { Refusal } from '../refusal';
import { markdownBlocks } from './markdown/markdown';

interface NotebookCell {
  cell_type?: unknown;
  source?: unknown;
}

/** A notebook's Markdown cells. Their ranges are those of the JSON that holds them. */
export function notebookBlocks(json: string): Block[] {
  let [searched, length] = [0, 0];
  return cellsOf(json).flatMap((cell): Block[] => {
    const pieces = [cell?.source].flat().filter((piece) => typeof piece === 'string');
    if (cell?.cell_type !== 'markdown') return [{ kind: 'gap' }];
    const text = pieces.join('');
    if ((length += text.length) > LIMITS.markupLength) {
      throw new Refusal(`its Markdown is over ${megabytes(LIMITS.markupLength)}. Split it.`);
    }
    const offsets = text ? offsetsOf(text, json, searched) : [];
    searched = offsets.at(-1) ?? searched;
    return moved(markdownBlocks(text), (offset) => offsets[offset] ?? searched);
  });
}

function cellsOf(json: string): (NotebookCell | null)[] {
  let cells: unknown;
  try {
    cells = (JSON.parse(json) as { cells?: unknown } | null)?.cells;
  } catch {
    throw new Refusal(
      'it is not valid JSON, as a notebook is. Look for a cut end or a merge conflict.',
    );
  }
  if (Array.isArray(cells)) return cells as (NotebookCell | null)[];
  throw new Refusal('it has no list of cells. Open it in Jupyter, and save it again.');
}

/** Where each character of a cell's text stands in the JSON, and lastly where the text ends. */
function offsetsOf(text: string, json: string, from: number): number[] {
  const key = /"source"\s*:\s*\[?\s*/g;
  const string = /("[^"\\]*(?:\\.[^"\\]*)*")\s*,?\s*/y;
  for (key.lastIndex = from; key.test(json);) {
    const offsets: number[] = [];
    string.lastIndex = key.lastIndex;
    for (let found; (found = string.exec(json));) {
      const [typed, index] = [found[1]!, found.index];
      if (!text.startsWith(JSON.parse(typed) as string, offsets.length)) break;
      let at = 1;
      for (; at < typed.length - 1; at += typed[at] !== '\\' ? 1 : typed[at + 1] === 'u' ? 6 : 2)
        offsets.push(index + at);
      if (offsets.length === text.length) return [...offsets, index + at];
    }
  }
  return [json.length];
}

function moved(blocks: Block[], offsetOf: (offset: number) => number): Block[] {
  for (const block of blocks) {
    const cells = block.kind === 'table' ? [...new Set(block.rows.flat())] : [];
    for (const placed of [block, ...cells])
      [placed.start, placed.end] = [offsetOf(placed.start ?? 0), offsetOf(placed.end ?? 0)];
    for (const { content } of cells) if (typeof content !== 'string') moved(content, offsetOf);
  }
  return blocks;
}
