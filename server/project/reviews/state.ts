import { isDeepStrictEqual } from 'node:util';
import { findAnswer } from '../../language/span';
import type { Check } from '../../records/check';
import type { Example } from '../../records/example';
import { readersEditOf } from './answer';
import type { Edit } from './edit';
import type { DecisionEntry, QuestionEntry, Wording } from './entry';

export type Verdict = DecisionEntry['status'];

/** The decisions on one question, by their ids: a merge in git may repeat a line. */
export type History = ReadonlyMap<string, DecisionEntry>;

/** A question as its decisions have left it. */
export interface Review {
  set: string;
  /** Its passage is not for git, so it is in this clone alone. */
  local?: true;
  /** The id of the dataset row that it was written for. */
  rowId?: string;
  /** `disputed`: decisions made without knowledge of each other disagree. */
  status: Verdict | 'disputed';
  /** It was rejected because its source no longer bears it out, and not by an author. */
  outdated?: true;
  /** It was accepted unread, with all that passed the check. */
  inBulk?: true;
  /** The question with the author's edit, if there is one. Its id is the review's. */
  record: Example & Wording;
  /** The wording before the edit. Absent where there is no edit, as is an unchanged passage. */
  suggestion?: Wording & { passage?: string };
  /** Whether the model saw only a window of the passage. */
  truncated: boolean;
  /** Absent where no reader has seen the question as it now stands. */
  check?: Check;
  /** The edit that takes the reader's answer. Absent where the reader has none to offer. */
  readersEdit?: Edit;
  /** The model's wordings for this answer, its first choice first. Absent where it had just one. */
  wordings?: { question: string; check?: Check }[];
  /** The decisions that nothing has replaced, oldest first. */
  decisions: Pick<DecisionEntry, 'id' | 'at' | 'by' | 'status' | 'edit'>[];
}

export function reviewOf(entry: QuestionEntry, history: History | undefined): Review {
  const standing = history ? standingIn(history).map((each) => originalOf(each, history)) : [];
  const latest = standing.sort(byTime).at(-1);
  const agreed = standing.every(
    ({ status, edit }) => status === latest?.status && isDeepStrictEqual(edit, latest.edit),
  );
  const { passage, components, source, split, columns, ...suggestion } = entry.record;
  const edit = latest?.edit;
  const { question } = edit ?? suggestion;
  const wordings = wordingsOf(entry, edit);
  // An alternative is as much the model's work as its first choice.
  const unedited = wordings.find((wording) => wording.question === question);
  const record: Review['record'] = {
    id: entry.id,
    ...(edit ?? suggestion),
    passage: edit?.passage ?? passage,
    ...(components && { components }),
    ...(source && { source }),
    ...(split && { split }),
    ...(columns && { columns }),
    origin: !unedited && entry.origin === 'model' ? 'edited' : entry.origin,
    ...(entry.writer !== undefined && { writer: entry.writer }),
  };
  // The passage may have followed its source since the answer was placed in it.
  const { answer = '', answerStart } = record;
  if (answerStart !== undefined && !record.passage.startsWith(answer, answerStart))
    record.answerStart = findAnswer(record.passage, answer, answerStart)?.start;
  const readersEdit = readersEditOf(record, unedited?.check);
  return {
    set: entry.set,
    ...(entry.rowId !== undefined && { rowId: entry.rowId }),
    status: agreed ? (latest?.status ?? 'pending') : 'disputed',
    ...(agreed && latest?.outdated && { outdated: true }),
    ...(agreed && latest?.status === 'accepted' && latest.step !== undefined && { inBulk: true }),
    record,
    ...(edit && {
      suggestion: { ...suggestion, ...(edit.passage !== undefined && { passage }) },
    }),
    truncated: entry.truncated ?? false,
    ...(unedited?.check && { check: unedited.check }),
    ...(readersEdit && { readersEdit }),
    ...(wordings.length > 1 && { wordings }),
    decisions: standing.map(({ id, at, by, status, edit }) => ({ id, at, by, status, edit })),
  };
}

/** The model's wordings, and their checks, hold only while nothing but the question is edited. */
function wordingsOf(
  { record, check, alternatives = [] }: QuestionEntry,
  edit: DecisionEntry['edit'],
): NonNullable<Review['wordings']> {
  const inputOf = (wording: Wording & { passage?: string }): unknown[] => [
    wording.format,
    wording.passage ?? record.passage,
    wording.answer,
    wording.distractors,
  ];
  const holds = !edit || isDeepStrictEqual(inputOf(edit), inputOf(record));
  return holds ? [{ question: record.question, check }, ...alternatives] : [];
}

/** The entries that no other replaces. */
export function standingIn(history: History): DecisionEntry[] {
  const entries = [...history.values()];
  const replaced = new Set(entries.flatMap(({ replaces }) => replaces));
  return entries.filter(({ id }) => !replaced.has(id));
}

/** The decision that an entry stands for: itself, or the one that an undo has put back. */
export function originalOf(entry: DecisionEntry, history: History): DecisionEntry {
  return (entry.restores === undefined ? undefined : history.get(entry.restores)) ?? entry;
}

export function byTime(a: { at: string }, b: { at: string }): number {
  return Date.parse(a.at) - Date.parse(b.at);
}
