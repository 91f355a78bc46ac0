import * as vscode from 'vscode';
import { Generate, type Notice, type Selection } from '../../server/protocol';
import type { Context } from '../context';
import { agreeToModel } from '../downloads';
import { withProgress } from '../jobs';
import { counted, explain, isCancellation, Refusal } from '../notify';
import { projectFor } from '../places';
import { ReviewPage } from '../review/review-page';
import { modelOptions, questionsWanted, reviewer } from '../settings';

export async function generate(context: Context): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor?.document.getText(editor.selection).trim()) {
    throw new Refusal(
      'Nothing is selected. Select a passage, or a few words of one as the answer.',
    );
  }
  const selection = selectionIn(editor);
  const project = await projectFor(editor.document.uri);
  const options = await agreeToModel(context, modelOptions(project), { offerSmall: true });

  ReviewPage.show(context, project);
  // Looked up each time: the author may close the page, and open it again, while this runs.
  const post: ReviewPage['page']['post'] = (message) =>
    context.reviewPages.get(project)?.page.post(message);
  const onNotice = (notice: Notice): boolean => {
    if (notice.kind === 'review') post({ type: 'generated', review: notice.review });
    if (notice.kind === 'warning') post({ type: 'note', text: notice.message });
    return notice.kind === 'warning' && context.reviewPages.has(project);
  };

  post({ type: 'generating', running: true });
  try {
    const request = { options, selection, ...questionsWanted(project), reviewer: reviewer() };
    const { repeated } = await withProgress(
      context,
      { title: 'Generating', onNotice },
      (listener) => context.server.ask(Generate, request, listener),
    );
    if (repeated > 0) {
      post({
        type: 'note',
        text: `Left out: ${counted(repeated, 'question')} that you already have.`,
      });
    }
  } catch (error) {
    if (isCancellation(error) || !context.reviewPages.has(project)) throw error;
    post({ type: 'note', text: explain(context.log, error), failed: true });
  } finally {
    post({ type: 'generating', running: false });
  }
}

function selectionIn({ document, selection }: vscode.TextEditor): Selection {
  return {
    text: document.getText(),
    start: document.offsetAt(selection.start),
    end: document.offsetAt(selection.end),
    markdown: document.languageId === 'markdown',
    file: document.uri.scheme === 'file' ? document.uri.fsPath : undefined,
  };
}
