import { randomUUID } from 'node:crypto';
import type { Encoder } from '../../authoring/inspection/inspected-row';
import type { Inspection } from '../../authoring/inspection/inspection';
import { openEncoder } from '../../project/model/current-model';
import { Columns, Inspect, InspectedRows, RowsAtLine } from '../../protocol';
import type { Parent } from '../parent';

export function workOnDatasets(server: Parent): void {
  // The server replaces a worker whose model is stale, so each of these is opened once.
  let encoder: Encoder | undefined;
  let inspection: Inspection | undefined;

  server.answer(Inspect, async ({ options, dataset }, job) => {
    const { Inspection } = await import('../../authoring/inspection/inspection');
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
    const { readPlaced } = await import('../../datasets/read');
    const { inspectRow } = await import('../../authoring/inspection/inspected-row');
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
    const { readDataset, UnknownColumnsError } = await import('../../datasets/read');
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
}
