import { FORMATS } from '../../records/example';
import { type Fields, isFields } from '../row';
import { listIn, unpacked } from './cell';

/** What `generate`, `answer`, `augment` and `replay` write beside a record's own fields. */
const REMARKS = [
  'score',
  'truncated',
  'check',
  'alternatives',
  'predicted',
  'reader',
  'augments',
  'task',
  'difficulty',
] as const;

/** An author's column may have such a name too. Ours come with their companions. */
const SIGNS: Record<string, (row: Fields) => boolean> = {
  score: (row) => 'truncated' in row,
  truncated: (row) => typeof row.truncated === 'boolean' || 'score' in row,
  check: (row) => row.check === null || isFields(unpacked(row.check)),
  predicted: (row) => 'reader' in row,
  reader: (row) => 'predicted' in row,
  augments: () => true,
  task: isReplayed,
  difficulty: isReplayed,
};

/** An author grades in words or in whole numbers, and a loss is neither. */
function isReplayed(row: Fields): boolean {
  return 'task' in row && typeof row.difficulty === 'number' && !Number.isInteger(row.difficulty);
}

/** The remarks that a record was read with, or that a command gave it. */
export function remarksOn(record: object): Fields {
  return Object.fromEntries(
    REMARKS.flatMap((name) => {
      const value = (record as Fields)[name];
      return value === undefined ? [] : [[name, value]];
    }),
  );
}

/** For a new question made from a record: its remarks were about the old one. */
export function withoutRemarks<Row extends object>(record: Row): Row {
  const bare = { ...record };
  for (const name of REMARKS) Reflect.deleteProperty(bare, name);
  return bare;
}

/** A row's remarks, apart from the fields that may be a dataset's columns. */
export function remarksApart(row: Fields): { fields: Fields; remarks?: Fields } {
  if (!REMARKS.some((name) => name in row)) return { fields: row };
  const ours = FORMATS.some((format) => format === row.format) && 'distractors' in row;
  // Other datasets call their options "alternatives". Ours are other wordings of the question.
  const members = listIn(unpacked(row.alternatives));
  const wordings = members.every((member) => isFields(member) && 'question' in member);
  const isRemark = ([name]: [string, unknown]): boolean =>
    name === 'alternatives'
      ? wordings && (ours || members.length > 0)
      : ours && Object.hasOwn(SIGNS, name) && SIGNS[name]!(row);
  const entries = Object.entries(row);
  // Tables and Hugging Face give every row every column, with null where it had none.
  const given = entries.filter((entry) => isRemark(entry) && entry[1] !== null);
  return {
    fields: Object.fromEntries(entries.filter((entry) => !isRemark(entry))),
    remarks: Object.fromEntries(given),
  };
}
