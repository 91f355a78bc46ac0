import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { cruise, type ICruiseResult } from 'dependency-cruiser';
import { expect, it } from 'vitest';
import rules from '../../.dependency-cruiser.mjs';
import { ROOT } from '../../scripts/bundles';
import { scratch } from '../support/scratch';

/** The rules that are broken where each file imports a type of the next. */
async function brokenBy(...files: string[]) {
  const baseDir = scratch();
  for (const [at, file] of [...files.entries()].reverse()) {
    const next = files[at + 1] && posix.relative(dirname(file), files[at + 1]!);
    mkdirSync(join(baseDir, dirname(file)), { recursive: true });
    writeFileSync(join(baseDir, `${file}.ts`), next ? `import type { T } from './${next}';` : '');
  }
  const options = { ...rules.options, baseDir, validate: true, ruleSet: rules };
  const { output } = await cruise([`${files[0]}.ts`], options);
  return (output as ICruiseResult).summary.violations.map(({ rule }) => rule.name);
}

it.each([
  [['server/learning/a', 'server/project/b', 'server/records/c'], undefined],
  [['extension/review/a', 'webview/b', 'server/protocol'], undefined],
  [['server/project/a', 'server/learning/b'], 'server/project imports only'],
  [['server/learning/strider/a', 'server/learning/run/b'], 'server/learning/strider imports only'],
  [['extension/context/a', 'extension/review/b'], 'extension/context imports only'],
  [['webview/a', 'extension/review/b'], 'webview imports only'],
  [['webview/a', 'webview/b', 'webview/a'], 'circle'],
  [['extension/review/a', 'server/records/b'], 'protocol.ts alone'],
  [['server/cli/a', 'server/loose'], 'has its place'],
  [['bench/a', 'test/b'], 'harness'],
])('the imports %j break: %s', async (files, rule) => {
  expect(await brokenBy(...files)).toEqual(rule ? [expect.stringContaining(rule)] : []);
});

it.each(['server', 'extension', 'webview', 'harness', 'bench'])(
  'no folder of %s/ has more than 15 source files',
  (top) => {
    const files = readdirSync(join(ROOT, top), { recursive: true, encoding: 'utf8' });
    const folders = files.filter((file) => /\.tsx?$/.test(file)).map((file) => dirname(file));
    const crowded = (folder: string) => folders.filter((each) => each === folder).length > 15;
    expect([...new Set(folders)].filter(crowded)).toEqual([]);
  },
);
