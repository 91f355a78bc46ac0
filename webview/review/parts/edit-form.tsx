import type { TargetedEvent, VNode } from 'preact';
import { type Dispatch, useLayoutEffect, useRef } from 'preact/hooks';
import type { Format, Verdict } from '../../../server/protocol';
import { FORMAT_NAMES } from '../../formats';
import { post } from '../../host';
import type { Form } from '../messages';
import type { Action } from '../state';

type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

export function EditForm({ form, dispatch }: { form: Form; dispatch: Dispatch<Action> }): VNode {
  const { kind, record } = form;
  const typed = {
    question: record.question,
    answer: record.answer ?? '',
    /** The answer of a yes/no question is kept apart, so that trying a format loses nothing. */
    truth: record.answer === 'no' ? 'no' : 'yes',
    format: record.format,
    wrong: record.distractors.join('\n'),
    /** That of another answer must not be accepted unread. */
    explanation: isAnswerNew(form) ? '' : (record.explanation ?? ''),
    passage: record.passage,
    ...form.typed,
  };
  const first = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    first.current?.focus();
    first.current?.setSelectionRange(typed.question.length, typed.question.length);
  }, []);
  const bound = (name: keyof typeof typed): object => ({
    value: typed[name],
    onInput: ({ currentTarget: { value } }: TargetedEvent<Field>) =>
      dispatch({ type: 'typed', typed: { [name]: value } }),
  });

  const { question, explanation, passage } = typed;
  const format = typed.format as Format;
  const answer = format === 'boolean' ? typed.truth : typed.answer;
  const save = (status: Verdict): void => {
    if (form.saving) return;
    const { id, answerStart, source, components, split } = record;
    const distractors = typed.wrong.split('\n');
    const edit = { question, answer, answerStart, distractors, explanation, format, passage };
    dispatch({ type: 'form', form: { ...form, saving: true } });
    const written = {
      ...edit,
      local: form.local,
      ...(passage === record.passage && { source, components, split }),
    };
    if (kind === 'write') post({ type: 'write', written, set: form.set });
    else post({ type: 'decide', decision: { id, status, edit } });
  };
  const cancel = (): void => dispatch({ type: 'form', form: undefined });
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing) return;
    if (event.key === 'Escape') cancel();
    const takesEnter = (event.target as Element).matches('button, select, .lines');
    if (event.key !== 'Enter' || (takesEnter && !event.ctrlKey && !event.metaKey)) return;
    event.preventDefault();
    save('accepted');
  };

  return (
    <form
      aria-label={kind === 'write' ? 'A new question' : 'Edit the question'}
      onKeyDown={onKeyDown}
      onSubmit={(event) => event.preventDefault()}
    >
      <label>
        Question
        <textarea dir="auto" ref={first} {...bound('question')} />
      </label>
      <div class="pair">
        <label>
          Answer
          {format === 'boolean' ? (
            <select {...bound('truth')}>
              <option>yes</option>
              <option>no</option>
            </select>
          ) : (
            <input dir="auto" {...bound('answer')} />
          )}
        </label>
        <label>
          Format
          <select {...bound('format')}>
            {Object.entries(FORMAT_NAMES).map(([value, name]) => (
              <option key={value} value={value}>
                {name}
              </option>
            ))}
          </select>
        </label>
      </div>
      {format === 'extractive' && !passage.includes(answer.trim()) && (
        <p class="note">These words are not in the passage, so the question becomes abstractive.</p>
      )}
      {format === 'multichoice' && (
        <label>
          Wrong options, one a line
          <textarea class="lines" dir="auto" {...bound('wrong')} />
        </label>
      )}
      <label>
        Explanation, for a quiz's feedback
        <input dir="auto" {...bound('explanation')} />
      </label>
      <label>
        Passage
        <textarea class="lines" dir="auto" {...bound('passage')} />
      </label>
      {form.refusal && (
        <p class="note failed" role="alert">
          {form.refusal}
        </p>
      )}
      <div class="actions">
        <button type="button" class="primary" onClick={() => save('accepted')}>
          Save and Accept <kbd aria-hidden="true">Enter</kbd>
        </button>
        {kind === 'edit' && (
          <button type="button" onClick={() => save('pending')}>
            Save for Review
          </button>
        )}
        <button type="button" onClick={cancel}>
          Cancel <kbd aria-hidden="true">Esc</kbd>
        </button>
      </div>
    </form>
  );
}

function isAnswerNew({ record, typed }: Form): boolean {
  return [typed?.answer, typed?.truth].some(
    (it) => it !== undefined && it.trim() !== record.answer,
  );
}
