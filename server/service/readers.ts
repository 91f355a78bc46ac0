import { downloadsFor } from '../answering/choice';
import * as protocol from '../protocol';
import type { Parent } from './parent';
import { settled, stampOf } from './projects';
import { inTrainer } from './trainer';
import { WarmWorker, Worker } from './worker';

/** One question often follows another, so their reader stays loaded. */
const answerer = new WarmWorker();

export function serveReaders(editor: Parent): void {
  editor.answer(protocol.ReaderDownloads, async ({ options, training }) =>
    downloadsFor(await settled(options), training),
  );
  editor.answer(protocol.AnswerQuestion, async (asked, job) => {
    const options = await settled(asked.options);
    return answerer.ask(
      await stampOf(options),
      protocol.AnswerQuestion,
      { ...asked, options },
      job,
    );
  });

  const inOwnWorker = <P extends { options: protocol.ModelOptions }, R>(
    type: protocol.Request<P, R>,
  ): void =>
    editor.answer(type, async (asked, job) =>
      Worker.once(type, { ...asked, options: await settled(asked.options) }, job),
    );
  inOwnWorker(protocol.CheckDataset);
  inOwnWorker(protocol.Augment);
  editor.answer(protocol.TrainReader, async (asked, job) =>
    inTrainer(protocol.TrainReader, { ...asked, options: await settled(asked.options) }, job),
  );
}
