// How a set stands against its documents as they are now.
import { resolve } from 'node:path';
import type { QuestionSet } from '../../project/reviews/sets-state';
import type { Review } from '../../project/reviews/state';
import { Library } from './library';
import { holderAmong, newFormAmong, soughtOf, twinAmong } from './matching';
import type { Spot } from './spots';
import { type Standing, standingOf } from './standing';
import type { Sighting } from './watched';

/** Where the set knows which passages are new, one of them need be only this much like an old one. */
const LEAST_LIKENESS_OF_NEW = 0.3;

/** A question that is not rejected, and whose passage is not where and as it was. */
export type Affected = { review: Review } & (
  | { state: 'moved'; now: Spot }
  | { state: 'changed'; now: Spot; standing: Standing }
  | { state: 'gone' }
);

/** Paths are absolute. */
export interface SetStatus {
  set: string;
  affected: Affected[];
  /** The passages that came since the set last looked at their source, and have no question. */
  added: Spot[];
  /** How many other passages have none. */
  unasked: number;
  moves: { from: string; to: string }[];
  /** Files that cannot be read, with how many accepted questions are left unchecked by that. */
  unread: { reason: string; accepted: number }[];
  sightings: Sighting[];
}

export async function statusOf(
  project: string,
  set: QuestionSet,
  all: Review[],
): Promise<SetStatus> {
  const asked = new Map<string, Review[]>();
  for (const review of all) {
    const { source, passage } = review.record;
    if (review.set !== set.name || !source || !passage) continue;
    // A file whose questions are all retired is still a source.
    if (!asked.has(source.file)) asked.set(source.file, []);
    if (!review.outdated) asked.get(source.file)!.push(review);
  }
  const library = await Library.of(project, set, asked);
  const finder = new Finder(library, [...asked.values()].flat());
  const affected: Affected[] = [];
  const covered = new Set<string>();
  const accepted = new Map<string, number>();
  for (const [source, reviews] of asked) {
    const path = resolve(project, source);
    accepted.set(path, reviews.filter(({ status }) => status === 'accepted').length);
    if (library.unread.has(path)) continue;
    for (const review of reviews) {
      const found = finder.find(review, library.moves.get(path) ?? path);
      if (found) covered.add(found.now.text);
      if (review.status === 'rejected') continue;
      if (!found) affected.push({ review, state: 'gone' });
      else if (found.isChanged) {
        const standing = standingOf(review.record, found.now.text);
        affected.push({ review, state: 'changed', now: found.now, standing });
      } else if (found.now.source!.file !== path)
        affected.push({ review, state: 'moved', now: found.now });
    }
  }

  const added: Spot[] = [];
  let unasked = 0;
  for (const [path, { spots }] of library.files) {
    const isWatched = library.isWatched(path);
    for (const spot of spots) {
      if (spot.row?.answer || !spot.text || covered.has(spot.text)) continue;
      covered.add(spot.text);
      if (isWatched && !library.hasSeen(spot.text)) added.push(spot);
      else unasked++;
    }
  }
  return {
    set: set.name,
    affected,
    added,
    unasked,
    moves: [...library.moves].map(([from, to]) => ({ from, to })),
    unread: [...library.unread].map(([path, reason]) => ({
      reason,
      accepted: accepted.get(path) ?? 0,
    })),
    sightings: library.sightings,
  };
}

class Finder {
  private readonly everywhere: Spot[];
  private readonly askedTexts: Set<string>;
  private readonly edited = new Map<string, Spot[]>();

  constructor(
    private readonly library: Library,
    reviews: Review[],
  ) {
    this.everywhere = [...library.files.values()].flatMap(({ spots }) => spots);
    this.askedTexts = new Set(reviews.flatMap((review) => soughtOf(review).texts));
  }

  find(review: Review, path: string): { now: Spot; isChanged: boolean } | undefined {
    const { library } = this;
    const sought = soughtOf(review);
    const spots = library.files.get(path)?.spots ?? [];
    const twin = twinAmong(spots, sought);
    if (twin) return { now: twin, isChanged: false };
    const holder = holderAmong(spots, sought);
    // A whole passage has grown, where a selected part of one is simply still there.
    if (holder)
      return {
        now: holder,
        isChanged: library.hasSeen(sought.texts[0]!) && !library.hasSeen(holder.text),
      };

    const edited = this.editedIn(path);
    const least = edited.length > 0 && library.isWatched(path) ? LEAST_LIKENESS_OF_NEW : undefined;
    const sameRow = edited.find(
      ({ row }) => row && row.id === sought.rowId && row.answer === undefined,
    );
    const elsewhere = twinAmong(this.everywhere, sought);
    // A copy in another file does not hide an edit of this one.
    const now = newFormAmong(edited, sought, elsewhere ? undefined : least) ?? sameRow;
    if (now) return { now, isChanged: true };
    return elsewhere && { now: elsewhere, isChanged: false };
  }

  /** A paragraph that is as it was is no new form of a deleted one, however alike the two are. */
  private editedIn(path: string): Spot[] {
    if (!this.edited.has(path)) {
      const spots = this.library.files.get(path)?.spots ?? [];
      this.edited.set(
        path,
        spots.filter(({ text }) => !this.library.hasSeen(text) && !this.askedTexts.has(text)),
      );
    }
    return this.edited.get(path)!;
  }
}
