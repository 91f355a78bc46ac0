import { execFile } from 'node:child_process';
import { userInfo } from 'node:os';
import { promisify } from 'node:util';
import type { Example } from '../datasets/example';
import type { Question } from '../generation/question';
import { learnedIds } from '../project/learned';
import { type Decision, Reviews } from '../project/reviews';
import type { Review } from '../project/reviews-state';

/** A project that the server has open: its reviews, and who makes them. */
export class OpenProject {
  readonly reviews: Reviews;
  private usualReviewer?: Promise<string>;

  constructor(private readonly folder: string) {
    this.reviews = new Reviews(folder);
  }

  async suggest(question: Question, reviewer?: string): Promise<Review | undefined> {
    return this.reviews.suggest(question, await this.nameOf(reviewer));
  }

  async decide(decision: Decision, reviewer?: string): Promise<Review> {
    return this.reviews.decide(decision, await this.nameOf(reviewer));
  }

  /** The accepted questions that no task has learned. */
  async waiting(): Promise<Example[]> {
    const learned = await learnedIds(this.folder);
    return (await this.reviews.accepted()).filter(({ id }) => !learned.has(id));
  }

  private async nameOf(reviewer: string | undefined): Promise<string> {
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
