import { execSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unzipSync } from 'fflate';
import sinon from 'sinon';
import { expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json';
import { DIST, ROOT } from '../../scripts/bundles';
import { packVsix } from '../../scripts/vsix';
import { openBackend } from '../../server/backends/devices';
import { scratch } from '../support/scratch';

const STARTER = [
  'starter/README.md',
  ...['base', 'small'].flatMap((size) => [
    `starter/flan-t5-${size}/adapter_config.json`,
    `starter/flan-t5-${size}/adapter_model.safetensors`,
  ]),
];

test('a VSIX has the starter, the notices, and the runtime of its platform alone', async () => {
  const names: string[] = [];
  const files = unzipSync(readFileSync(await packVsix(scratch(), 'linux-arm64')), {
    filter: ({ name }) => names.push(name) > 0 && /\.txt$|vsixmanifest$/.test(name),
  });
  const text = (name: string) => Buffer.from(files[name]!).toString();
  expect(text('extension.vsixmanifest')).toContain('TargetPlatform="linux-arm64"');
  expect(names.filter((name) => name.endsWith('.node'))).toEqual([
    'extension/dist/node_modules/onnxruntime-node/bin/napi-v6/linux/arm64/onnxruntime_binding.node',
  ]);
  expect(names.filter((name) => name.startsWith('extension/starter/')).sort()).toEqual(
    STARTER.map((file) => `extension/${file}`),
  );
  const notices = text('extension/dist/THIRD-PARTY-NOTICES.txt');
  for (const part of [
    '\nonnxruntime-node ',
    '\npreact ',
    '\nzod ',
    'Princeton University',
    'starter/README.md',
  ]) {
    expect(notices).toContain(part);
  }
});

test('the npm package has every part of uqg and the starter, and not its recipe', () => {
  // npm would build and compress it all, so it is given the same names with nothing in them.
  const copy = scratch();
  const tracked = execSync('git ls-files', { cwd: ROOT, encoding: 'utf8' }).trim().split('\n');
  const built = readdirSync(DIST).filter((name) => name.endsWith('.js'));
  for (const name of [...tracked, ...built.map((name) => `dist/${name}`), 'dist/package.json']) {
    mkdirSync(dirname(join(copy, name)), { recursive: true });
    writeFileSync(join(copy, name), name.endsWith('ignore') ? readFileSync(join(ROOT, name)) : '');
  }
  writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  const listing = execSync('npm pack --dry-run --json', { cwd: copy, encoding: 'utf8' });
  const [{ files }] = JSON.parse(listing) as [{ files: { path: string }[] }];
  const paths = files.map(({ path }) => path);
  expect(paths.filter((path) => path.startsWith('starter/')).sort()).toEqual(STARTER);
  const parts = ['cli.js', 'package.json', ...built.filter((name) => name.startsWith('part-'))];
  expect(paths).toEqual(expect.arrayContaining(parts.map((name) => `dist/${name}`)));
});

test("the npm package has no dependency, so it runs nobody's install script", () => {
  expect(Object.keys(manifest)).not.toContain('dependencies');
});

test('a platform with no runtime is told so', async () => {
  onTestFinished(() => sinon.restore());
  sinon.stub(process, 'arch').value('riscv64');
  await expect(openBackend({})).rejects.toThrow(/no ONNX Runtime for \w+-riscv64.*Remote SSH/);
});
