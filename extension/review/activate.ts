import type { Context } from '../context';
import { exportDataset } from './export';
import { review } from './review-page';

export function activateReview(context: Context): void {
  context.commands({ review, export: exportDataset });
}
