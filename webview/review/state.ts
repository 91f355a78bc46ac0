import type { Review } from '../../server/protocol';
import type { Note, ToPage } from '../messages';

export type View = 'new' | 'open' | 'accepted' | 'rejected';

export interface State {
  /** Absent until the logs have been read. */
  reviews?: ReadonlyMap<string, Review>;
  unreadable: number;
  view: View;
  /** The questions of the latest generation. */
  fresh: Review[];
  /** Decided since the view was chosen. They stay in it, so nothing moves under the pointer. */
  decided: ReadonlySet<string>;
  /** How each question's last decision is going. A saved one has no entry. */
  saves: ReadonlyMap<string, { refusal?: string }>;
  /** The generations that are running or waiting their turn. */
  generating: number;
  notes: Note[];
}

export type Action =
  ToPage['review'] | { type: 'view'; view: View } | { type: 'saving' | 'givenUp'; id: string };

export const INITIAL: State = {
  unreadable: 0,
  view: 'open',
  fresh: [],
  decided: new Set(),
  saves: new Map(),
  generating: 0,
  notes: [],
};

export function reduce(state: State, action: Action): State {
  switch (action.type) {
    case 'reviews': {
      const reviews = new Map(action.reviews.map((review) => [review.record.id, review]));
      return { ...state, reviews, unreadable: action.unreadable };
    }
    case 'generating':
      if (!action.running) return { ...state, generating: Math.max(state.generating - 1, 0) };
      if (state.generating > 0) return { ...state, generating: state.generating + 1 };
      return { ...state, generating: 1, view: 'new', fresh: [], decided: new Set(), notes: [] };
    case 'generated':
      return { ...withReview(state, action.review), fresh: [...state.fresh, action.review] };
    case 'saving':
      return { ...state, saves: new Map(state.saves).set(action.id, {}) };
    case 'saved': {
      const { id } = action.review.record;
      const decided = new Set(state.decided).add(id);
      return { ...withoutSave(withReview(state, action.review), id), decided };
    }
    case 'givenUp':
      return withoutSave(state, action.id);
    case 'refused':
      return { ...state, saves: new Map(state.saves).set(action.id, { refusal: action.reason }) };
    case 'note':
      return {
        ...state,
        notes: [...state.notes.filter(({ text }) => text !== action.text), action],
      };
    case 'view':
      return { ...state, view: action.view, decided: new Set() };
  }
}

/** The view that a question belongs in, apart from `new`. */
export function viewOf({ status }: Review): View {
  return status === 'pending' || status === 'disputed' ? 'open' : status;
}

export function listed({ reviews, view, fresh, decided }: State): Review[] {
  if (view === 'new') return fresh.map((review) => reviews?.get(review.record.id) ?? review);
  return [...(reviews?.values() ?? [])].filter(
    (review) => viewOf(review) === view || decided.has(review.record.id),
  );
}

function withReview(state: State, review: Review): State {
  return { ...state, reviews: new Map(state.reviews).set(review.record.id, review) };
}

function withoutSave(state: State, id: string): State {
  return { ...state, saves: new Map([...state.saves].filter(([other]) => other !== id)) };
}
