import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { Reviews } from '../../server/project/reviews/reviews';
import { labelledOn } from './score';

/** Accepts the questions that were labelled `keep`, in the project at `work`, and rejects the rest. */
export async function review(documents: string, work: string): Promise<void> {
  const reviews = new Reviews(resolve(work));
  for (const name of readdirSync(documents)) {
    for (const { question, isKept } of labelledOn(name, work))
      await reviews.decide({ id: question.id, status: isKept ? 'accepted' : 'rejected' }, 'model');
  }
}
