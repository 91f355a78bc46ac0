import type { VNode } from 'preact';
import { post } from '../../host';
import { figure } from '../../parts';
import type { Drift } from '../messages';

interface Props {
  drift: Drift;
  onShow: (ids: string[]) => void;
}

/** Says that a set's documents have changed, and offers the update. */
export function DriftNote({ drift: { set, questions, newPassages }, onShow }: Props): VNode {
  const news = [
    questions.length > 0 &&
      `${figure(questions.length)} ${questions.length === 1 ? 'question is' : 'questions are'} affected`,
    newPassages > 0 &&
      `${figure(newPassages)} new ${newPassages === 1 ? 'passage has' : 'passages have'} no question`,
  ];
  return (
    <div class="note drift">
      The documents of “<bdi>{set}</bdi>” have changed: {news.filter(Boolean).join(', and ')}.{' '}
      {questions.length > 0 && (
        <button class="link" onClick={() => onShow(questions)}>
          Show Them
        </button>
      )}{' '}
      <button onClick={() => post({ type: 'run', command: 'updateSet', set })}>Update</button>
    </div>
  );
}
