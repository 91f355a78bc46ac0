// All the files that a set is made from, as they are now.
import { existsSync } from 'node:fs';
import { basename, extname, resolve } from 'node:path';
import { recognisedAt } from '../../datasets/detect';
import { filesAt } from '../../files/folder';
import { staysOutOfGit } from '../../project/git';
import type { QuestionSet } from '../../project/reviews/sets-state';
import type { Review } from '../../project/reviews/state';
import { isProseLayout, type ReadChoices } from '../../records/read-options';
import { InputError } from '../../system/errors';
import { isReallyWithin, pathWithin } from '../../system/paths';
import { isAtHand } from './marks';
import { soughtOf, twinAmong } from './matching';
import { type Spot, spotsAt } from './spots';
import { keyOf, type Sighting, sightingOf, watchedIn } from './watched';

/** Paths are absolute. */
export class Library {
  readonly files = new Map<string, { spots: Spot[]; read?: ReadChoices }>();
  /** Where each file that is not in its place has gone. */
  readonly moves = new Map<string, string>();
  /** Why nothing can be said of a file's questions. */
  readonly unread = new Map<string, string>();
  private readonly folders: string[];
  private readonly seen: Set<string>;

  private constructor(
    private readonly project: string,
    private readonly set: QuestionSet,
  ) {
    this.folders = set.folders.map((folder) => resolve(project, folder));
    const watched = Object.values({ ...set.watched.shared, ...set.watched.local });
    this.seen = new Set(watched.flatMap(({ passages = [] }) => passages));
  }

  /** `asked` has the set's questions, by the source that they name. */
  static async of(
    project: string,
    set: QuestionSet,
    asked: Map<string, Review[]>,
  ): Promise<Library> {
    const library = new Library(project, set);
    for (const folder of library.folders) await library.addFolder(folder);
    const missing = [];
    for (const [source, reviews] of asked) {
      const path = resolve(project, source);
      if (await isAtHand(project, source)) await library.add(path);
      else if (existsSync(path)) library.unread.set(path, `${path} links out of the project.`);
      else if (reviews.length > 0) missing.push({ path, reviews });
    }
    for (const { path, reviews } of missing) await library.search(path, reviews, asked);
    return library;
  }

  /** Whether the set knows which passages the file had. */
  isWatched(path: string): boolean {
    const places = [path, ...this.foldersAround(path)];
    return (
      places.some((place) => watchedIn(this.project, this.set, place)?.passages) ||
      this.files.get(path)!.spots.some(({ text }) => this.hasSeen(text))
    );
  }

  /** Whether this was a whole passage when the sources were last looked at. */
  hasSeen(text: string): boolean {
    return this.seen.has(keyOf(text));
  }

  get sightings(): Sighting[] {
    const folders = this.folders.map((path) => ({
      path,
      read: this.choicesFor(path),
      passages: [],
    }));
    return [
      ...folders,
      ...[...this.files].map(([path, { spots, read }]) => sightingOf({ path, read }, spots)),
    ];
  }

  /** A folder gives its documents: the datasets in it, such as exports, count only when named. */
  private async addFolder(folder: string): Promise<void> {
    if (!(await isReallyWithin(this.project, folder))) return;
    for await (const { layout, reading } of recognisedAt(folder, this.choicesFor(folder) ?? {})) {
      if (layout && isProseLayout(layout) && (await isReallyWithin(folder, reading.file)))
        await this.add(reading.file);
    }
  }

  private async add(path: string, read = this.choicesFor(path)): Promise<void> {
    try {
      const spots = await spotsAt({ path, read });
      if (spots) this.files.set(path, { spots, read });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.unread.set(path, error.message);
    }
  }

  /** A file that has moved is the one of its kind, anywhere in the project, with most of its passages. */
  private async search(
    path: string,
    reviews: Review[],
    asked: Map<string, Review[]>,
  ): Promise<void> {
    const read = this.choicesFor(path);
    const sought = reviews.map(soughtOf);
    const sources = new Set([...asked.keys()].map((source) => resolve(this.project, source)));
    let best = { file: '', score: 0 };
    for await (const { file } of filesAt(this.project)) {
      if (extname(file) !== extname(path) || sources.has(file)) continue;
      if (!(await isReallyWithin(this.project, file))) continue;
      const spots = (await spotsAt({ path: file, read }).catch(() => undefined)) ?? [];
      // An export holds the passages too, beside the very questions.
      const twins = sought.filter((each, at) => {
        const twin = twinAmong(spots, each);
        return twin && twin.row?.question !== reviews[at]!.record.question;
      }).length;
      const isNamesake =
        basename(file) === basename(path) &&
        (twins > 0 || spots.some(({ text }) => this.hasSeen(text)));
      const score = twins + Number(isNamesake) / 2;
      if (score > best.score) best = { file, score };
      if (score > sought.length) break;
    }
    if (best.score > 0) {
      this.moves.set(path, best.file);
      await this.add(best.file, read);
    } else if (reviews.some(({ local }) => !local) && (await staysOutOfGit(this.project, path))) {
      this.unread.set(path, `${path} is kept out of git, and is not in this clone.`);
    }
  }

  private choicesFor(path: string): ReadChoices | undefined {
    const places = [path, ...this.foldersAround(path)];
    return places.map((place) => watchedIn(this.project, this.set, place)?.read).find(Boolean);
  }

  private foldersAround(path: string): string[] {
    return this.folders.filter((folder) => pathWithin(folder, path) !== undefined);
  }
}
