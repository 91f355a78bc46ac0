import type { Context } from '../context';
import { generate } from './generate';

export function activateGeneration(context: Context): void {
  context.commands({ generate });
}
