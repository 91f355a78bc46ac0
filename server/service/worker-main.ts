// A worker process. Each handler imports what it needs, so that paging a dataset loads no runtime.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { Worker as Thread } from 'node:worker_threads';
import type { Encoder } from '../encoding/inspected-row';
import type { Inspection } from '../encoding/inspection';
import type { QuestionWriter } from '../generation/question-writer';
import { openEncoder } from '../project/current-model';
import { Columns, Export, Inspect, InspectedRows, RowsAtLine, Work } from '../protocol';
import { Parent } from './parent';

new Thread(join(__dirname, 'watchdog.js'), { workerData: Number(process.argv[2]) }).unref();
const server = new Parent();

// The server replaces a worker whose model is stale, so each of these is opened once.
let writer: QuestionWriter | undefined;
let encoder: Encoder | undefined;
let inspection: Inspection | undefined;

server.answer(Work.Generate, async ({ options, selection, formats, count }, job) => {
  const { QuestionWriter } = await import('../generation/question-writer');
  const { proseOf } = await import('./selection');
  const request = { ...proseOf(selection), formats, count };
  writer ??= await QuestionWriter.open(options, job);
  for await (const question of writer.fromProse(request, job)) {
    job.onNotice({ kind: 'question', question });
  }
  return null;
});

server.answer(Work.Estimate, async (request, job) => {
  const { estimateTraining } = await import('../learning/estimate');
  return estimateTraining(request, job);
});

server.answer(Work.Train, async (request, job) => {
  const { learnTask } = await import('../learning/learn-task');
  return learnTask(request, job, (event) => job.onNotice({ kind: 'training', event }));
});

server.answer(Inspect, async ({ options, dataset }, job) => {
  const { Inspection } = await import('../encoding/inspection');
  inspection = new Inspection(await openEncoder(options, job), (summary) =>
    job.onNotice({ kind: 'summary', summary }),
  );
  await inspection.load(dataset.path, dataset.read ?? {}, job);
  // The request stays open for as long as the rows are wanted. Cancelling it ends this process.
  return new Promise<null>(() => undefined);
});

server.answer(
  InspectedRows,
  ({ group, start, count }) => inspection?.rows(group, start, count) ?? [],
);

server.answer(RowsAtLine, async ({ options, dataset, line, count }, job) => {
  const { readPlaced } = await import('../datasets/read');
  const { inspectRow } = await import('../encoding/inspected-row');
  const rows = [];
  for await (const placed of readPlaced(dataset.path, dataset.read)) {
    if ((placed.line ?? Infinity) > line || rows.length === count) break;
    if (placed.line !== line) continue;
    encoder ??= await openEncoder(options, job);
    rows.push(inspectRow(placed, encoder));
  }
  return rows;
});

server.answer(Columns, async ({ path }) => {
  const { readDataset, UnknownColumnsError } = await import('../datasets/read');
  try {
    // A reader lists the columns that it has when it is asked for one that it lacks.
    const rows = readDataset(path, { map: { passage: randomUUID() } });
    await rows.next();
    return [];
  } catch (error) {
    if (error instanceof UnknownColumnsError) return error.columns;
    throw error;
  }
});

server.answer(Export, async (request, job) => (await import('./export')).exportRows(request, job));

server.listen();
