// A project's questions, by the files that they came from.
import { existsSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { readSets } from '../../project/reviews/sets';
import type { Review } from '../../project/reviews/state';
import { isReallyWithin, pathWithin } from '../../system/paths';
import type { Reporter } from '../../system/reporter';
import type { PassagePlace } from './locate';
import { type Sought, soughtOf } from './matching';

/** A paragraph or a row, and its questions that are not rejected. It is `changed` if any's passage is. */
export interface PassageMark extends PassagePlace {
  questions: (Pick<Review, 'status'> & Pick<Review['record'], 'id' | 'question'>)[];
}

export interface SourceSummary {
  /** From the project, or else absolute. Absent: these questions have no source. */
  file?: string;
  questions: number;
  /** Those that are kept out of git. */
  local: number;
}

/** Whether a source may be read. A path from a colleague's log must not lead out by a link. */
export async function isAtHand(project: string, source: string): Promise<boolean> {
  return isAbsolute(source) ? existsSync(source) : isReallyWithin(project, join(project, source));
}

export function sourcesOf(reviews: Review[]): SourceSummary[] {
  const sources = new Map<string | undefined, SourceSummary>();
  for (const { record, local } of reviews) {
    const file = record.source?.file;
    const source = sources.get(file) ?? { file, questions: 0, local: 0 };
    sources.set(file, source);
    source.questions++;
    source.local += Number(local ?? false);
  }
  return [...sources.values()];
}

export async function marksOf(
  project: string,
  path: string,
  reviews: Review[],
  locate: (sought: Sought[]) => Promise<PassagePlace[]>,
): Promise<PassageMark[]> {
  const name = pathWithin(project, path);
  if (name === undefined) return [];
  // A dataset's rows may share their passage, and are each looked for.
  const alike = new Map<string, Review[]>();
  for (const review of reviews) {
    const { source, passage } = review.record;
    if (review.status === 'rejected' || !passage || source?.file !== name) continue;
    const key = JSON.stringify([passage, source.line, review.rowId]);
    if (!alike.get(key)?.push(review)) alike.set(key, [review]);
  }
  if (alike.size === 0) return [];
  const groups = [...alike.values()];
  const places = await locate(groups.map(([first]) => soughtOf(first!)));
  const marks = new Map<number | undefined, PassageMark>();
  for (const [at, { state, line, start, end }] of places.entries()) {
    if (state === 'gone' || state === 'missing') continue;
    const mark = marks.get(start ?? line) ?? { state, line, start, end, questions: [] };
    marks.set(start ?? line, mark);
    if (state === 'changed') mark.state = state;
    for (const { status, record } of groups[at]!) {
      mark.questions.push({ id: record.id, question: record.question, status });
    }
  }
  return [...marks.values()];
}

export async function sourcesOfSet(
  project: string,
  set: string,
  reviews: Review[],
  reporter: Reporter,
): Promise<string[]> {
  const { folders = [] } = (await readSets(project)).get(set) ?? {};
  const files = reviews.flatMap((review) =>
    review.set === set ? (review.record.source?.file ?? []) : [],
  );
  const paths = [...new Set([...folders, ...files])];
  const here = await Promise.all(paths.map((path) => isAtHand(project, path)));
  const gone = paths.filter((_, at) => !here[at]);
  if (gone.length > 0) {
    reporter.warn(
      `These sources were moved or deleted, or link out of the project: ${gone.join(', ')}. ` +
        'Run Locate Source for one that has moved.',
    );
  }
  return paths.filter((path) => !gone.includes(path)).map((path) => resolve(project, path));
}
