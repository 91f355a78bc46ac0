import { keepOutOfGit } from '../project/git';
import { gitOrLoginName } from '../project/reviews/reviewer';
import { type Origin, Reviews } from '../project/reviews/reviews';
import type { Review } from '../project/reviews/state';
import type { Keeper } from '../project/upkeep/housekeeping';
import type { Question } from '../records/question';

/** A project that the server has open: its reviews, and who makes them. */
export class OpenProject {
  readonly reviews: Reviews;
  private usualReviewer?: Promise<string>;

  constructor(private readonly folder: string) {
    this.reviews = new Reviews(folder);
    void keepOutOfGit(folder);
  }

  async suggest(
    question: Question & Origin,
    reviewer?: string,
    set?: string,
  ): Promise<Review | undefined> {
    return this.reviews.suggest(question, await this.nameOf(reviewer), set);
  }

  async keptBy(reviewer?: string): Promise<Keeper> {
    return { project: this.folder, logs: this.reviews, by: await this.nameOf(reviewer) };
  }

  /** The name to save with an entry: the editor's setting, or else git's or the system's. */
  async nameOf(reviewer: string | undefined): Promise<string> {
    return reviewer ?? (this.usualReviewer ??= gitOrLoginName(this.folder));
  }
}
