import type { Context } from '../context/context';
import { answer } from './answer';
import { augment } from './augment';
import { checkDataset } from './check';
import { trainReader } from './train';

export function activateReaders(context: Context): void {
  context.commands({ checkDataset, answer, trainReader, augment });
}
