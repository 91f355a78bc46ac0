// What git may see of a project.
import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import ignore from 'ignore';
import { hasCode } from '../system/errors';
import { pathWithin, realPlace, requireNoLinks } from '../system/paths';
import { ignoreThemselves, layoutOf } from './layout';

/** For a project that an earlier release made. One that cannot be written to is left as it is. */
export async function keepOutOfGit(project: string): Promise<void> {
  await requireNoLinks(layoutOf(project).root)
    .then(() => ignoreThemselves(project))
    .catch(() => undefined);
}

/** Whether committing the project would leave a file behind: it lies outside, or git ignores it. */
export async function staysOutOfGit(project: string, file: string): Promise<boolean> {
  const path = pathWithin(await realPlace(project), await realPlace(file));
  if (path === undefined) return true;
  const options = { cwd: project, env: { ...process.env, LC_ALL: 'C' }, windowsHide: true };
  try {
    await promisify(execFile)('git', ['check-ignore', '--quiet', '--', `./${path}`], options);
    return true;
  } catch (error) {
    const { code, stderr = '' } = error as { code?: unknown; stderr?: string };
    if (hasCode(error, 'ENOENT') || stderr.includes('not a git repository')) {
      return willBeIgnored(project, path);
    }
    // Where git cannot say, as of a file in another repository, the text is not passed on.
    return code !== 1;
  }
}

/** For a project that is not a repository yet, or whose git is not on the path. */
async function willBeIgnored(project: string, path: string): Promise<boolean> {
  const parts = path.split('/');
  for (const depth of parts.keys()) {
    const file = join(project, ...parts.slice(0, depth), '.gitignore');
    const rules = await readFile(file, 'utf8').catch(() => '');
    if (rules && ignore().add(rules).ignores(parts.slice(depth).join('/'))) return true;
  }
  return false;
}
