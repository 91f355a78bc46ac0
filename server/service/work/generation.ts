import type { QuestionWriter } from '../../generation/question-writer';
import { WriteQuestions } from '../../protocol';
import type { Parent } from '../parent';

export function workOnGeneration(server: Parent): void {
  // The server replaces a worker whose model is stale, so this is opened once.
  let writer: QuestionWriter | undefined;

  server.answer(WriteQuestions, async ({ options, selection, formats, count }, job) => {
    const { QuestionWriter } = await import('../../generation/question-writer');
    const { proseOf } = await import('../selection');
    const request = { ...proseOf(selection), formats, count };
    writer ??= await QuestionWriter.open(options, job);
    for await (const question of writer.fromProse(request, job)) {
      job.onNotice({ kind: 'question', question });
    }
    return null;
  });
}
