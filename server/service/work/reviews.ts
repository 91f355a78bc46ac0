import type { Encoder } from '../../authoring/inspection/inspected-row';
import { openEncoder } from '../../project/model/current-model';
import { EncodeRecord, Export, Locate } from '../../protocol';
import type { Parent } from '../parent';

export function workOnReviews(server: Parent): void {
  // The server replaces a worker whose model is stale, so this is opened once.
  let encoder: Encoder | undefined;

  server.answer(EncodeRecord, async ({ options, record }, job) => {
    const { inspectRow } = await import('../../authoring/inspection/inspected-row');
    encoder ??= await openEncoder(options, job);
    return inspectRow({ example: record, file: record.source?.file ?? '' }, encoder);
  });
  server.answer(Locate, async ({ file, sought }) =>
    (await import('../locate')).locate(file, sought),
  );
  server.answer(Export, async (request, job) =>
    (await import('../export')).exportRows(request, job),
  );
}
