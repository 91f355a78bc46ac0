// What a set tells a job that writes questions for it, and what it keeps of that job.
import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Sample } from '../generation/chat/prompt';
import type { Origin } from '../project/reviews/reviews';
import { changeSet, readSets } from '../project/reviews/sets';
import { emptySet, unreplaced } from '../project/reviews/sets-state';
import type { Review } from '../project/reviews/state';
import { type Example, type Format, FORMATS } from '../records/example';
import { remember, type Sighting } from './sources/watched';
import type { Held, Subject } from './subjects/subject';

/** What a subject knows of its questions that their passage and source do not say. */
export function originOf(subject: Subject): Origin & Pick<Example, 'split' | 'columns'> {
  // An untitled document, or one from another machine, is no part of the project.
  if (subject.kind === 'selection') return subject.selection.file ? {} : { local: true };
  if (subject.kind !== 'answer') return {};
  const { local, rowId, split, columns } = subject.chosen;
  return { local, rowId, split, columns };
}

/** An edited question stands for the model's wording too, which should not come back. */
export function heldIn(project: string, { record, suggestion, status, outdated }: Review): Held[] {
  if (outdated) return [];
  const file = record.source && resolve(project, record.source.file);
  return [record, ...(suggestion ? [suggestion] : [])].map(
    ({ format, answer, answerStart, question }) => ({
      format,
      passage: record.passage,
      answer,
      answerStart,
      question,
      rejected: status === 'rejected',
      file,
    }),
  );
}

/** A set's latest accepted questions, to show a writer. Those in the author's own words come first. */
export function examplesAmong(reviews: Review[]): Sample[] {
  const isUnedited = ({ record }: Review): number => Number(record.origin === 'model');
  return reviews
    .filter(({ status, inBulk }) => status === 'accepted' && !inBulk)
    .reverse()
    .sort((a, b) => isUnedited(a) - isUnedited(b))
    .map(({ record: { format, question, answer, distractors } }) => ({
      format,
      question,
      answer,
      distractors,
    }));
}

/** Saves what a later Top Up or update must know about a job, whether or not that ran to its end. */
export async function rememberJob(
  project: string,
  name: string,
  subject: Subject,
  { reviews, added, sightings }: { reviews: Review[]; added: Format[]; sightings: Sighting[] },
): Promise<void> {
  await remember(project, name, sightings);
  if (subject.kind === 'documents' && (await stat(subject.path)).isDirectory()) {
    await changeSet(project, name, { folder: subject.path });
  } else if (subject.kind === 'gaps') {
    const set = (await readSets(project)).get(name) ?? emptySet(name);
    const replaced = FORMATS.flatMap((format) =>
      unreplaced(set, reviews, format).slice(0, added.filter((each) => each === format).length),
    );
    await changeSet(project, name, { replaced });
  }
}
