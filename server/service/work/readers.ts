import type { Checker } from '../../answering/check/checker';
import { requireApart, requireReplaceable } from '../../files/outputs';
import * as protocol from '../../protocol';
import { placeOf } from '../../records/example';
import type { Reporter } from '../../system/reporter';
import type { Parent } from '../parent';

export function workOnReaders(server: Parent): void {
  // The server replaces a worker whose readers are stale, so these are opened once.
  let checker: Checker | undefined;
  const open = async (options: protocol.ModelOptions, reporter: Reporter): Promise<Checker> => {
    const { Checker } = await import('../../answering/check/checker');
    return (checker ??= await Checker.open(options, reporter));
  };

  server.answer(protocol.AnswerQuestion, async ({ options, passage, question }, job) => {
    const { answerOne } = await import('../../answering/one-question');
    return answerOne((await open(options, job)).readers, passage, question, job);
  });

  server.answer(protocol.CheckDataset, async ({ options, dataset }, job) => {
    const { readComplete } = await import('../../learning/planning/task-data');
    const { checkDataset } = await import('../../authoring/dataset-check');
    const { scoreAnswers } = await import('../../answering/scores');
    const examples = await readComplete(dataset.path, dataset.read, job);
    const answered = [];
    let doubted = 0;
    for await (const row of checkDataset(await open(options, job), examples, job)) {
      answered.push(row);
      const doubt = protocol.doubtOf(row.check!);
      if (doubt === undefined) continue;
      doubted++;
      const message = `${doubt} The row answers "${row.answer!}" to: ${row.question}`;
      job.onNotice({ kind: 'doubt', doubt: { ...placeOf(row)!, outcome: 'doubted', message } });
    }
    return { rows: answered.length, doubted, scores: scoreAnswers(answered) };
  });

  server.answer(protocol.TrainReader, async ({ options, dataset, reader }, job) => {
    const { trainReader } = await import('../../learning/reader/train-reader');
    return trainReader(
      { ...options, reader, data: dataset.path, read: dataset.read, stop: job.stop },
      job,
      () => undefined,
    );
  });

  server.answer(protocol.Augment, async ({ options, dataset, filter, output }, job) => {
    const { augmentWith, trainingRows } = await import('../../authoring/augment');
    const { readComplete } = await import('../../learning/planning/task-data');
    const { writeDataset } = await import('../../datasets/write');
    // The save dialog has asked about a file that is there.
    const claim = { command: 'augment', force: true } as const;
    await requireApart(dataset.path, output);
    await requireReplaceable([output], claim);
    const read = { ...dataset.read, columns: true, remarks: true };
    const examples = await readComplete(dataset.path, read, job);
    const added = await augmentWith(
      { ...options, filter },
      trainingRows(examples, dataset.path, job),
      job,
    );
    await writeDataset(output, () => [...examples, ...added], {
      to: 'jsonl',
      project: options.project,
      ...claim,
    });
    return { rows: examples.length, added: added.length };
  });
}
