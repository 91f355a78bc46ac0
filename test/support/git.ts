import { execFileSync } from 'node:child_process';

const SETTINGS = ['user.name=test', 'user.email=test@example.invalid', 'commit.gpgsign=false'];

export function git(folder: string, ...args: string[]) {
  const settings = SETTINGS.flatMap((setting) => ['-c', setting]);
  return execFileSync('git', [...settings, ...args], { cwd: folder, stdio: 'pipe' }).toString();
}

export function commit(folder: string) {
  git(folder, 'add', '.');
  git(folder, 'commit', '-m', 'Review');
}
