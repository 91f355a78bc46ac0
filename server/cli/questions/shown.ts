import type { Notice } from '../../jobs/notices';
import { doubtOf } from '../../records/check';
import type { Question } from '../../records/question';
import type { Terminal } from '../terminal';

export function shown({
  question,
  answer = '',
  distractors,
  explanation,
  check,
}: Pick<Question, 'question' | 'answer' | 'distractors' | 'explanation' | 'check'>): string {
  const others = distractors.length > 0 ? `  (not: ${distractors.join('; ')})` : '';
  const reason = explanation ? `   ${explanation}\n` : '';
  const doubt = check && doubtOf(check);
  return `Q: ${question}\nA: ${answer}${others}\n${reason}${doubt === undefined ? '' : `!  ${doubt}\n`}`;
}

/** Prints each question once it is saved in its set. */
export function reviewsTo(terminal: Terminal): (notice: Notice) => void {
  return (notice) => {
    if (notice.kind !== 'review') return;
    const { record, check, rowId = record.id } = notice.review;
    const row = { ...record, id: rowId, check };
    void terminal.printRow(row, shown(row));
  };
}
