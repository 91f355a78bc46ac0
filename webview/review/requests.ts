// What the page asks of the extension by itself, to keep up with its state.
import { useEffect, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { post } from '../host';
import { currentOf, type State } from './state';

/** In milliseconds: how long a run of keys or of new questions may go on before the page asks. */
const PAUSE = 120;

/** Returns the way to say which questions are in view. */
export function useRequests(state: State): (shown: string[]) => void {
  const { filter, view, stale, reviews, open } = state;
  const shown = useRef<string[]>([]);
  /** What has been asked for since the questions in hand last changed. */
  const requested = useMemo(() => new Set<string>(), [reviews]);
  const record = currentOf(state)?.record;

  const latest = useRef(state);
  latest.current = state;
  const find = (): void => {
    const { filter, view, cursor } = latest.current;
    const ids = cursor === undefined ? shown.current : [cursor, ...shown.current];
    if (filter) post({ type: 'find', view: view.wanted, filter, shown: ids });
  };
  useLayoutEffect(() => {
    if (!filter?.search) find();
    else return soon(find);
  }, [view.wanted]);
  // Not put off by each further change: a stream of questions would then never show.
  const due = useRef<number>();
  useEffect(() => {
    if (stale === 0) return;
    due.current ??= window.setTimeout(() => {
      due.current = undefined;
      find();
    }, PAUSE);
  }, [stale]);

  useEffect(
    () => record?.source && soon(() => post({ type: 'locate', record })),
    [record?.id, record?.passage, record?.source?.file, stale],
  );
  const encoded = open.input ? record : undefined;
  useEffect(
    () => encoded && soon(() => post({ type: 'encode', record: encoded })),
    [JSON.stringify(encoded)],
  );

  return (ids) => {
    shown.current = ids;
    const missing = ids.filter((id) => !reviews.has(id) && !requested.has(id));
    for (const id of missing) requested.add(id);
    if (missing.length > 0) post({ type: 'read', ids: missing });
  };
}

/** Returns the way to call it off. */
function soon(work: () => void): () => void {
  const timer = setTimeout(work, PAUSE);
  return () => clearTimeout(timer);
}
