import { execFile } from 'node:child_process';
import { userInfo } from 'node:os';
import { promisify } from 'node:util';
import type { Example } from '../datasets/example';
import { messageOf } from '../errors';
import type { Question } from '../generation/question';
import { learnedIds, reviseKept } from '../project/learned';
import { type Decision, Reviews } from '../project/reviews';
import type { Review } from '../project/reviews-state';
import type { Reporter } from '../reporter';

/** A project that the server has open: its reviews, and how they bear on what was learned. */
export class OpenProject {
  readonly reviews: Reviews;
  private usualReviewer?: Promise<string>;
  private lastRevision: Promise<unknown> = Promise.resolve();

  constructor(private readonly folder: string) {
    this.reviews = new Reviews(folder);
  }

  async suggest(question: Question, reviewer?: string): Promise<Review | undefined> {
    return this.reviews.suggest(question, await this.nameOf(reviewer));
  }

  async decide(
    decision: Decision,
    reviewer: string | undefined,
    reporter: Reporter,
  ): Promise<Review> {
    const review = await this.reviews.decide(decision, await this.nameOf(reviewer));
    // The decision stands even if this fails: `reviseLearned` tries again before the next task.
    await this.revise(review).catch((error: unknown) =>
      reporter.warn(
        `The decision is saved, but the replay set is not updated: ${messageOf(error)}`,
      ),
    );
    return review;
  }

  /** The accepted questions that no task has learned. */
  async waiting(): Promise<Example[]> {
    const learned = await learnedIds(this.folder);
    return (await this.reviews.accepted()).filter(({ id }) => !learned.has(id));
  }

  /** Carries to the replay sets what was decided in other clones, or while a task was training. */
  async reviseLearned(): Promise<void> {
    const learned = await learnedIds(this.folder);
    for (const review of (await this.reviews.list()).reviews) {
      const changed = review.status === 'rejected' || review.suggestion !== undefined;
      if (changed && learned.has(review.record.id)) await this.revise(review);
    }
  }

  /** One at a time, since each rewrites a whole file. A dispute changes nothing until settled. */
  private revise({ record, status }: Review): Promise<void> {
    if (status === 'disputed') return Promise.resolve();
    const revised = status === 'rejected' ? undefined : record;
    const revision = this.lastRevision.then(() => reviseKept(this.folder, record.id, revised));
    this.lastRevision = revision.catch(() => undefined);
    return revision;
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
