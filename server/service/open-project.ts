import { execFile } from 'node:child_process';
import { userInfo } from 'node:os';
import { promisify } from 'node:util';
import type { Question } from '../generation/question';
import { Reviews } from '../project/reviews';
import type { Review } from '../project/reviews-state';

/** A project that the server has open: its reviews, and who makes them. */
export class OpenProject {
  readonly reviews: Reviews;
  private usualReviewer?: Promise<string>;

  constructor(private readonly folder: string) {
    this.reviews = new Reviews(folder);
  }

  async suggest(question: Question, reviewer?: string, set?: string): Promise<Review | undefined> {
    return this.reviews.suggest(question, await this.nameOf(reviewer), set);
  }

  /** The name to save with an entry: the editor's setting, or else git's or the system's. */
  async nameOf(reviewer: string | undefined): Promise<string> {
    return reviewer ?? (this.usualReviewer ??= gitOrLoginName(this.folder));
  }
}

async function gitOrLoginName(folder: string): Promise<string> {
  const git = await promisify(execFile)('git', ['-C', folder, 'config', 'user.name']).catch(
    () => undefined,
  );
  try {
    return git?.stdout.trim() ? git.stdout.trim() : userInfo().username;
  } catch {
    // A container's user may have no name.
    return 'unknown';
  }
}
