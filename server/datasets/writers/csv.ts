import { stringify } from 'csv-stringify/sync';
import type { Example } from '../../records/example';
import { guarded, guardedIfFormula } from '../containers/spreadsheet-guard';
import { renamed } from '../rows/own-columns';
import { orderedOptions } from './option-order';
import type { Examples, Writing } from './writer';

const ALWAYS = ['id', 'format', 'passage', 'question', 'answer'] as const;
const WHERE_USED = [
  'explanation',
  'answerStart',
  'answers',
  'references',
  'components',
  'split',
  'origin',
  'writer',
  'reviewer',
  'source',
] as const;

/** The most characters that Excel keeps in a cell. */
const LONGEST_CELL = 32_767;

/** A table with one option a column. Lists and objects are JSON in their cells. */
export async function* csvText(examples: Examples, writing: Writing): AsyncGenerator<string> {
  // A file of a split is there to be loaded for training.
  const guard = writing.settings.isSplit ? guardedIfFormula : guarded;
  const used = new Set<string>();
  const own = new Set<string>();
  let width = 0;
  for await (const example of examples()) {
    for (const field of WHERE_USED) if (example[field] !== undefined) used.add(field);
    for (const name of Object.keys(example.columns ?? {})) own.add(name);
    if (hasOptions(example)) width = Math.max(width, example.distractors.length + 1);
  }
  const later = WHERE_USED.filter(
    (field) => used.has(field) && !(field === 'source' && own.has(field)),
  );
  const ownNames = [...own].map((name) => (later.some((it) => it === name) ? renamed(name) : name));
  const places = Array.from({ length: width }, (_, at) => at);

  // Excel takes a file without a byte order mark for Windows-1252.
  const names = [...ALWAYS, ...places.map((at) => `option ${at + 1}`), ...later, ...ownNames];
  yield `\ufeff${lineOf(names.map(guard))}`;
  for await (const example of examples()) {
    const options = hasOptions(example) ? orderedOptions(example, writing.settings.seed) : [];
    const cellsOf = new Map(Object.entries(example.columns ?? {}));
    const values = [
      ...ALWAYS.map((field) => example[field]),
      ...places.map((at) => options[at]),
      ...later.map((field) => example[field]),
      ...[...own].map((name) => cellsOf.get(name)),
    ];
    const texts = values.map((value) =>
      typeof value === 'string' ? value : value === undefined ? '' : JSON.stringify(value),
    );
    const cells = texts.map((text, at) => (typeof values[at] === 'boolean' ? text : guard(text)));
    if (cells.some((cell, at) => cell !== texts[at])) {
      writing.lose(
        example,
        'an apostrophe keeps a spreadsheet from running or rewriting a cell, and other programs will see it (JSON Lines has none)',
      );
    }
    if (cells.some((cell) => cell.length > LONGEST_CELL)) {
      writing.lose(example, 'a cell is whole in the file, but longer than Excel will show');
    }
    writing.wrote(example, hasOptions(example) ? [] : ['distractors']);
    yield lineOf(cells);
  }
}

function hasOptions({ format, distractors }: Example): boolean {
  return format === 'multichoice' && distractors.length > 0;
}

function lineOf(cells: string[]): string {
  // Some countries' spreadsheets cut at semicolons, which would start a new, unguarded cell.
  return stringify([cells], {
    record_delimiter: 'windows',
    quoted_match: /[;\t\n\r|]/,
  });
}
