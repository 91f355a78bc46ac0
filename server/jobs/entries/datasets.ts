import { randomUUID } from 'node:crypto';
import type { ExportRequest } from '../../authoring/export';
import type { Inspection } from '../../authoring/inspection/inspection';
import type { Group } from '../../authoring/inspection/summary';
import { UnknownColumnsError } from '../../datasets/row';
import { openEncoder } from '../../project/model/current-model';
import type { Example } from '../../records/example';
import type { Dataset } from '../../records/read-options';
import { job, type OnModel } from '../job';

interface Inspecting {
  /** Any name that no other open inspection has. */
  inspection: string;
}

const key = ({ inspection }: Inspecting): string => inspection;

/** A worker holds one inspection, for as long as it lives. */
let inspected: Inspection | undefined;

/** Streams `summary` notices, and stays open, holding the rows, until it is cancelled. */
export const inspect = job(
  { in: 'worker', key },
  async ({ options, dataset }: Inspecting & OnModel & { dataset: Dataset }, running) => {
    const { Inspection } = await import('../../authoring/inspection/inspection');
    inspected = new Inspection(await openEncoder(options, running), (summary) =>
      running.notify({ kind: 'summary', summary }),
    );
    await inspected.load(dataset.path, dataset.read ?? {}, running);
    return new Promise<null>(() => undefined);
  },
);

export const inspectedRows = job(
  { in: 'company', key },
  ({ group, start, count }: Inspecting & { group: Group; start: number; count: number }) =>
    inspected?.rows(group, start, count) ?? [],
);

/** For a hover: the first rows that start on a line, counted from 1. */
export const rowsAtLine = job(
  'encoder',
  async (
    { options, dataset, line, count }: OnModel & { dataset: Dataset; line: number; count: number },
    running,
  ) => {
    const { readPlaced } = await import('../../datasets/read');
    const { inspectRow } = await import('../../authoring/inspection/inspected-row');
    const rows = [];
    for await (const placed of readPlaced(dataset.path, dataset.read)) {
      if ((placed.line ?? Infinity) > line || rows.length === count) break;
      if (placed.line === line)
        rows.push(inspectRow(placed, await running.keep(openEncoder, options)));
    }
    return rows;
  },
);

export const encodeRecord = job(
  'encoder',
  async ({ options, record }: OnModel & { record: Example }, running) => {
    const { inspectRow } = await import('../../authoring/inspection/inspected-row');
    const placed = { example: record, file: record.source?.file ?? '' };
    return inspectRow(placed, await running.keep(openEncoder, options));
  },
);

/** For the column picker. Empty where the layout has no columns to choose. */
export const columns = job('worker', async ({ path, read }: Dataset): Promise<string[]> => {
  const { readDataset } = await import('../../datasets/read');
  try {
    // A reader lists the columns that it has when it is asked for one that it lacks.
    await readDataset(path, { encoding: read?.encoding, map: { passage: randomUUID() } }).next();
    return [];
  } catch (error) {
    if (error instanceof UnknownColumnsError) return error.columns;
    throw error;
  }
});

/** It is gentle, so that a cancellation leaves no half-written file. */
export const exportRows = job(
  { in: 'worker', gentle: true },
  async (request: ExportRequest, running) =>
    (await import('../../authoring/export')).exportRows(request, running, running.stop),
);
