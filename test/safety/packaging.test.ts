import { readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';
import sinon from 'sinon';
import { expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json';
import { buildProduct } from '../../scripts/bundles';
import { packVsix } from '../../scripts/vsix';
import { openBackend } from '../../server/backends/devices';
import { scratch } from '../support/scratch';

test('a VSIX has the notices, and the runtime of its platform alone', async () => {
  await buildProduct();
  const names: string[] = [];
  const files = unzipSync(readFileSync(await packVsix(scratch(), 'linux-arm64')), {
    filter: ({ name }) => names.push(name) > 0 && /\.txt$|vsixmanifest$/.test(name),
  });
  const text = (name: string) => Buffer.from(files[name]!).toString();
  expect(text('extension.vsixmanifest')).toContain('TargetPlatform="linux-arm64"');
  expect(names.filter((name) => name.endsWith('.node'))).toEqual([
    'extension/dist/node_modules/onnxruntime-node/bin/napi-v6/linux/arm64/onnxruntime_binding.node',
  ]);
  const notices = text('extension/dist/THIRD-PARTY-NOTICES.txt');
  for (const part of ['\nonnxruntime-node ', '\npreact ', '\nzod ', 'Princeton University']) {
    expect(notices).toContain(part);
  }
});

test("the npm package has no dependency, so it runs nobody's install script", () => {
  expect(Object.keys(manifest)).not.toContain('dependencies');
});

test('a platform with no runtime is told so', async () => {
  onTestFinished(() => sinon.restore());
  sinon.stub(process, 'arch').value('riscv64');
  await expect(openBackend({})).rejects.toThrow(/no ONNX Runtime for \w+-riscv64.*Remote SSH/);
});
