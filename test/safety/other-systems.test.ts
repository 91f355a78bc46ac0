// What Windows, macOS and exFAT do, acted out on any system.
import childProcess, { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import os from 'node:os';
import { join } from 'node:path';
import sinon from 'sinon';
import { afterEach, expect, test } from 'vitest';
import { rowsAbout } from '../../harness/tasks';
import { BlockFile } from '../../server/cli/questions/block-file';
import { asOnlyTrainer } from '../../server/project/lock';
import { Reviews } from '../../server/project/reviews/reviews';
import { logged, RunReader } from '../../server/project/tasks/run-log';
import { replaceFile } from '../../server/system/atomic';
import { silent } from '../../server/system/reporter';
import { accept } from '../project/questions';
import { needsPosix } from '../support/needs';
import { scratch } from '../support/scratch';

afterEach(() => {
  sinon.restore();
  syncBuiltinESMExports();
});

const failure = (code: string) => Object.assign(new Error(code), { code });
const lockOf = (project: string) => join(project, '.uqg/learned/trainer.lock');
const lockFor = (project: string) => asOnlyTrainer(project, 'x', async () => 'mine');

function renameHost() {
  sinon.stub(os, 'hostname').returns('on-another-network.local');
  syncBuiltinESMExports();
}

/** Leaves the lock and the run log as this process writes them, but for `changes`. */
async function leaveTrainer(project: string, changes: object) {
  const run = join(project, '.uqg/learned/run.jsonl');
  const voice = { reporter: silent, onEvent: () => undefined };
  const texts = await asOnlyTrainer(project, 'river', () =>
    logged(project, { name: 'river' }, voice, async () =>
      [lockOf(project), run].map((file) => [file, fs.readFileSync(file, 'utf8')] as const),
    ),
  );
  for (const [file, text] of texts) {
    fs.writeFileSync(file, `${JSON.stringify({ ...JSON.parse(text), ...changes })}\n`);
  }
}

test('generate -o goes on where a handle that appends cannot truncate', async () => {
  const { open } = fs.promises;
  sinon.stub(fs.promises, 'open').callsFake(async (path, flags, mode) => {
    const file = await open(path, flags, mode);
    if (flags === 'a') file.truncate = () => Promise.reject(failure('EPERM'));
    return file;
  });
  syncBuiltinESMExports();
  const path = join(scratch(), 'rows.jsonl');
  await (await BlockFile.open(path, 'job')).add([{ block: 1 }]);
  const progress = JSON.parse(fs.readFileSync(`${path}.progress`, 'utf8'));
  fs.writeFileSync(`${path}.progress`, JSON.stringify({ ...progress, atMost: 99 }));
  fs.appendFileSync(path, '{"half');
  await (await BlockFile.open(path, 'job')).add([{ block: 2 }]);
  expect(fs.readFileSync(path, 'utf8')).toBe('{"block":1}\n{"block":2}\n');
});

test.each(['EPERM', 'EBUSY', 'EACCES'])(
  'on Windows, a rename waits out a scanner that gives %s',
  async (code) => {
    const path = join(scratch(), 'tasks.json');
    sinon.stub(process, 'platform').value('win32');
    const rename = sinon.stub(fs.promises, 'rename').callThrough();
    for (const call of [0, 1, 2]) rename.onCall(call).rejects(failure(code));
    syncBuiltinESMExports();
    await replaceFile(path, 'new');
    expect(fs.readFileSync(path, 'utf8')).toBe('new');
  },
);

test('the lock holds on exFAT, which has no links', async () => {
  const project = scratch();
  sinon.stub(fs.promises, 'link').rejects(failure('EISDIR'));
  syncBuiltinESMExports();
  await asOnlyTrainer(project, 'river', () => expect(lockFor(project)).rejects.toThrow('"river"'));
  expect(await lockFor(project)).toBe('mine');
});

test('a dead trainer is dead under a new host name too', needsPosix, async () => {
  const project = scratch();
  await leaveTrainer(project, { pid: spawnSync(process.execPath, ['-e', '']).pid });
  renameHost();
  expect(await new RunReader(project).read()).toMatchObject({ state: 'stopped' });
  expect(await lockFor(project)).toBe('mine');
});

test('a trainer on another machine keeps its lock', async () => {
  const project = scratch();
  const { pid } = spawnSync(process.execPath, ['-e', '']);
  await leaveTrainer(project, { pid, host: 'node-7', space: 'another' });
  await expect(lockFor(project)).rejects.toThrow('on node-7');
});

test.each([
  ['darwin', 'Tue Mar  3 09:00:00 2026'],
  ['win32', '134170020000000000'],
])(
  'on %s, a process that has taken a dead trainer’s number is not that trainer',
  async (platform, birth) => {
    const project = scratch();
    await leaveTrainer(project, { birth });
    sinon.stub(process, 'platform').value(platform);
    const asked = sinon.stub(childProcess, 'execFileSync').returns(`${birth}\r\n`);
    syncBuiltinESMExports();
    await expect(lockFor(project)).rejects.toThrow('has been training');
    asked.returns(birth.replace('0', '1'));
    expect(await lockFor(project)).toBe('mine');
  },
);

test('a new host name keeps the review log, and its undo', needsPosix, async () => {
  const project = scratch();
  const [id] = await accept(project, rowsAbout('bridge', 1));
  renameHost();
  expect(await new Reviews(project).undo('one')).toMatchObject([{ record: { id } }]);
  const logs = fs
    .readdirSync(join(project, '.uqg/reviews'))
    .filter((name) => name.endsWith('.jsonl'));
  expect(logs).toHaveLength(1);
});
