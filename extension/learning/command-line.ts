import type { Task } from '../../server/protocol';

export interface Launcher {
  /** Node.js, or an editor that runs as Node.js when it is told to. */
  program: string;
  /** The command line inside the extension. */
  script: string;
  env: Record<string, string>;
  shell: 'posix' | 'powershell';
}

/** One line that runs a task as `uqg train`. Every word reaches it as it is, whatever it holds. */
export function trainingCommand(task: Task, { program, script, env, shell }: Launcher): string {
  const words = [program, script, 'train', ...argumentsOf(task)];
  const variables = Object.entries(env);
  if (shell === 'posix') {
    const assignments = variables.map(([name, value]) => `${name}=${value}`);
    // With `env`, the line can also follow `srun` or `nohup`.
    return ['env', ...assignments, ...words].map(forPosix).join(' ');
  }
  const assignments = variables.map(([name, value]) => `$env:${name}=${forPowerShell(value)}; `);
  // The pipe makes PowerShell wait for an editor's program, which has no console of its own.
  return `${assignments.join('')}& ${words.map(forPowerShell).join(' ')} | Out-Host`;
}

/** Values follow `=`, so that one that starts with a dash is not taken for a flag. */
function argumentsOf({ options, name, dataset, set, documents = [], minutes }: Task): string[] {
  const { project, model, device, threads } = options;
  const { map = {}, key, encoding } = dataset?.read ?? {};
  const precision = options.precision === 'fp32' ? options.precision : undefined;
  const flags = { name, project, model, device, threads, precision, minutes, key, encoding };
  return [
    dataset?.path ?? (set === undefined ? '--set' : `--set=${set}`),
    ...Object.entries(flags).flatMap(([flag, value]) =>
      value === undefined ? [] : [`--${flag}=${value}`],
    ),
    ...documents.map(({ path }) => `--documents=${path}`),
    ...Object.entries(map).map(([part, column]) => `--map=${part}=${column}`),
  ];
}

/** Backslashes stand outside the quotes, because fish reads them inside. */
function forPosix(word: string): string {
  return /^\w[\w@+=:,./-]*$|^[/-][\w@+=:,./-]*$/.test(word)
    ? word
    : `'${word.replace(/['\\]/g, "'\\$&'")}'`;
}

/** PowerShell takes curly quotes for straight ones. */
function forPowerShell(word: string): string {
  return `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`;
}
