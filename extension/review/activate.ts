import * as vscode from 'vscode';
import type { ReviewState } from '../../server/protocol';
import type { Context } from '../context/context';
import { restorePages } from '../context/page';
import type { SetPlace } from '../generation/active-set';
import { Refusal, showFailure } from '../workbench/notify';
import { projectFor } from '../workbench/places';
import { exportDataset } from './export';
import { Marks } from './marks';
import { ReviewPage } from './review-page';
import {
  followSources,
  forgetSource,
  locateSource,
  shareSource,
  type SourcePlace,
} from './source-commands';

export function activateReview(context: Context): void {
  const marks = new Marks(context);
  context.own(marks);
  context.command('review', (given?: Partial<SetPlace> & { state?: ReviewState }) =>
    review(context, given),
  );
  context.command('reviewPassage', (ids?: unknown) => reviewPassage(context, marks, ids));
  context.command('export', (given?: vscode.Uri | Partial<SetPlace>) =>
    exportDataset(context, given),
  );
  for (const [name, run] of Object.entries({ forgetSource, shareSource, locateSource })) {
    context.command(name, async (given?: Partial<SourcePlace>) =>
      run(context, { ...given, project: given?.project ?? (await projectFor()) }),
    );
  }
  context.own(
    vscode.workspace.onDidRenameFiles(({ files }) =>
      followSources(context, files).catch((error: unknown) => showFailure(context.log, error)),
    ),
  );
  restorePages(context, 'review', (panel, kept) => ReviewPage.restore(context, panel, kept));
}

async function review(
  context: Context,
  { project, set, state }: Partial<SetPlace> & { state?: ReviewState } = {},
): Promise<void> {
  const filter = set === undefined && state === undefined ? undefined : { set, state };
  ReviewPage.show(context, project ?? (await projectFor()), filter);
}

/** A hover passes the ids of the passage's questions. Otherwise the cursor is in it. */
async function reviewPassage(context: Context, marks: Marks, given: unknown): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const project = await projectFor(editor?.document.uri);
  const ids = Array.isArray(given)
    ? given.map(String)
    : editor && (await marks.questionsAt(editor.document, editor.selection.active));
  if (!ids?.length) {
    throw new Refusal('The cursor is not in a passage that has questions. Generate some first.');
  }
  const reviews = await context.server.ask('readReviews', { project, ids });
  const passages = [...new Set(reviews.map(({ record }) => record.passage))];
  ReviewPage.show(context, project, { state: 'all', passages });
}
