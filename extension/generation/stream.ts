import * as vscode from 'vscode';
import type {
  Listener,
  ModelOptions,
  Notice,
  PassedOver,
  Review,
  Subject,
  WriterChoice,
} from '../../server/protocol';
import type { ToReview } from '../../webview/review/messages';
import type { Context } from '../context/context';
import { agreeToModel } from '../context/downloads';
import { withProgress } from '../context/progress';
import { counted } from '../workbench/notify';
import { modelOptions, questionsWanted, reviewer } from '../workbench/settings';
import type { SetPlace } from './active-set';
import { markAsUsed } from './lenses';
import { rememberPace } from './pace';
import { agreeToWriter } from './writers/chosen';

/** What does the writing and the checking. */
interface Models {
  options: ModelOptions;
  writer?: WriterChoice;
}

interface Streaming {
  title?: string;
  /** The file or folder that the author pointed at. */
  from?: string;
}

/** Generates into a set, and shows each question in the review page once it is saved. */
export async function stream(
  context: Context,
  { project, set }: SetPlace,
  subject: Subject,
  streaming: Streaming = {},
): Promise<Review[]> {
  // A request of the review page is no new run over the text.
  const isNewRun = subject.kind !== 'answer';
  return showWriting(context, project, { ...streaming, isNewRun }, async (models, listener) => {
    const { formats } = questionsWanted(project);
    const request = { ...models, subject, formats, set, reviewer: reviewer() };
    const { repeated } = await context.server.ask('generate', request, listener);
    return repeated > 0
      ? `Left out: ${counted(repeated, 'question')} that you already have.`
      : undefined;
  });
}

/** Runs a job that sends `review` notices. It may end with a note for the review page. */
export async function showWriting(
  context: Context,
  project: string,
  { title = 'Generating', from, isNewRun }: Streaming & { isNewRun: boolean },
  write: (models: Models, listener: Listener) => Promise<string | undefined>,
): Promise<Review[]> {
  const { writer, chat } = await agreeToWriter(context, project);
  let options = modelOptions(project);
  // Another writer needs the local model for the check alone.
  if (!writer || options.check !== false)
    options = await agreeToModel(context, options, { offerSmall: true, readers: true });
  if (from) await markAsUsed(context, from);

  await vscode.commands.executeCommand('unifiedQg.review', { project });
  // Looked up each time: the author may close the page, and open it again, while this runs.
  const post = (message: ToReview): void => context.reviewPages.get(project)?.post(message);
  const count = (change: number): void => {
    const running = (context.generating.get(project) ?? 0) + change;
    context.generating.set(project, running);
    post({ type: 'generating', running: running > 0 });
    context.projectChanged.fire(project);
  };
  const reviews: Review[] = [];
  const times: number[] = [];
  const passedOver: PassedOver[] = [];
  const showPassedOver = isNewRun ? context.passedOver.begin() : undefined;
  const onNotice = (notice: Notice): boolean => {
    if (notice.kind === 'passedOver') passedOver.push(notice.passage);
    if (notice.kind === 'review') {
      reviews.push(notice.review);
      times.push(performance.now());
      post({ type: 'generated', review: notice.review });
    }
    if (
      (notice.kind !== 'warning' && notice.kind !== 'splits') ||
      !context.reviewPages.has(project)
    )
      return false;
    context.log.warn(notice.message);
    post({ type: 'note', text: notice.message });
    return true;
  };

  count(1);
  try {
    const reading = `the sources of questions in ${project}`;
    const text = await withProgress(context, { title, reading, onNotice }, (listener) =>
      write({ options, writer }, { ...listener, chat: chat?.(listener.token) }),
    );
    if (text) post({ type: 'note', text });
    return reviews;
  } finally {
    count(-1);
    // A passage with nothing to ask in one format may have yielded a question in another.
    const asked = new Set(reviews.map(({ record }) => record.passage));
    showPassedOver?.(
      passedOver.filter(({ text }) => !asked.has(text)),
      reviews.length,
    );
    await rememberPace(context, project, times);
  }
}
