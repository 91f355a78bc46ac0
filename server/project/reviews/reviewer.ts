import { execFile } from 'node:child_process';
import { userInfo } from 'node:os';
import { promisify } from 'node:util';

export async function gitOrLoginName(folder: string): Promise<string> {
  const git = await promisify(execFile)('git', ['-C', folder, 'config', 'user.name']).catch(
    () => undefined,
  );
  try {
    return git?.stdout.trim() ? git.stdout.trim() : userInfo().username;
  } catch {
    // A container's user may have no name.
    return 'unknown';
  }
}
