import { FORMATS } from '../example';
import { type Fields, isFields } from '../reading';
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

/** The remarks that a record was read with, or that a command gave it. */
export function remarksOn(record: object): Fields {
  return Object.fromEntries(
    REMARKS.flatMap((name) => {
      const value = (record as Fields)[name];
      return value === undefined ? [] : [[name, value]];
    }),
  );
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
      : ours && REMARKS.some((remark) => remark === name);
  const entries = Object.entries(row);
  // Tables and Hugging Face give every row every column, with null where it had none.
  const given = entries.filter((entry) => isRemark(entry) && entry[1] !== null);
  return {
    fields: Object.fromEntries(entries.filter((entry) => !isRemark(entry))),
    remarks: Object.fromEntries(given),
  };
}
