import { Export } from '../../protocol';
import type { Parent } from '../parent';

export function workOnReviews(server: Parent): void {
  server.answer(Export, async (request, job) =>
    (await import('../export')).exportRows(request, job),
  );
}
