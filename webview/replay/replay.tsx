import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useReducer, useState } from 'preact/hooks';
import type { ListedRow, ReplayMark, ReplayGroup } from '../../server/protocol';
import { keep, post, useMessages } from '../host';
import { figure, Filter, Notes } from '../parts';
import { Distribution } from './distribution';
import { ROWS_PER_PAGE, type ToReplay } from './messages';
import { Row } from './row';

const GROUPS: Record<ReplayGroup, string> = {
  replayed: 'Replay set',
  pinned: 'Pinned',
  excluded: 'Excluded',
  all: 'All training rows',
};

type Message<Type> = Extract<ToReplay, { type: Type }>;

interface State {
  listed?: Message<'listing'>;
  explained?: Message<'explained'>;
  reason?: string;
}

function reduce(state: State, message: ToReplay): State {
  if (message.type === 'empty') return { reason: message.reason };
  return message.type === 'listing'
    ? { listed: message, explained: state.explained }
    : { ...state, explained: message };
}

export function Replay(): VNode {
  const [{ listed, explained, reason }, dispatch] = useReducer(reduce, {});
  useMessages(dispatch);
  if (listed) return <Listing {...listed} explained={explained} />;
  return (
    <main aria-busy={!reason}>
      <h1>Replay set</h1>
      <p role="status">{reason ?? 'Reading…'}</p>
    </main>
  );
}

function Listing(props: Message<'listing'> & Pick<State, 'explained'>): VNode {
  const { tasks, task, range, listing, explained } = props;
  const { rows, total, counts } = listing;
  // The row that the keys act on, counted through the pages. `moved`: the keys put it there.
  const [cursor, setCursor] = useState({ at: 0, moved: false });
  const index = Math.max(Math.min(cursor.at - range.start, rows.length - 1), 0);

  const list = (at: number, { group = range.group, of = task } = {}): void => {
    const start = at - (at % ROWS_PER_PAGE);
    if (start === range.start && group === range.group && of === task) return;
    post({ type: 'list', task: of, range: { group, start, count: ROWS_PER_PAGE } });
  };
  const moveTo = (wanted: number): void => {
    const at = Math.max(Math.min(wanted, total - 1), 0);
    setCursor({ at, moved: true });
    list(at);
  };
  const turnTo = (place: { group?: ReplayGroup; of?: string }): void => {
    setCursor({ at: 0, moved: false });
    list(0, place);
  };
  const toggle = (row: ListedRow | undefined, mark: ReplayMark): void => {
    if (row) post({ type: 'mark', task, id: row.id, mark });
  };
  // Until a turned page has come, the cursor's row is not among these.
  const current = Math.min(cursor.at, total - 1) === range.start + index ? rows[index] : undefined;
  useEffect(() => keep({ task }), [task]);

  useLayoutEffect(() => {
    const keys: Partial<Record<string, () => void>> = {
      j: () => moveTo(Math.min(cursor.at, total - 1) + 1),
      k: () => moveTo(Math.min(cursor.at, total - 1) - 1),
      x: () => toggle(current, 'excluded'),
      p: () => toggle(current, 'pinned'),
    };
    const onKey = ({ key, target, ctrlKey, metaKey, altKey, repeat }: KeyboardEvent): void => {
      if (repeat && 'xp'.includes(key)) return;
      if (!(ctrlKey || metaKey || altKey || target instanceof HTMLSelectElement)) keys[key]?.();
    };
    window.addEventListener('keydown', onKey);
    return () => window.removeEventListener('keydown', onKey);
  });
  // The side bar may have opened another task's first page.
  useLayoutEffect(() => {
    if (!current) setCursor({ at: range.start, moved: false });
  }, [task]);
  useLayoutEffect(() => {
    if (cursor.moved) document.querySelector<HTMLElement>('article.current')?.focus();
  }, [cursor, range.start]);
  // Taking the mark off a page's only row leaves the page empty.
  useEffect(() => {
    if (rows.length === 0 && range.start > 0) moveTo(total - 1);
  }, [listing]);

  return (
    <main aria-busy={explained?.busy ?? true}>
      <header class="title">
        <h1>Replay set of {task}</h1>
        {tasks.length > 1 && (
          <select
            aria-label="Task"
            value={task}
            onChange={({ currentTarget }) => turnTo({ of: currentTarget.value })}
          >
            {tasks.map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        )}
      </header>
      <p class="quiet">
        Later tasks replay these rows. The hardest are often mislabelled: exclude those (
        <kbd>x</kbd>), and pin (<kbd>p</kbd>) any that must not be forgotten. <kbd>j</kbd> and{' '}
        <kbd>k</kbd> move. The redder a token, the more it surprises the model; ∎ is the question's
        end.
      </p>
      <Distribution listing={listing} at={rows[index]?.difficulty} />
      <Notes notes={explained?.failure ? [{ text: explained.failure, failed: true }] : []} />
      <div class="bar">
        <nav aria-label="Rows">
          {(Object.keys(GROUPS) as ReplayGroup[]).map((group) => (
            <Filter
              key={group}
              count={counts[group]}
              chosen={group === range.group}
              onChoose={() => turnTo({ group })}
            >
              {GROUPS[group]}
            </Filter>
          ))}
        </nav>
        <nav aria-label="Pages" hidden={total <= ROWS_PER_PAGE}>
          <button disabled={range.start === 0} onClick={() => moveTo(range.start - ROWS_PER_PAGE)}>
            Previous
          </button>
          {figure(range.start + 1)}–{figure(range.start + rows.length)} of {figure(total)}
          <button
            disabled={range.start + ROWS_PER_PAGE >= total}
            onClick={() => moveTo(range.start + ROWS_PER_PAGE)}
          >
            Next
          </button>
        </nav>
      </div>
      {rows.length === 0 && <p class="quiet">No rows here.</p>}
      {rows.map((row, at) => (
        <Row
          key={row.id}
          row={row}
          total={counts.all}
          explanation={explained?.explanations.find(({ id }) => id === row.id)}
          busy={explained?.busy ?? true}
          current={at === index}
          onFocus={() => at !== index && setCursor({ at: range.start + at, moved: false })}
          onMark={(mark) => toggle(row, mark)}
        />
      ))}
    </main>
  );
}
