import type { VNode } from 'preact';
import { useEffect, useReducer } from 'preact/hooks';
import type { Curve } from '../../server/protocol';
import type { Note } from '../any-page';
import { keep, post, useMessages } from '../host';
import { Notes } from '../parts';
import { KeepRates } from './keep-rates';
import { Live } from './live';
import type { ToTraining, TrainingView } from './messages';
import { Report } from './report';

interface State {
  view?: TrainingView;
  /** By the time at which their task was learned: a name may be used again. */
  curves: Record<string, Curve>;
}

function reduce(state: State, message: ToTraining): State {
  return message.type === 'view'
    ? { ...state, view: message.view }
    : { ...state, curves: { ...state.curves, [message.learnedAt]: message.curve } };
}

export function Training(): VNode {
  const [{ view, curves }, dispatch] = useReducer(reduce, { curves: {} });
  useMessages(dispatch);
  useEffect(() => view && keep({ task: view.chosen }), [view?.chosen]);
  if (!view) return <main aria-busy />;

  const { tasks, run, ownJob, chosen, unfinished } = view;
  const running = run?.state === 'running' ? run : undefined;
  const job = running?.name ?? ownJob;
  if (job !== undefined && chosen === undefined) {
    return (
      <main aria-busy>
        <Live name={job} run={running} own={ownJob !== undefined} stopping={view.stopping} />
      </main>
    );
  }
  const task = tasks.find(({ name }) => name === chosen) ?? tasks.at(-1);
  return (
    <main aria-busy={false}>
      <Notes notes={notesOf(view)} />
      {job !== undefined && (
        <p>
          <button class="link" onClick={() => post({ type: 'choose' })}>
            Back to the run of {job}
          </button>
        </p>
      )}
      {job === undefined && unfinished !== undefined && (
        <p>
          <button class="primary" onClick={() => post({ type: 'resume' })}>
            Resume {unfinished.name}
          </button>{' '}
          <span class="quiet">It goes on from {unfinished.resumesFrom}.</span>
        </p>
      )}
      {task ? (
        <Report
          tasks={tasks}
          task={task}
          curve={curves[task.learnedAt]}
          keepRates={view.keepRates}
        />
      ) : (
        <>
          <h1>No task is learned yet</h1>
          <p>
            Accept some questions or choose a dataset, and the model learns them as its first task.
          </p>
          <button class="primary" onClick={() => post({ type: 'train' })}>
            Train Next Task
          </button>
          <KeepRates rates={view.keepRates} />
        </>
      )}
    </main>
  );
}

function notesOf({ failure, awaited, run, chosen }: TrainingView): Note[] {
  if (failure !== undefined) return [{ text: failure, failed: true }];
  const notes: Note[] = [];
  if (awaited !== undefined) {
    notes.push({ text: `Waiting for the copied command to start "${awaited}".` });
  }
  if (!run || chosen !== undefined) return notes;
  if (run.state === 'failed') {
    notes.push({ text: `The run of "${run.name}" failed. ${run.failure ?? ''}`, failed: true });
  } else if (run.state === 'stopped') {
    notes.push({ text: `The run of "${run.name}" was stopped. The model is as it was.` });
  }
  return notes;
}
