import * as protocol from '../protocol';
import type { Parent } from './parent';
import { settled, stampOf } from './projects';
import { WarmWorker, Worker } from './worker';

export function serveDatasets(editor: Parent): void {
  const inspections = new Map<string, Worker>();
  const lineEncoder = new WarmWorker();

  editor.answer(protocol.Inspect, async (request, job) => {
    const options = await settled(request.options);
    const worker = new Worker();
    inspections.set(request.inspection, worker);
    try {
      return await worker.ask(protocol.Inspect, { ...request, options }, job);
    } finally {
      inspections.delete(request.inspection);
      await worker.stop();
    }
  });
  editor.answer(
    protocol.InspectedRows,
    (request) => inspections.get(request.inspection)?.ask(protocol.InspectedRows, request) ?? [],
  );
  editor.answer(protocol.RowsAtLine, async (request, job) => {
    const options = await settled(request.options);
    return lineEncoder.ask(
      await stampOf(options),
      protocol.RowsAtLine,
      { ...request, options },
      job,
    );
  });
  editor.answer(protocol.Columns, (request, job) => Worker.once(protocol.Columns, request, job));
}
