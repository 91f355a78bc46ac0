import type { Review, ReviewFilter, ReviewStep, SetSummary, Tally } from '../../server/protocol';
import type { Note } from '../any-page';
import type { Details, Drift, Form, ToReview } from './messages';
import { STATUS_NAMES } from './names';

export interface State {
  /** Absent until the extension has said what to show. */
  filter?: ReviewFilter;
  /** Counts the filters chosen, and says which of them `ids` are for. */
  view: { wanted: number; listed: number };
  /** Counts the signs that the logs have changed. */
  stale: number;
  ids: string[];
  /** Those of `ids` that are dealt with. They stay until the filter changes, so no row jumps. */
  done: ReadonlySet<string>;
  /** The questions that have been read: at least those in view. */
  reviews: ReadonlyMap<string, Review>;
  cursor?: string;
  saving: ReadonlySet<string>;
  details?: Details & { id: string };
  form?: Form;
  open: { input: boolean; help: boolean };
  tally?: Tally;
  sets: SetSummary[];
  drifts: Drift[];
  unreadable: number;
  generating: boolean;
  /** The cursor goes to a generation's first question, unless the author has moved on meanwhile. */
  follow: boolean;
  /** A bulk step may have decided the question under the cursor. The next list tells. */
  swept: boolean;
  /** An undo is on its way, and will move the cursor. `missed`: the last one took nothing back. */
  undo?: 'awaited' | 'missed';
  /** The question from which the page has asked for another. */
  asking?: string;
  notes: Note[];
  /** What the last key did. */
  said: string;
}

export type Action =
  | ToReview
  | { type: 'move'; to: string | undefined }
  | { type: 'deciding'; id: string; advance: boolean }
  | { type: 'form'; form: Form | undefined }
  | { type: 'typed'; typed: Form['typed'] }
  | { type: 'undoing' }
  | { type: 'asking'; id: string }
  | { type: 'toggle'; part: keyof State['open'] }
  | { type: 'dismiss' };

export const INITIAL: State = {
  view: { wanted: 0, listed: 0 },
  stale: 0,
  ids: [],
  done: new Set(),
  reviews: new Map(),
  saving: new Set(),
  open: { input: false, help: false },
  sets: [],
  drifts: [],
  unreadable: 0,
  generating: false,
  follow: false,
  swept: false,
  notes: [],
  said: '',
};

export function reduce(state: State, action: Action): State {
  switch (action.type) {
    case 'show':
      return { ...filtered(state, action.filter), said: '' };
    case 'changed':
      return refreshed(state);
    case 'found':
      return action.view === state.view.wanted ? found(state, action) : state;
    case 'read':
      return holding(state, ...action.reviews);
    case 'counted':
      return { ...state, tally: action.tally };
    case 'sets':
      return { ...state, sets: action.sets };
    case 'drift':
      return { ...state, drifts: action.drifts };
    case 'details': {
      const known = state.details?.id === action.id && state.details;
      const details = { ...known, ...action.details, id: action.id };
      return action.id === state.cursor ? { ...state, details } : state;
    }
    case 'move':
      return { ...state, cursor: action.to ?? state.cursor, follow: false };
    case 'toggle':
      return { ...state, open: { ...state.open, [action.part]: !state.open[action.part] } };
    case 'form':
      return { ...state, form: action.form, follow: false };
    case 'typed':
      return {
        ...state,
        form: state.form && { ...state.form, typed: { ...state.form.typed, ...action.typed } },
      };
    case 'undoing':
      return { ...state, undo: 'awaited', follow: false };
    case 'deciding': {
      const saving = { ...state, saving: including(state.saving, action.id), follow: false };
      return action.advance ? advanced(saving, action.id) : saving;
    }
    case 'saved':
      return saved(state, action.review);
    case 'written':
      return { ...inserted({ ...state, form: undefined }, action.review), said: 'Written.' };
    case 'refused':
      return refused(state, action);
    case 'acceptedPassed':
      return { ...refreshed(state), swept: true, said: `Accepted ${questions(action.step)}.` };
    case 'undone':
      return action.step ? undone(state, action.step) : { ...state, undo: 'missed' };
    case 'generating': {
      const begins = action.running && !state.generating;
      const fresh = begins && { follow: !state.form && !state.asking, notes: [], drifts: [] };
      return { ...state, generating: action.running, ...fresh };
    }
    case 'generated':
      return state.follow ? followed(state, action.review) : refreshed(state);
    case 'asking':
      return { ...state, asking: action.id };
    case 'asked': {
      const next = action.review ? inserted(state, action.review, state.asking) : state;
      return { ...next, asking: undefined };
    }
    case 'note':
      return noted(state, action);
    case 'dismiss':
      return { ...state, notes: [], open: { ...state.open, help: false } };
  }
}

export function currentOf({ reviews, cursor }: State): Review | undefined {
  return cursor === undefined ? undefined : reviews.get(cursor);
}

/** The next question that is not dealt with, going round from the end to the start. */
export function nextAfter({ ids, done }: State, id: string | undefined): string | undefined {
  const at = id === undefined ? -1 : ids.indexOf(id);
  for (let step = 1; step <= ids.length; step++) {
    const next = ids[(at + step) % ids.length]!;
    if (!done.has(next)) return next;
  }
  return undefined;
}

function found(
  state: State,
  { view, ids, reviews, unreadable, hasLost }: ToReview & { type: 'found' },
): State {
  const held = new Map(reviews.map((review) => [review.record.id, review]));
  // The cursor may have left the rows that were asked for. They are read again once in view.
  const next = {
    ...state,
    reviews: held,
    unreadable,
    swept: false,
    view: { wanted: view, listed: view },
  };
  const matching = new Set(ids);
  if (state.view.listed !== view || hasLost) {
    const cursor = state.cursor !== undefined && matching.has(state.cursor) ? state.cursor : ids[0];
    return { ...next, ids, done: new Set(), cursor };
  }
  const done = new Set(state.ids.filter((id) => !matching.has(id) || state.saving.has(id)));
  const merged = { ...next, ids: [...new Set([...state.ids, ...ids])], done };
  // An author who had run out of questions, or has just accepted this one in bulk, moves on.
  const ranOut = nextAfter(state, undefined) === undefined;
  const overtaken = state.swept && state.cursor !== undefined && done.has(state.cursor);
  const cursor = ranOut || overtaken ? nextAfter(merged, state.cursor) : undefined;
  return { ...merged, cursor: cursor ?? state.cursor };
}

function saved(state: State, review: Review): State {
  const { id, question } = review.record;
  const decided = review.status !== 'pending';
  const next = {
    ...holding(state, review),
    saving: without(state.saving, id),
    done: (decided ? including : without)(state.done, id),
    said: `${decided ? STATUS_NAMES[review.status] : 'Saved for review'}: ${question}`,
  };
  if (!state.form?.saving || state.form.record.id !== id) return next;
  return { ...(review.status === 'accepted' ? advanced(next, id) : next), form: undefined };
}

/** A form stays open with the typing. A key's question comes back, so that it is not passed over. */
function refused(state: State, { id, reason }: ToReview & { type: 'refused' }): State {
  const { form } = state;
  if (form?.saving && (id ?? form.record.id) === form.record.id) {
    return { ...state, form: { ...form, saving: false, refusal: reason } };
  }
  const back = id !== undefined && {
    cursor: id,
    saving: without(state.saving, id),
    done: without(state.done, id),
  };
  return noted({ ...state, ...back }, { text: reason, failed: true });
}

function undone(state: State, step: ReviewStep): State {
  const { first, count } = step;
  if (!first) return { ...state, undo: 'missed', said: 'Nothing is left to undo.' };
  const { id, question } = first.record;
  const said = count === 1 ? `Undone: ${question}` : `Undone for ${questions(step)}.`;
  const next = {
    ...holding(state, first),
    cursor: id,
    done: without(state.done, id),
    said,
    undo: undefined,
  };
  if (state.ids.includes(id)) return refreshed(next);
  return filtered(next, {
    state: first.status === 'pending' ? 'open' : first.status,
    set: first.set,
  });
}

/** Shows a generation's first question, among the open ones of its set. */
function followed(state: State, review: Review): State {
  const next = { ...holding(state, review), cursor: review.record.id, follow: false };
  return filtered(next, { state: 'open', set: review.set });
}

/** Lists a new question after another. The cursor goes to it if it is still on that one. */
function inserted(state: State, review: Review, after = state.cursor): State {
  const { id } = review.record;
  const ids = state.ids.filter((other) => other !== id);
  ids.splice(after === undefined ? ids.length : ids.indexOf(after) + 1, 0, id);
  const done = review.status === 'pending' ? state.done : including(state.done, id);
  const cursor = state.cursor === after ? id : state.cursor;
  return { ...holding(state, review), ids, done, cursor };
}

function advanced(state: State, id: string): State {
  const next = { ...state, done: including(state.done, id) };
  return { ...next, cursor: nextAfter(next, id) ?? id };
}

function filtered(state: State, filter: ReviewFilter): State {
  return { ...state, filter, view: { ...state.view, wanted: state.view.wanted + 1 } };
}

function refreshed(state: State): State {
  return { ...state, stale: state.stale + 1 };
}

function holding(state: State, ...read: Review[]): State {
  const reviews = new Map(state.reviews);
  for (const review of read) reviews.set(review.record.id, review);
  return { ...state, reviews };
}

function noted(state: State, { text, failed }: Note): State {
  const others = state.notes.filter((note) => note.text !== text);
  return { ...state, notes: [...others, { text, failed }] };
}

function questions({ count }: ReviewStep): string {
  return count === 1 ? '1 question' : `${count.toLocaleString('en')} questions`;
}

function including(ids: ReadonlySet<string>, id: string): ReadonlySet<string> {
  return new Set(ids).add(id);
}

function without(ids: ReadonlySet<string>, id: string): ReadonlySet<string> {
  const rest = new Set(ids);
  rest.delete(id);
  return rest;
}
