import type { VNode } from 'preact';
import { useEffect, useReducer, useState } from 'preact/hooks';
import type { Group, InspectedRow, Summary } from '../../server/protocol';
import type { Note } from '../any-page';
import { post, useMessages } from '../host';
import type { RowRange, ToPage } from '../messages';
import { figure, Notes } from '../parts';
import { Row } from './row';
import { SummaryView } from './summary';

const PAGE = 25;
const MOST_NOTES = 20;

interface State {
  name: string;
  /** Counts the times that the dataset has been read, which is again at every save. */
  reading: number;
  summary?: Summary;
  shown?: { range: RowRange; rows: InspectedRow[] };
  notes: Note[];
  failed?: boolean;
}

function reduce(state: State, message: ToPage['inspector']): State {
  switch (message.type) {
    case 'reading':
      return { name: message.name, reading: state.reading + 1, notes: [] };
    case 'summary':
      return { ...state, summary: message.summary };
    case 'rows':
      return { ...state, shown: message };
    case 'note':
      return state.notes.length < MOST_NOTES
        ? { ...state, notes: [...state.notes, message] }
        : state;
    case 'failed':
      return {
        name: state.name,
        reading: state.reading,
        notes: [{ text: message.reason, failed: true }],
        failed: true,
      };
  }
}

export function Inspector(): VNode {
  const [{ name, reading, summary, shown, notes, failed }, dispatch] = useReducer(reduce, {
    name: '',
    reading: 0,
    notes: [],
  });
  const [group, setGroup] = useState<Group>('all');
  const [wantedPage, setPage] = useState(1);
  const [boundaries, setBoundaries] = useState(false);
  useMessages(dispatch);

  const total = summary?.counts[group] ?? 0;
  const pages = Math.max(Math.ceil(total / PAGE), 1);
  const page = Math.min(Math.max(wantedPage, 1), pages);
  const start = (page - 1) * PAGE;
  // While the dataset is being read, a page that is not full is asked for again as it grows.
  const count = Math.min(PAGE, total - start);
  useEffect(() => {
    if (count > 0) post({ type: 'rows', range: { group, start, count } });
  }, [reading, group, start, count]);

  const rows = shown?.range.group === group && count > 0 ? shown.rows : [];
  const turnTo = (next: number): void => {
    setPage(next);
    // From the foot of one page, go to the head of the next.
    document.querySelector('.summary')?.scrollIntoView({ block: 'nearest' });
  };
  const choose = (chosen: Group): void => {
    setGroup(chosen);
    setPage(1);
  };

  return (
    <main class={boundaries ? 'boundaries' : undefined}>
      <header class="title">
        <h1>{name}</h1>
        <button class="link" onClick={() => post({ type: 'columns' })}>
          Choose Columns
        </button>
        <button class="link" onClick={() => post({ type: 'reload' })}>
          Reload
        </button>
      </header>
      <Notes notes={notes} />
      {!summary && !failed && (
        <p class="quiet" role="status">
          Reading…
        </p>
      )}
      {summary && (
        <>
          <SummaryView summary={summary} group={group} onChoose={choose} />
          <div class="bar">
            <label class="check">
              <input
                type="checkbox"
                checked={boundaries}
                onChange={() => setBoundaries(!boundaries)}
              />
              Token boundaries
            </label>
            <nav aria-label="Pages" hidden={pages === 1}>
              <button disabled={page === 1} onClick={() => turnTo(page - 1)}>
                Previous
              </button>
              <label>
                Page{' '}
                <input
                  key={page}
                  type="number"
                  min={1}
                  max={pages}
                  defaultValue={page}
                  onChange={(event) => turnTo(Math.floor(event.currentTarget.valueAsNumber) || 1)}
                />{' '}
                of {figure(pages)}
              </label>
              <button disabled={page === pages} onClick={() => turnTo(page + 1)}>
                Next
              </button>
            </nav>
          </div>
          {rows.map((row) => (
            <Row key={row.id} row={row} />
          ))}
        </>
      )}
    </main>
  );
}
