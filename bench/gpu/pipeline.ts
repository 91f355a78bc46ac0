// What an author waits for: checked questions on a document. This alone needs the real model.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { passagesOf } from '../../server/documents/passages';
import { QuestionWriter } from '../../server/generation/question-writer';
import { locateModel } from '../../server/models/hub/locate';
import { FORMATS } from '../../server/records/example';
import type { DeviceChoice } from '../../server/records/options';
import { silent } from '../../server/system/reporter';
import { temporaryFolder } from '../python';
import { timePeer, timePieces } from './timing';

const DOCUMENT = join(__dirname, '../../examples/canal.md');
const COUNT = 8;

export async function timePipeline(device: DeviceChoice, model: string): Promise<void> {
  console.log(`Up to ${COUNT} questions on a document, with ${model}`);
  const { folder } = await locateModel(model, { weights: true, reporter: silent });
  const passages = passagesOf(readFileSync(DOCUMENT, 'utf8'), { layout: 'markdown' });
  const ask = async (writer: QuestionWriter): Promise<void> => {
    const questions = writer.fromProse({ passages, count: COUNT, formats: [...FORMATS] }, silent);
    while (!(await questions.next()).done);
  };
  const usages = await timePieces(
    device,
    {
      open: () => QuestionWriter.open({ project: temporaryFolder(), device, model }, silent),
      close: (writer) => writer.close(),
    },
    [ask, ask],
  );
  // PyTorch gets the same batches for as many steps, and none of the work between them.
  timePeer({ model: folder, searches: usages.map(({ decodings }) => decodings) });
}
