import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Decision, Edit, Review, Verdict } from '../../server/protocol';
import { FORMAT_NAMES, SourceLink } from '../parts';
import { EditForm } from './edit-form';
import { Passage } from './passage';

const STATUS_NAMES = {
  pending: 'To review',
  accepted: 'Accepted',
  rejected: 'Rejected',
  disputed: 'Disputed',
};

interface Props {
  review: Review;
  save?: { refusal?: string };
  onDecide: (decision: Decision) => void;
  /** The author has dropped an edit, and so has no more use for its refusal. */
  onGiveUp: () => void;
}

export function Card({ review, save, onDecide, onGiveUp }: Props): VNode {
  const { record, status, suggestion, decisions } = review;
  const [editing, setEditing] = useState(false);
  const card = useRef<HTMLElement>(null);
  const closeForm = (): void => {
    // The focused field is about to go, and the keyboard's place must not go with it.
    if (card.current?.contains(document.activeElement)) card.current.focus();
    setEditing(false);
  };
  // The form closes when its decision is saved, and keeps the typing when it is refused.
  useEffect(() => {
    if (!save && editing) closeForm();
  }, [save]);

  const decide = (status: Verdict, edit?: Edit): void => onDecide({ id: record.id, status, edit });
  /** Pressing the verdict that stands takes it back. */
  const verdict = (wanted: Verdict, label: string): VNode => (
    <button
      class={wanted === 'accepted' && status === 'pending' ? 'primary' : undefined}
      onClick={() => decide(status === wanted ? 'pending' : wanted)}
    >
      {status === wanted ? 'Undo' : label}
    </button>
  );

  return (
    <article class={`card ${status}`} aria-label={record.question} tabIndex={-1} ref={card}>
      <div class="facts">
        <strong class="status" aria-live="polite">
          {STATUS_NAMES[status]}
        </strong>
        <span>{FORMAT_NAMES[record.format]}</span>
        {suggestion && <span>Edited</span>}
        {review.truncated && <span>The model saw part of the passage</span>}
        {record.source && <SourceLink {...record.source} />}
      </div>
      {editing ? (
        <EditForm
          record={record}
          onSave={(edit) => decide('accepted', edit)}
          onCancel={() => {
            closeForm();
            onGiveUp();
          }}
        />
      ) : (
        <>
          <h2>{record.question}</h2>
          <ul class="options">
            <li class="answer">
              <span class="label">Answer</span> {record.answer}
            </li>
            {record.distractors.map((option) => (
              <li key={option}>
                <span class="label">Wrong</span> {option}
              </li>
            ))}
          </ul>
        </>
      )}
      {save?.refusal && (
        <p class="note failed" role="alert">
          {save.refusal}
        </p>
      )}
      <Passage record={record} />
      {suggestion && (
        <p class="quiet">
          The model wrote: {suggestion.question} ({suggestion.answer})
        </p>
      )}
      {status === 'disputed' && (
        <ul class="dispute">
          {decisions.map(({ id, by, status, edit }) => (
            <li key={id}>
              {by}: {STATUS_NAMES[status]}
              {edit && `, as "${edit.question}" (${edit.answer ?? ''})`}
            </li>
          ))}
        </ul>
      )}
      {!editing && (
        <div class="actions">
          {verdict('accepted', 'Accept')}
          <button onClick={() => setEditing(true)}>Edit</button>
          {verdict('rejected', 'Reject')}
        </div>
      )}
    </article>
  );
}
