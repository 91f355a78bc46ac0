import type { QuestionWriter } from '../../generation/question-writer';
import type { Origin } from '../../project/reviews/reviews';
import { CompleteRow, Survey, WriteQuestions } from '../../protocol';
import type { ModelOptions } from '../../records/options';
import type { Question } from '../../records/question';
import type { Reporter } from '../../system/reporter';
import type { Parent } from '../parent';

export function workOnGeneration(server: Parent): void {
  // The server replaces a worker whose model is stale, so this is opened once.
  let writer: QuestionWriter | undefined;
  const open = async (options: ModelOptions, reporter: Reporter): Promise<QuestionWriter> => {
    const { QuestionWriter } = await import('../../generation/question-writer');
    return (writer ??= await QuestionWriter.open(options, reporter));
  };

  server.answer(WriteQuestions, async ({ options, subject, formats, known }, job) => {
    const { planFor } = await import('../subjects/agenda');
    const { Asker } = await import('../subjects/asker');
    const plan = await planFor(subject, { formats, known }, job);
    const onQuestion = (question: Question & Origin): void =>
      job.onNotice({ kind: 'question', question });
    const { showFailed } = options;
    const asker = new Asker(
      await open(options, job),
      { ...plan, known, showFailed, onQuestion },
      job,
    );
    await plan.carryOut(asker);
    return null;
  });

  server.answer(CompleteRow, async ({ options, dataset, line }, job) => {
    const { completionOf } = await import('../subjects/completion');
    return completionOf(dataset, line, () => open(options, job), job);
  });

  server.answer(Survey, async (place) => (await import('../subjects/files')).survey(place));
}
