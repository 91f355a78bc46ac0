import { type Dispatch, useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Commands, takeWording } from './commands';
import { focusList } from './rows';
import { select, selectedSpan } from './selection';
import { type Action, currentOf, type State } from './state';
import { moved, type Stride } from './words';

/** How far each key moves the cursor in the list. */
const ROWS: Partial<Record<string, number>> = {
  j: 1,
  k: -1,
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

/** While words are selected, the arrows move the selection. */
const STRIDES: Partial<Record<string, [Stride, 1 | -1]>> = {
  ArrowRight: ['word', 1],
  ArrowLeft: ['word', -1],
  ArrowDown: ['sentence', 1],
  ArrowUp: ['sentence', -1],
};

export function useKeys(state: State, commands: Commands, dispatch: Dispatch<Action>): void {
  // Set while drawing, since the next key may come before an effect would have run.
  const handle = useRef<(event: KeyboardEvent) => boolean>();
  // Keys that follow an undo are meant for the question that it brings back, so they wait for that.
  const [waiting, setWaiting] = useState<KeyboardEvent[]>([]);
  const isAway = state.undo === 'awaited' || state.view.wanted !== state.view.listed;
  handle.current = (event) => {
    if (state.undo !== 'awaited' && waiting.length === 0)
      return press(event, state, commands, dispatch);
    setWaiting((before) => [...before, event]);
    return false;
  };
  useLayoutEffect(() => {
    if (waiting.length === 0 || isAway) return;
    if (state.undo !== 'missed') press(waiting[0]!, state, commands, dispatch);
    setWaiting((before) => (state.undo === 'missed' ? [] : before.slice(1)));
  }, [waiting, isAway]);
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      if (handle.current?.(event)) event.preventDefault();
    };
    document.addEventListener('keydown', listener);
    return () => document.removeEventListener('keydown', listener);
  }, []);
}

/** Returns whether the key was the page's. */
function press(
  event: KeyboardEvent,
  state: State,
  commands: Commands,
  dispatch: Dispatch<Action>,
): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return false;
  const [key, target] = [keyOf(event), event.target as Element];
  if (state.form || target.closest('form')) return false;
  if (target.matches('input, select')) {
    const leaves = key === 'Escape' || (key === 'Enter' && target.matches('input'));
    if (leaves) focusList();
    return leaves;
  }

  const [review, span, stride] = [currentOf(state), selectedSpan(), STRIDES[key]];
  if (review && span && stride) {
    select(moved(review.record.passage, span, ...stride, event.shiftKey));
    return true;
  }
  const rows = ROWS[key];
  if (rows !== undefined) {
    if (key.startsWith('Page') && target.closest('article')) return false;
    const { ids, cursor = '' } = state;
    const to = Math.min(Math.max(ids.indexOf(cursor) + rows, 0), ids.length - 1);
    dispatch({ type: 'move', to: ids[to] });
    return true;
  }
  // A key that is held down must not decide questions that nobody has read.
  if (event.repeat || (key === 'Enter' && target.matches('button, summary'))) return false;
  if (key === 'Escape') {
    if (span) select(undefined);
    else dispatch({ type: 'dismiss' });
    return true;
  }
  if (review && /^[1-9]$/.test(key)) {
    takeWording(review, Number(key) - 1, dispatch);
    return true;
  }
  const run = Object.values(commands).find((command) => command.key === key)?.run;
  run?.();
  return run !== undefined;
}

/** A letter is a capital by Shift and never by Caps Lock. In other scripts, its place counts. */
function keyOf({ key, code, shiftKey }: KeyboardEvent): string {
  if (!/^\p{L}$/u.test(key)) return key;
  const letter = /\p{sc=Latin}/u.test(key) ? key : (/^Key(.)$/.exec(code)?.[1] ?? key);
  return shiftKey ? letter.toUpperCase() : letter.toLowerCase();
}
