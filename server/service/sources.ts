// The files that questions came from, and where their passages are now.
import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { forgetSource, type Keeper, moveSource, shareSource } from '../project/upkeep/housekeeping';
import * as protocol from '../protocol';
import type { Project, Reviewer } from '../protocol/requests';
import { isReallyWithin, pathWithin } from '../system/paths';
import type { Parent } from './parent';
import { openProject } from './projects';
import { WarmWorker } from './worker';

const locator = new WarmWorker();

export function serveSources(editor: Parent): void {
  const keeperOf = ({ project, reviewer }: Project & Reviewer): Promise<Keeper> =>
    openProject(project).keptBy(reviewer);
  editor.answer(protocol.ListSources, ({ project }) => sourcesOf(project));
  editor.answer(protocol.ForgetSource, async (of) => forgetSource(await keeperOf(of), of.path));
  editor.answer(protocol.ShareSource, async (of) => shareSource(await keeperOf(of), of.path));
  editor.answer(protocol.MoveSource, async (of) => moveSource(await keeperOf(of), of.path, of.to));
  editor.answer(protocol.MarksIn, ({ project, file }) => marksIn(project, file));
  editor.answer(protocol.PlaceOf, async ({ project, file, id }) => {
    const reviews = await openProject(project).reviews.read([id]);
    const source = reviews[0]?.record.source;
    if (!source || !(await isAtHand(project, source.file))) return { state: 'missing' };
    return (await locate(file, reviews))[0]!;
  });
}

/** Whether a source may be read. A path from a colleague's log must not lead out by a link. */
export async function isAtHand(project: string, source: string): Promise<boolean> {
  return isAbsolute(source) ? existsSync(source) : isReallyWithin(project, join(project, source));
}

async function sourcesOf(project: string): Promise<protocol.SourceSummary[]> {
  const sources = new Map<string | undefined, protocol.SourceSummary>();
  for (const { record, local } of (await openProject(project).reviews.list()).reviews) {
    const file = record.source?.file;
    const source = sources.get(file) ?? { file, questions: 0, local: 0 };
    sources.set(file, source);
    source.questions++;
    source.local += Number(local ?? false);
  }
  return [...sources.values()];
}

async function marksIn(
  project: string,
  file: protocol.SourceFile,
): Promise<protocol.PassageMark[]> {
  const name = pathWithin(project, file.path);
  if (name === undefined) return [];
  // A dataset's rows may share their passage, and are each looked for.
  const alike = new Map<string, protocol.Review[]>();
  for (const review of (await openProject(project).reviews.list()).reviews) {
    const { source, passage } = review.record;
    if (review.status === 'rejected' || !passage || source?.file !== name) continue;
    const key = JSON.stringify([passage, source.line, review.rowId]);
    if (!alike.get(key)?.push(review)) alike.set(key, [review]);
  }
  if (alike.size === 0) return [];
  const groups = [...alike.values()];
  const places = await locate(
    file,
    groups.map(([first]) => first!),
  );
  const marks = new Map<number | undefined, protocol.PassageMark>();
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

/** No token is passed: cancelling would kill the worker, and what it has read. */
function locate(
  file: protocol.SourceFile,
  reviews: protocol.Review[],
): Promise<protocol.PassagePlace[]> {
  const sought = reviews.map(({ record, suggestion, rowId }) => ({
    texts: [record.passage, suggestion?.passage].filter((text) => text !== undefined),
    line: record.source?.line,
    rowId,
    answer: (suggestion ?? record).answer,
  }));
  return locator.ask('', protocol.Locate, { file, sought }, {});
}
