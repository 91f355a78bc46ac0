import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import sinon from 'sinon';
import { afterEach, describe, expect, test } from 'vitest';
import { faultRun } from '../../harness/faults/run';
import { jsonLines, listener, taskAbout } from '../../harness/tasks';
import { writeTinyModel } from '../../harness/tiny-model';
import { DIST } from '../../scripts/bundles';
import { QuestionWriter } from '../../server/generation/question-writer';
import { importModel } from '../../server/learning/transfer/continuation';
import { exportModel } from '../../server/learning/transfer/export';
import { asOnlyTrainer } from '../../server/project/lock';
import { openModel } from '../../server/project/model/current-model';
import { Reviews } from '../../server/project/reviews/reviews';
import { learnedTasks } from '../../server/project/tasks/learned';
import { rollBack } from '../../server/project/tasks/rollback';
import { silent } from '../../server/system/reporter';
import { suggestion } from '../project/questions';
import { CLI, commandLine } from '../support/command-line';
import { contentsOf, learn, resume, stopAt, weightsFile, weightsOf } from '../support/learning';
import { needsLinux, needsPosix } from '../support/needs';
import { scratch } from '../support/scratch';

const first = scratch();
fs.mkdirSync(join(first, 'base'));
await learn(first, 'bridge', { model: await writeTinyModel(join(first, 'base')) });
const uqg = await commandLine(first);

function afterBridge() {
  const project = scratch();
  fs.cpSync(first, project, { recursive: true });
  return project;
}

const unbroken = afterBridge();
await learn(unbroken, 'harbour');

function withFreeDisk(bytes: number) {
  sinon.stub(fs.promises, 'statfs').resolves({ blocks: 1e12, bavail: bytes, bsize: 1 } as never);
  syncBuiltinESMExports();
}

afterEach(() => {
  sinon.restore();
  syncBuiltinESMExports();
});

test('a dozen kills lose nothing', async () => {
  const outcome = await faultRun({ kills: 12, seed: 1, built: DIST, folder: scratch() });
  expect(outcome.losses).toEqual([]);
  expect(outcome.killed.trainers).toBeGreaterThan(0);
  expect(outcome.acknowledged).toBeGreaterThan(0);
});

describe('before a job', () => {
  test('too little memory is refused, and little is warned of', async () => {
    const project = afterBridge();
    const machine = sinon.stub(process, 'constrainedMemory').returns(1000);
    await expect(learn(project, 'harbour')).rejects.toThrow(/needs about .* smaller model/);
    expect(contentsOf(project)).toEqual(contentsOf(first));

    machine.returns(1e8);
    sinon.stub(process, 'availableMemory').returns(1e8);
    const { reporter, warnings } = listener();
    await learn(project, 'harbour', {}, undefined, reporter);
    expect(warnings.join()).toMatch(/and 100 MB is free/);
  });

  test('a model that cannot fit is not loaded to generate', async () => {
    sinon.stub(process, 'constrainedMemory').returns(1000);
    const opening = QuestionWriter.open({ project: first, device: 'cpu' }, silent);
    await expect(opening).rejects.toThrow(/weights alone need .* smaller model/);
  });

  test('too little disk is refused', async () => {
    const [project, exported] = [afterBridge(), join(scratch(), 'model')];
    await exportModel({ project, continuable: true }, exported, silent);
    withFreeDisk(1000);
    const short = /needs \d+ MB in .*its disk has 1 MB free/;
    await expect(learn(project, 'harbour')).rejects.toThrow(short);
    await expect(exportModel({ project }, join(project, 'out'), silent)).rejects.toThrow(short);
    await expect(importModel(project, exported, silent)).rejects.toThrow(short);
    expect(contentsOf(project)).toEqual(contentsOf(first));
  });

  test('a disk with no room for checkpoints is said to be so, once', async () => {
    const project = afterBridge();
    withFreeDisk(4 * fs.statSync(await weightsFile(project)).size);
    const { reporter, warnings } = listener();
    await learn(project, 'harbour', {}, undefined, reporter);
    expect(warnings.filter((text) => text.startsWith('Checkpoints need'))).toHaveLength(1);
    expect(await weightsOf(project)).toBe(await weightsOf(unbroken));
  });
});

test('a disk that fills up during a task leaves the model, and the task to be resumed', async () => {
  const project = afterBridge();
  const handle = await fs.promises.open(__filename);
  const files = Object.getPrototypeOf(handle);
  await handle.close();
  const full = Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' });
  const run = learn(project, 'harbour', {}, (event) => {
    if (event.event === 'step' && event.step === 5) sinon.stub(files, 'sync').rejects(full);
  });
  await expect(run).rejects.toThrow(/Cannot write to the project.*no space left.*Make room/);
  await expect(new Reviews(project).suggest(suggestion(), 'one')).rejects.toThrow(
    /disk is not full/,
  );
  sinon.restore();
  expect(await weightsOf(project)).toBe(await weightsOf(first));
  expect(Object.keys(contentsOf(project)).join()).not.toContain('.tmp');
  await resume(project);
  expect(await weightsOf(project)).toBe(await weightsOf(unbroken));
});

test('a read-only project can be read, and refuses training', needsPosix, () => {
  const project = afterBridge();
  fs.writeFileSync(join(project, 'harbour.jsonl'), jsonLines(taskAbout('harbour')));
  const before = contentsOf(project);
  // Permissions do not bind root, so root gives up its own, and runs a copy that anyone can read.
  const copy = scratch();
  fs.cpSync(DIST, copy, { recursive: true, filter: (path) => !/(node_modules|\.map)$/.test(path) });
  fs.chmodSync(copy, 0o755);
  const asUser = 'data:text/javascript,if (process.getuid() === 0) process.setuid(65534)';
  const run = (...args: string[]) =>
    spawnSync(process.execPath, ['--import', asUser, join(copy, 'cli.js'), ...args], {
      cwd: project,
      encoding: 'utf8',
    });
  spawnSync('chmod', ['-R', 'a=rX', project]);
  const [listed, trained] = [run('tasks'), run('train', 'harbour.jsonl', '--name', 'harbour')];
  spawnSync('chmod', ['-R', 'u+w', project]);
  expect(listed.stdout).toContain('bridge');
  expect(trained.stderr).toMatch(
    /Cannot write to the project.*permission denied.*you can write to/,
  );
  expect(contentsOf(project)).toEqual(before);
});

test.each([
  ['cut short', (file: string) => fs.truncateSync(file, fs.statSync(file).size - 100)],
  ['deleted', (file: string) => fs.rmSync(file)],
  [
    "another model's",
    async (file: string) => {
      fs.cpSync(join(await writeTinyModel(scratch(), 't5'), 'model.safetensors'), file);
    },
  ],
])('learned weights that are %s name the way back', async (_, damage) => {
  const project = scratch();
  fs.cpSync(unbroken, project, { recursive: true });
  await damage(await weightsFile(project));
  const before = contentsOf(project);
  await expect(openModel({ project }, silent)).rejects.toThrow(/task-2-.*roll back "harbour"/);
  await expect(learn(project, 'river')).rejects.toThrow(/roll back "harbour"/);
  expect(contentsOf(project)).toEqual(before);
  await rollBack(project, 'harbour');
  expect(await weightsOf(project)).toBe(await weightsOf(first));
});

test('a moved project goes on, with its base model and its unfinished task', async () => {
  const [before, project] = [afterBridge(), join(scratch(), 'moved')];
  await new Reviews(before).suggest(suggestion(), 'one');
  await expect(learn(before, 'harbour', {}, stopAt(4))).rejects.toThrow('stopped');
  fs.renameSync(before, project);
  await resume(project);
  expect(await weightsOf(project)).toBe(await weightsOf(unbroken));
  expect((await openModel({ project }, silent)).base.name).toBe(join(project, 'base'));
  expect((await new Reviews(project).list()).reviews).toHaveLength(1);
});

test('an unfinished task in a newer format is refused, and kept', async () => {
  const project = afterBridge();
  await expect(learn(project, 'harbour', {}, stopAt(4))).rejects.toThrow('stopped');
  fs.writeFileSync(join(project, '.uqg/learned/unfinished.json'), '{"version":3}');
  const before = contentsOf(project);
  for (const job of [() => resume(project), () => learn(project, 'river')]) {
    await expect(job()).rejects.toThrow(/unfinished\.json was written by a newer.*Update/);
  }
  expect(contentsOf(project)).toEqual(before);
});

test('Ctrl+C takes a checkpoint, and frees the project', needsPosix, async () => {
  const project = afterBridge();
  fs.writeFileSync(join(project, 'long.jsonl'), jsonLines(taskAbout('long')));
  const args = 'train long.jsonl --name long --epochs 10000 --device cpu --threads 1 --json'.split(
    ' ',
  );
  const child = spawn(process.execPath, [CLI, ...args], { cwd: project });
  const ended = once(child, 'exit');
  let last = 0;
  for await (const line of createInterface(child.stdout)) {
    const { event, step } = JSON.parse(line);
    if (event === 'step' && (last = step) === 2) child.kill('SIGINT');
  }
  expect(await ended).toEqual([130, null]);
  expect(uqg(`tasks --project ${project}`).stderr).toContain(`goes on from step ${last},`);
  expect(fs.existsSync(join(project, '.uqg/learned/trainer.lock'))).toBe(false);
});

describe('the lock', () => {
  const leaveLock = (project: string, holder: object) =>
    fs.writeFileSync(
      join(project, '.uqg/learned/trainer.lock'),
      JSON.stringify({ host: hostname(), task: 'river', since: 'noon', ...holder }),
    );

  test('of a dead trainer goes to just one of many that find it', async () => {
    const project = afterBridge();
    const { pid } = spawnSync(process.execPath, ['-e', '']);
    for (let round = 0; round < 20; round++) {
      leaveLock(project, { pid });
      let [inside, most] = [0, 0];
      const tries = Array.from({ length: 8 }, async (_, at) => {
        await sleep(at / 2);
        await asOnlyTrainer(project, 'x', async () => {
          most = Math.max(most, ++inside);
          await sleep(20);
          inside--;
        });
      });
      await Promise.allSettled(tries);
      expect(most).toBe(1);
    }
  });

  test(
    'from before the machine restarted is dead, whoever has its number now',
    needsLinux,
    async () => {
      const project = afterBridge();
      leaveLock(project, { pid: process.pid, birth: 'another boot' });
      expect(await asOnlyTrainer(project, 'x', async () => 'mine')).toBe('mine');
    },
  );

  test('of a running uqg is named to a second trainer', async () => {
    const project = afterBridge();
    fs.writeFileSync(join(project, 'long.jsonl'), jsonLines(taskAbout('long')));
    const args =
      'train long.jsonl --name long --epochs 10000 --device cpu --threads 1 --json'.split(' ');
    const child = spawn(process.execPath, [CLI, ...args], { cwd: project });
    await once(child.stdout, 'data');
    const outcome = await learn(project, 'harbour').catch((error: Error) => error.message);
    child.kill('SIGKILL');
    await once(child, 'exit');
    expect(outcome).toContain(`Process ${child.pid} on ${hostname()} has been training "long"`);
    expect(await learnedTasks(project)).toHaveLength(1);
  });
});
