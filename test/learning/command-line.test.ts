import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { trainingCommand } from '../../extension/learning/command-line';
import { needsPosix } from '../support/needs';

const AWKWARD = [...' \t\n\'"\\`$;&|<>(){}*?!#~=-%é/a', '$(id)', '$HOME'];
const word = fc.string({ unit: fc.constantFrom(...AWKWARD), minLength: 1 });

test('a shell hands on every word of the command as it is', needsPosix, () => {
  const property = fc.property(word, word, word, word, (name, path, project, column) => {
    const dataset = { path, read: { map: { passage: column } } };
    const line = trainingCommand(
      { options: { project, threads: 2 }, name, dataset, minutes: 15 },
      { program: 'printf', script: '%s\\0', env: { HF_HOME: path }, shell: 'posix' },
    );
    expect(execFileSync('sh', ['-c', line], { encoding: 'utf8' }).split('\0')).toEqual([
      'train',
      path,
      `--name=${name}`,
      `--project=${project}`,
      '--threads=2',
      '--minutes=15',
      `--map=passage=${column}`,
      '',
    ]);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('PowerShell gets literal strings, with every kind of quote doubled', () => {
  const line = trainingCommand(
    { options: { project: 'C:\\a b' }, name: "it's ’$x", set: '-s' },
    { program: 'Code.exe', script: 'cli.js', env: { A: '1' }, shell: 'powershell' },
  );
  expect(line).toBe(
    "$env:A='1'; & 'Code.exe' 'cli.js' 'train' '--set=-s' '--name=it''s ’’$x' '--project=C:\\a b' | Out-Host",
  );
});
