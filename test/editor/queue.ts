import { join } from 'node:path';
import { expect } from 'vitest';
import type { Installed } from './installed';

/** Runs Add Dataset to Queue on a file of the project. */
export async function queueDataset({ workbench, project }: Installed, name: string) {
  await workbench.type('Unified QG: Add Dataset to Queue');
  await workbench.pick('A dataset file');
  await expect.poll(() => workbench.input.inputValue()).toContain(project);
  await workbench.choosePath(join(project, name), name);
}
