import { downloadNeeded } from '../project/current-model';
import * as protocol from '../protocol';
import type { Job, Parent } from './parent';
import { openProject, settled, stampOf } from './projects';
import { WarmWorker } from './worker';

const generator = new WarmWorker();

export function serveGeneration(editor: Parent): void {
  editor.answer(
    protocol.DownloadNeeded,
    async ({ options, weights }) =>
      (await downloadNeeded(await settled(options), { weights })) ?? null,
  );
  editor.answer(protocol.Generate, (wanted, job) => generate(wanted, job));
}

/** Saves each question as it is written, and tells the editor only then. */
async function generate(
  { reviewer, ...wanted }: protocol.Wanted & { reviewer?: string },
  job: Job,
): Promise<{ added: number; repeated: number }> {
  const options = await settled(wanted.options);
  const project = openProject(options.project);
  // Reviews that cannot be opened should not have to wait for a model to say so.
  await project.reviews.list();

  const counts = { added: 0, repeated: 0 };
  let saved = Promise.resolve();
  const onNotice = (notice: protocol.Notice): void => {
    if (notice.kind !== 'question') {
      job.onNotice(notice);
      return;
    }
    saved = saved.then(async () => {
      const review = await project.suggest(notice.question, reviewer);
      counts[review ? 'added' : 'repeated']++;
      if (review) job.onNotice({ kind: 'review', review });
    });
    // A failure is reported below, when the worker has finished.
    saved.catch(() => undefined);
  };
  try {
    const listener = { onNotice, token: job.token };
    await generator.ask(
      await stampOf(options),
      protocol.WriteQuestions,
      { ...wanted, options },
      listener,
    );
  } finally {
    await saved;
  }
  return counts;
}
