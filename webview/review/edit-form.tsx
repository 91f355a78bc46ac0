import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Edit, Review } from '../../server/protocol';

interface Props {
  record: Review['record'];
  onSave: (edit: Edit) => void;
  onCancel: () => void;
}

export function EditForm({ record, onSave, onCancel }: Props): VNode {
  const [question, setQuestion] = useState(record.question);
  const [answer, setAnswer] = useState(record.answer ?? '');
  const [wrong, setWrong] = useState(record.distractors.join('\n'));
  const first = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => first.current?.focus(), []);

  const submit = (event: Event): void => {
    event.preventDefault();
    onSave({ question, answer, distractors: wrong.split('\n') });
  };
  const cancelOnEscape = ({ key }: KeyboardEvent): void => {
    if (key === 'Escape') onCancel();
  };
  const leavesPassage = record.format === 'extractive' && !record.passage.includes(answer.trim());

  return (
    <form onSubmit={submit} onKeyDown={cancelOnEscape}>
      <label>
        Question
        <input
          ref={first}
          value={question}
          onInput={(event) => setQuestion(event.currentTarget.value)}
        />
      </label>
      <label>
        Answer
        {record.format === 'boolean' ? (
          <select value={answer} onChange={(event) => setAnswer(event.currentTarget.value)}>
            <option>yes</option>
            <option>no</option>
          </select>
        ) : (
          <input value={answer} onInput={(event) => setAnswer(event.currentTarget.value)} />
        )}
      </label>
      {leavesPassage && (
        <p class="quiet">
          These words are not in the passage, so the question becomes abstractive.
        </p>
      )}
      {record.format === 'multichoice' && (
        <label>
          Wrong options, one a line
          <textarea
            rows={4}
            value={wrong}
            onInput={(event) => setWrong(event.currentTarget.value)}
          />
        </label>
      )}
      <div class="actions">
        <button class="primary" type="submit">
          Save and Accept
        </button>
        <button type="button" onClick={onCancel}>
          Cancel
        </button>
      </div>
    </form>
  );
}
