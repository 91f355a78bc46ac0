import { stat } from 'node:fs/promises';
import { downloadNeeded, modelIsHere } from '../project/model/current-model';
import type { Origin } from '../project/reviews/reviews';
import { changeSet, readSets } from '../project/reviews/sets';
import { emptySet, unreplaced } from '../project/reviews/sets-state';
import * as protocol from '../protocol';
import { type Example, type Format, FORMATS } from '../records/example';
import type { Job, Parent } from './parent';
import { openProject, settled, stampOf } from './projects';
import { serveSets } from './sets';
import { WarmWorker, Worker } from './worker';

/** Jobs of up to this many questions are worth waiting for. */
const SHORT_JOB = 20;
const CHARACTERS_A_WORD = 6;

const generator = new WarmWorker();
/** Answers the review page and the completions while a long job holds the first. */
const standIn = new WarmWorker();
let longJobs = 0;

const promptWorker = (): WarmWorker => (longJobs > 0 ? standIn : generator);

export function serveGeneration(editor: Parent): void {
  serveSets(editor);
  editor.answer(
    protocol.DownloadNeeded,
    async ({ options, weights }) =>
      (await downloadNeeded(await settled(options), { weights })) ?? null,
  );
  editor.answer(protocol.Survey, (place, job) => Worker.once(protocol.Survey, place, job));
  editor.answer(protocol.Generate, generate);

  editor.answer(protocol.CompleteRow, async (request, { onNotice, token }) => {
    const options = await settled(request.options);
    if (!(await modelIsHere(options))) return { lacks: 'model' } as const;
    // Any keystroke cancels a completion, and that must not cost the loaded model.
    const listener = { onNotice, token, gently: true };
    const stamp = await stampOf(options);
    return promptWorker().ask(stamp, protocol.CompleteRow, { ...request, options }, listener);
  });
}

/** Saves each question as it is written, and tells the editor only then. */
async function generate(
  { reviewer, set, ...wanted }: protocol.Wanted & { reviewer?: string; set: string },
  job: Job,
): Promise<{ added: number; repeated: number }> {
  const { subject } = wanted;
  const options = await settled(wanted.options);
  const project = openProject(options.project);
  const { reviews } = await project.reviews.list();
  const known = reviews.filter((review) => review.set === set).flatMap(heldIn);

  const added: Format[] = [];
  let repeated = 0;
  let saved = Promise.resolve();
  const onNotice = (notice: protocol.Notice): void => {
    if (notice.kind !== 'question') {
      job.onNotice(notice);
      return;
    }
    saved = saved.then(async () => {
      const review = await project.suggest(
        { ...notice.question, ...originOf(subject) },
        reviewer,
        set,
      );
      if (review) added.push(review.record.format);
      if (review) job.onNotice({ kind: 'review', review });
      else repeated++;
    });
    // A failure is reported below, when the worker has finished.
    saved.catch(() => undefined);
  };
  const long = roughCount(subject) > SHORT_JOB;
  const worker = long ? generator : promptWorker();
  longJobs += Number(long);
  try {
    const request = { ...wanted, options, known };
    const listener = { onNotice, token: job.token };
    await worker.ask(await stampOf(options), protocol.WriteQuestions, request, listener);
  } finally {
    if (long && --longJobs === 0) void standIn.release();
    await saved;
    if (added.length > 0) await remember(options.project, set, subject, { reviews, added });
  }
  return { added: added.length, repeated };
}

/** What a subject knows of its questions that their passage and source do not say. */
function originOf(subject: protocol.Subject): Origin & Pick<Example, 'split' | 'columns'> {
  // An untitled document, or one from another machine, is no part of the project.
  if (subject.kind === 'selection') return subject.selection.file ? {} : { local: true };
  if (subject.kind !== 'answer') return {};
  const { local, rowId, split, columns } = subject.chosen;
  return { local, rowId, split, columns };
}

/** About how many questions a subject makes, before anything is read. */
function roughCount(subject: protocol.Subject): number {
  switch (subject.kind) {
    case 'answer':
      return 1;
    case 'selection': {
      const words = (subject.selection.end - subject.selection.start) / CHARACTERS_A_WORD;
      return Math.max(subject.count, words / subject.wordsPerQuestion);
    }
    case 'rows':
      return subject.rows.last - subject.rows.first + 1;
    case 'gaps':
      return Object.values(subject.missing).reduce((sum, count) => sum + count);
    default:
      return subject.count;
  }
}

/** An edited question stands for the model's wording too, which should not come back. */
function heldIn({ record, suggestion, status }: protocol.Review): protocol.Held[] {
  return [record, ...(suggestion ? [suggestion] : [])].map(({ format, answer, question }) => ({
    format,
    passage: record.passage,
    answer,
    question,
    rejected: status === 'rejected',
  }));
}

/** Saves what a later Top Up must know about a job, whether or not that ran to its end. */
async function remember(
  project: string,
  name: string,
  subject: protocol.Subject,
  { reviews, added }: { reviews: protocol.Review[]; added: Format[] },
): Promise<void> {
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
