import type { VNode } from 'preact';
import { useLayoutEffect, useReducer } from 'preact/hooks';
import { keep, kept, useMessages } from '../host';
import { figure, Notes } from '../parts';
import { type Commands, commandsFor, takeWording } from './commands';
import { useKeys } from './keys';
import type { ToReview } from './messages';
import { CommandButton, Help } from './parts/buttons';
import { Card } from './parts/card';
import { DriftNote } from './parts/drift-note';
import { EditForm } from './parts/edit-form';
import { Toolbar } from './parts/toolbar';
import { useRequests } from './requests';
import { focusList, Rows } from './rows';
import { currentOf, INITIAL, reduce, type State } from './state';

export function Reviewing(): VNode {
  const [state, dispatch] = useReducer(reduce, undefined, restored);
  const { filter, form, details, ids, unreadable } = state;
  const review = currentOf(state);
  const commands = commandsFor(state, dispatch);
  useMessages<ToReview>(dispatch);
  useKeys(state, commands, dispatch);
  const onShown = useRequests(state);
  useLayoutEffect(() => {
    if (filter) keep({ review: { filter, cursor: state.cursor, form } });
  }, [filter, state.cursor, form]);
  // A form or a button that goes must not take the keyboard's place with it.
  useLayoutEffect(() => {
    const keepPlace = (): void => {
      if (!form && document.hasFocus() && document.activeElement === document.body) focusList();
    };
    keepPlace();
    window.addEventListener('focus', keepPlace);
    return () => window.removeEventListener('focus', keepPlace);
  });

  const text = `Lines of the review logs that could not be read: ${unreadable}. The Problems panel lists them.`;
  const notes = unreadable > 0 ? [{ text }, ...state.notes] : state.notes;
  return (
    <main aria-busy={state.generating || state.view.listed === 0}>
      {filter && (
        <Toolbar
          state={state}
          filter={filter}
          commands={commands}
          onFilter={(chosen) => dispatch({ type: 'show', filter: chosen })}
        />
      )}
      {state.drifts
        .filter(({ set }) => !form && set === (filter?.set ?? set))
        .map((drift) => (
          <DriftNote
            key={drift.set}
            drift={drift}
            onShow={(ids) =>
              dispatch({ type: 'show', filter: { state: 'all', set: drift.set, ids } })
            }
          />
        ))}
      <div class="notes">
        <Notes notes={notes} />
        {state.notes.length > 0 && (
          <button class="link" onClick={() => dispatch({ type: 'dismiss' })}>
            Dismiss <kbd aria-hidden="true">Esc</kbd>
          </button>
        )}
      </div>
      <div class="work">
        <div class="current">
          {!form && <Actions state={state} commands={commands} />}
          {form && <EditForm form={form} dispatch={dispatch} />}
          {!form && state.open.help && <Help commands={commands} />}
          {!form && !state.open.help && review && (
            <Card
              key={review.record.id}
              review={review}
              details={details?.id === review.record.id ? details : undefined}
              input={state.open.input}
              commands={commands}
              onWording={(at) => takeWording(review, at, dispatch)}
            />
          )}
          {!form && !state.open.help && ids.length === 0 && (
            <Empty state={state} commands={commands} />
          )}
        </div>
        {ids.length > 0 && (
          <Rows state={state} onShown={onShown} onChoose={(to) => dispatch({ type: 'move', to })} />
        )}
      </div>
    </main>
  );
}

/** The page as a reload of the window left it. */
function restored(): State {
  const { cursor, form } = kept().review ?? {};
  return { ...INITIAL, cursor, form: form && { ...form, saving: false } };
}

interface PartProps {
  state: State;
  commands: Commands;
}

function Empty({ state: { filter, view, tally, generating }, commands }: PartProps): VNode | null {
  if (view.listed === 0 || generating) return null;
  const narrowed = [
    filter?.search,
    filter?.format,
    filter?.finding,
    filter?.passages,
    filter?.ids,
  ].some(Boolean);
  let text = 'No question matches these filters.';
  if (!narrowed && tally?.all === 0) {
    text = 'No questions yet. Select a passage in a document, and run Generate Questions.';
  } else if (!narrowed && filter?.state === 'open') {
    text = 'Nothing is left to review.';
  }
  return (
    <div class="empty">
      <p class="quiet">{text}</p>
      <CommandButton command={commands.write} class="link" />
    </div>
  );
}

/** Above the question, as the editor's notifications cover the foot of the page. */
function Actions({ state, commands }: PartProps): VNode {
  const { ids, cursor, generating, filter, said } = state;
  const at = cursor === undefined ? -1 : ids.indexOf(cursor);
  const finished = filter?.state === 'open' && ids.length > 0 && state.tally?.open === 0;
  let progress = at < 0 ? '' : `${figure(at + 1)} of ${figure(ids.length)}`;
  if (finished) progress = `All ${figure(ids.length)} reviewed`;
  return (
    <div class="verdicts">
      <div class="actions">
        <CommandButton command={commands.accept} class="primary" />
        {(['reject', 'skip', 'edit', 'undo'] as const).map((name) => (
          <CommandButton key={name} command={commands[name]} />
        ))}
        <CommandButton command={commands.help} class="link end" pressed={state.open.help} />
      </div>
      <div class="said">
        <span role="status">{said}</span>
        <span class="count">{generating ? 'Writing questions…' : progress}</span>
      </div>
    </div>
  );
}
