import * as protocol from '../protocol';
import type { Parent } from './parent';
import { openProject } from './projects';
import { Worker } from './worker';

export function serveReviews(editor: Parent): void {
  editor.answer(protocol.ListReviews, ({ project }) => openProject(project).reviews.list());
  editor.answer(protocol.Decide, async ({ project, reviewer, ...decision }) => {
    const open = openProject(project);
    return open.reviews.decide(decision, await open.nameOf(reviewer));
  });

  editor.answer(protocol.Export, (request, { onNotice, token }) =>
    Worker.once(protocol.Export, request, { onNotice, token, gently: true }),
  );
}
