import type { VNode } from 'preact';
import { useEffect, useReducer, useState } from 'preact/hooks';
import type { Decision } from '../../server/protocol';
import { post, useMessages } from '../host';
import type { ToPage } from '../messages';
import { figure, Filter, Notes } from '../parts';
import { Card } from './card';
import { INITIAL, listed, reduce, type View, viewOf } from './state';

const CARDS_AT_A_TIME = 50;

const VIEWS: Record<View, { name: string; empty: string }> = {
  new: { name: 'New', empty: 'No new questions.' },
  open: {
    name: 'To review',
    empty: 'Nothing to review. Select a passage, and run Generate Questions from Selection.',
  },
  accepted: { name: 'Accepted', empty: 'No question is accepted yet.' },
  rejected: { name: 'Rejected', empty: 'No question is rejected.' },
};

export function ReviewList(): VNode {
  const [state, dispatch] = useReducer(reduce, INITIAL);
  const [limit, setLimit] = useState(CARDS_AT_A_TIME);
  useMessages<ToPage['review']>(dispatch);
  const generating = state.generating > 0;
  useEffect(() => {
    if (generating) window.scrollTo(0, 0);
  }, [generating]);

  const counts = { new: state.fresh.length, open: 0, accepted: 0, rejected: 0 };
  for (const review of state.reviews?.values() ?? []) counts[viewOf(review)]++;
  const views = (Object.keys(VIEWS) as View[]).filter(
    (view) => view !== 'new' || state.view === 'new' || counts.new > 0,
  );
  const reviews = listed(state);
  const unreadable = {
    text: `Lines of the review logs that could not be read: ${state.unreadable}. The Problems panel lists them.`,
  };

  const choose = (view: View): void => {
    dispatch({ type: 'view', view });
    setLimit(CARDS_AT_A_TIME);
    window.scrollTo(0, 0);
  };
  const decide = (decision: Decision): void => {
    dispatch({ type: 'saving', id: decision.id });
    post({ type: 'decide', decision });
  };

  return (
    <main aria-busy={generating}>
      <header class="bar">
        <nav aria-label="Questions to show">
          {views.map((view) => (
            <Filter
              key={view}
              count={counts[view]}
              chosen={view === state.view}
              onChoose={() => choose(view)}
            >
              {VIEWS[view].name}
            </Filter>
          ))}
        </nav>
        <button onClick={() => post({ type: 'train' })}>Train Next Task</button>
      </header>
      <Notes notes={state.unreadable > 0 ? [unreadable, ...state.notes] : state.notes} />
      {reviews.slice(0, limit).map((review) => (
        <Card
          key={review.record.id}
          review={review}
          save={state.saves.get(review.record.id)}
          onDecide={decide}
          onGiveUp={() => dispatch({ type: 'givenUp', id: review.record.id })}
        />
      ))}
      {reviews.length > limit && (
        <button onClick={() => setLimit(limit + CARDS_AT_A_TIME)}>
          Show More ({figure(reviews.length - limit)} left)
        </button>
      )}
      {generating ? (
        <p class="quiet" role="status">
          Writing questions…
        </p>
      ) : (
        state.reviews && reviews.length === 0 && <p class="quiet">{VIEWS[state.view].empty}</p>
      )}
    </main>
  );
}
