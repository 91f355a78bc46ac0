// What the author can do. The keys, the buttons and the help all come from this one table.
import type { Dispatch } from 'preact/hooks';
import type { Edit, Review, Verdict } from '../../server/protocol';
import { post } from '../host';
import type { Form } from './messages';
import { focusList } from './rows';
import { picked, select } from './selection';
import { type Action, currentOf, nextAfter, type State } from './state';
import { wordFrom } from './words';

export interface Command {
  /** As `KeyboardEvent.key` has it. */
  key: string;
  label: string;
  help: string;
  /** Absent where the command does not apply. */
  run?: () => void;
}

const BLANK: Review['record'] = {
  id: '',
  format: 'extractive',
  passage: '',
  question: '',
  distractors: [],
};

type Name =
  | 'accept'
  | 'reject'
  | 'skip'
  | 'edit'
  | 'takeAnswer'
  | 'undo'
  | 'reopen'
  | 'acceptPassed'
  | 'regenerate'
  | 'select'
  | 'ask'
  | 'write'
  | 'reveal'
  | 'adopt'
  | 'input'
  | 'search'
  | 'help';
export type Commands = Record<Name, Command>;

export function commandsFor(state: State, dispatch: Dispatch<Action>): Commands {
  const { filter, tally, details, asking } = state;
  const review = currentOf(state);
  /** For a command that needs a question, and one of which `applies` holds. */
  const onCurrent = (run: (review: Review) => void, applies = true): Command['run'] =>
    // A click must not reach the question that an undo is about to replace.
    review && applies ? () => state.undo === 'awaited' || run(review) : undefined;

  const decide = (status: Verdict): Command['run'] =>
    onCurrent(
      ({ record: { id }, status: standing }) => {
        // Deciding the same again would leave a step whose undoing shows nothing.
        if (status === standing && !state.saving.has(id)) {
          dispatch({ type: 'move', to: nextAfter(state, id) });
          return;
        }
        dispatch({ type: 'deciding', id, advance: status !== 'pending' });
        post({ type: 'decide', decision: { id, status } });
      },
      status !== 'pending' || review?.status !== 'pending',
    );

  /** Selected words are the answer that the form starts with. */
  const openForm = (kind: Form['kind'], record: Review['record']): void => {
    const words = picked();
    const answered = words && {
      answer: words.text,
      answerStart: words.start,
      explanation: undefined,
      format: record.format === 'boolean' ? ('extractive' as const) : record.format,
    };
    const set = review?.set ?? filter?.set;
    dispatch({
      type: 'form',
      form: { kind, record: { ...record, ...answered }, set, local: review?.local },
    });
  };

  const ask = (
    { set, record, local, rowId }: Review,
    words?: { text: string; start: number },
  ): void => {
    const { id, format, passage, source, components, distractors, split, columns } = record;
    const answer = {
      text: record.answer ?? '',
      start: record.answerStart,
      improves: record.question,
    };
    const asked = words
      ? { answer: words, format: format === 'multichoice' ? format : ('extractive' as const) }
      : { answer, format, distractors };
    dispatch({ type: 'asking', id });
    const chosen = { passage, source, components, split, columns, local, rowId, ...asked };
    post({ type: 'ask', set, chosen, replaces: words ? undefined : id });
    select(undefined);
  };

  const now = details?.id === state.cursor ? details?.place?.now : undefined;
  return {
    accept: { key: 'a', label: 'Accept', help: 'Accept', run: decide('accepted') },
    reject: { key: 'r', label: 'Reject', help: 'Reject', run: decide('rejected') },
    skip: {
      key: 's',
      label: 'Skip',
      help: 'Skip to the next question that you have not decided',
      run: onCurrent(({ record }) => dispatch({ type: 'move', to: nextAfter(state, record.id) })),
    },
    edit: {
      key: 'e',
      label: 'Edit',
      help: 'Edit any field',
      run: onCurrent(({ record }) => openForm('edit', record)),
    },
    takeAnswer: {
      key: 't',
      label: 'Take Its Answer',
      help: "Take the reader's answer, where it disagrees",
      // Until it is saved, a second press would be a step whose undoing shows nothing.
      run: onCurrent(
        (current) => amend(current, current.readersEdit!, dispatch),
        !!review?.readersEdit && !state.saving.has(review.record.id),
      ),
    },
    undo: {
      key: 'u',
      label: 'Undo',
      help: 'Undo your latest decision, then the one before',
      run: () => {
        if (state.undo === 'awaited') return;
        dispatch({ type: 'undoing' });
        post({ type: 'undo' });
      },
    },
    reopen: {
      key: 'b',
      label: 'Back to Review',
      help: 'Put a decided question back to review',
      run: decide('pending'),
    },
    acceptPassed: {
      key: 'A',
      label: 'Accept All That Passed',
      help: 'Accept all in this list that passed the check',
      run: filter && tally?.acceptable ? () => post({ type: 'acceptPassed', filter }) : undefined,
    },
    regenerate: {
      key: 'g',
      label: 'Regenerate',
      help: 'Have the writer make a better question for this answer',
      run: onCurrent(ask, !asking && !!review?.record.answer),
    },
    select: {
      key: 'v',
      label: 'Select Words',
      help: 'Select words of the passage: arrows move, Shift extends',
      run: onCurrent(({ record: { passage, answerStart = 0 } }) => {
        // Enter is to ask about the words, and not to press a button that was clicked earlier.
        focusList();
        select(wordFrom(passage, answerStart));
      }, !!review?.record.passage),
    },
    ask: {
      key: 'Enter',
      label: 'Ask About Them',
      help: 'Generate a question on the selected words',
      run: onCurrent((current) => {
        const words = picked();
        if (words) ask(current, words);
      }, !asking),
    },
    write: {
      key: 'w',
      label: 'Write Your Own',
      help: 'Write a question on this passage by hand',
      run: () => {
        const { passage = '', source, components, split } = review?.record ?? {};
        // The topic belongs to the passage, and any other component to the question.
        const topic = components?.Topic;
        openForm('write', {
          ...BLANK,
          passage,
          source,
          split,
          ...(topic && { components: { Topic: topic } }),
        });
      },
    },
    reveal: {
      key: 'o',
      label: 'Open Source',
      help: 'Open the source at this passage',
      run: onCurrent(({ record }) => post({ type: 'reveal', record }), !!review?.record.source),
    },
    adopt: {
      key: 'c',
      label: 'Use the Current Text',
      help: "Take the source's current text, where it has changed",
      run: onCurrent(({ record }) => openForm('edit', withPassage(record, now!)), !!now),
    },
    input: {
      key: 'i',
      label: 'Encoded Input',
      help: 'Show or hide the encoded input',
      run: () => dispatch({ type: 'toggle', part: 'input' }),
    },
    search: {
      key: '/',
      label: 'Search',
      help: 'Search; Enter or Escape returns to the list',
      run: () => {
        const field = document.querySelector<HTMLInputElement>('[type=search]');
        field?.focus();
        field?.select();
      },
    },
    help: {
      key: '?',
      label: 'Keys',
      help: 'Show or hide these keys',
      run: () => dispatch({ type: 'toggle', part: 'help' }),
    },
  };
}

export function takeWording(review: Review, at: number, dispatch: Dispatch<Action>): void {
  const { format, answer = '', distractors, question: standing } = review.record;
  const question = review.wordings?.[at]?.question;
  if (question === undefined || question === standing) return;
  amend(review, { question, format, answer, distractors }, dispatch);
}

/** Saves an edit, and leaves the verdict as it is. */
function amend(review: Review, edit: Edit, dispatch: Dispatch<Action>): void {
  const { id } = review.record;
  const status = review.status === 'disputed' ? 'pending' : review.status;
  dispatch({ type: 'deciding', id, advance: false });
  post({ type: 'decide', decision: { id, status, edit } });
}

/** An answer that the new text has lost is left blank, so that Enter cannot accept it unread. */
function withPassage(record: Review['record'], passage: string): Review['record'] {
  const { answer = '', format } = record;
  const isLost =
    format !== 'boolean' && record.passage.includes(answer) && !passage.includes(answer);
  return { ...record, passage, answer: isLost ? '' : answer };
}
