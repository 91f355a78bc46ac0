import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { PROJECT_FOLDER } from '../records/options';
import { createFile } from '../system/atomic';
import { requireNoLinks } from '../system/paths';

export interface Layout {
  /** The authors' work, meant for git. */
  root: string;
  /** Tasks, weights and kept rows. Git ignores it: it is large, and holds other people's data. */
  learned: string;
  /** What belongs to this clone alone. Git ignores it. */
  local: string;
}

export function layoutOf(project: string): Layout {
  const root = join(project, PROJECT_FOLDER);
  return { root, learned: join(root, 'learned'), local: join(root, 'local') };
}

/** Creates the project's folders, if they are not there yet. */
export async function prepareProject(project: string): Promise<void> {
  const { root, learned, local } = layoutOf(project);
  await requireNoLinks(root);
  await mkdir(learned, { recursive: true });
  await mkdir(local, { recursive: true });
  await createFile(join(root, '.gitignore'), '/learned/\n/local/\n*.tmp\n');
  await ignoreThemselves(project);
}

/** The ignore file above them is tracked, and so is gone on a branch that has no project. */
export async function ignoreThemselves(project: string): Promise<void> {
  const { learned, local } = layoutOf(project);
  for (const folder of [learned, local].filter(existsSync)) {
    await createFile(join(folder, '.gitignore'), '*\n');
  }
}
