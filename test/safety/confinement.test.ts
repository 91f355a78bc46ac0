import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { traced, writtenOutside } from '../../harness/confinement';
import { jsonLines, taskAbout } from '../../harness/tasks';
import { writeTinyModel } from '../../harness/tiny-model';
import { capabilities, contributes } from '../../package.json';
import { materialOf } from '../../server/authoring/subjects/gaps';
import { Reviews } from '../../server/project/reviews/reviews';
import { changeSet, readSets } from '../../server/project/reviews/sets';
import { openTasks } from '../../server/project/tasks/learned';
import { silent } from '../../server/system/reporter';
import { PASSAGE, suggestion } from '../project/questions';
import { forkServer, recorder } from '../jobs/forked';
import { CLI } from '../support/command-line';
import { contentsOf, learn } from '../support/learning';
import { needsProgram } from '../support/needs';
import { scratch } from '../support/scratch';
import { lendSmallModel } from '../support/small-model';

const model = await writeTinyModel(scratch());

test('the extension needs trust, and a workspace cannot name the program that it runs, or the writer', () => {
  expect(capabilities.untrustedWorkspaces.supported).toBe(false);
  const settings = Object.assign(
    {},
    ...[contributes.configuration].flat().map((it) => it.properties),
  );
  for (const name of ['nodePath', 'writer', 'writerModel'])
    expect(settings[`unifiedQg.${name}`].scope).toBe('machine');
});

describe('a project cannot lead out of its folder', () => {
  test('by the name of a task or a set', async () => {
    const around = scratch();
    const project = join(around, 'a/b');
    for (const name of ['../../../x', join(around, 'y')]) {
      await learn(project, name, { model, data: taskAbout(name.slice(-1)) });
      await changeSet(project, name, {});
    }
    expect(Object.keys(contentsOf(around)).filter((it) => !it.startsWith('a/b/.uqg/'))).toEqual([]);
  });

  test.each([
    ['learned/tasks.json', { tasks: [{ folder: '../../x', summary: { name: 'x' } }] }, openTasks],
    ['sets/a.json', { version: 1, at: '2026-01-02T09:00:00Z', set: 'x', folder: '../x' }, readSets],
  ])('by a path in %s', async (file, fields, open) => {
    const project = scratch();
    await learn(project, 'bridge', { model });
    await changeSet(project, 'x', {});
    const history = JSON.parse(fs.readFileSync(join(project, '.uqg/learned/tasks.json'), 'utf8'));
    fs.writeFileSync(join(project, '.uqg', file), JSON.stringify({ ...history, ...fields }));
    await expect(open(project)).rejects.toThrow(
      new RegExp(`${file.replace('/', '.')}, at ".*folder"`),
    );
  });

  test.each(['.uqg', '.uqg/learned', '.uqg/reviews', '.uqg/sets', '.uqg/learned/task-1-00000000'])(
    'by a link at %s',
    async (link) => {
      const [project, outside] = [scratch(), scratch()];
      fs.mkdirSync(join(outside, 'task-2-00000000'));
      fs.writeFileSync(join(outside, 'task-2-00000000/kept'), 'kept');
      const before = contentsOf(outside);
      fs.mkdirSync(join(project, link, '..'), { recursive: true });
      fs.symlinkSync(outside, join(project, link), 'junction');
      const jobs = [
        () => learn(project, 'bridge', { model }),
        () => new Reviews(project).suggest(suggestion(), 'one'),
        () => changeSet(project, 'x', {}),
      ];
      for (const job of jobs) await expect(job()).rejects.toThrow(/is a symbolic link/);
      expect(contentsOf(outside)).toEqual(before);
    },
  );

  test("by a question's source that is a link", async () => {
    const [project, outside] = [scratch(), scratch()];
    fs.writeFileSync(join(outside, 'notes.md'), PASSAGE);
    fs.symlinkSync(outside, join(project, 'docs'), 'junction');
    const path = join(project, 'docs/notes.md');
    const saved = await new Reviews(project).suggest(suggestion({ source: { file: path } }), 'one');
    const [server, listener] = [forkServer(), recorder()];
    expect(await server.ask('sourcesOfSet', { project, set: 'default' }, listener)).toEqual([]);
    expect(listener.heard('warning')[0]!.message).toContain('link out of the project');
    const place = await server.ask('placeOf', { project, id: saved!.record.id, file: { path } });
    expect(place).toEqual({ state: 'missing' });

    fs.writeFileSync(join(project, 'own.md'), 'The harbour closed in 1950.');
    fs.symlinkSync(join(outside, 'notes.md'), join(project, 'linked.md'));
    const { passages } = await materialOf([{ path: project }], silent);
    expect(passages.map(({ text }) => text)).toEqual(['The harbour closed in 1950.']);
  });
});

describe('under strace', needsProgram('strace'), () => {
  const node = process.execPath;

  test('a write and a listener are seen', () => {
    const cwd = scratch();
    const code = `fs.writeFileSync('seen', ''); net.createServer().listen(0, '127.0.0.1').unref();`;
    const trace = traced([node, '-e', code], { cwd, env: process.env }, scratch());
    expect(writtenOutside(trace, [])).toEqual([join(cwd, 'seen')]);
    expect(trace.network.join()).toContain('listen(');
  });

  test('a cached model generates and trains with no network, and writes in the project alone', async () => {
    const [cwd, home] = [scratch(), scratch()];
    const cache = await lendSmallModel(join(home, '.cache/huggingface/hub'));
    const cached = join(cache, 'models--maker--tiny');
    fs.cpSync(model, join(cached, 'snapshots', 'a'.repeat(40)), { recursive: true });
    fs.mkdirSync(join(cached, 'refs'));
    fs.writeFileSync(join(cached, 'refs/main'), 'a'.repeat(40));
    fs.writeFileSync(join(cwd, 'rows.jsonl'), jsonLines(taskAbout('bridge')));
    const uqg = `"${node}" "${CLI}"`;
    const job = ['generate rows.jsonl --limit 2', 'train rows.jsonl --name bridge --epochs 1']
      .map((command) => `${uqg} ${command} --model maker/tiny`)
      .join(' && ');
    const env = { PATH: process.env.PATH, HOME: home };
    const trace = traced(['sh', '-c', job], { cwd, env }, scratch());
    expect(trace.written).toContain(join(cwd, '.uqg/learned/tasks.json'));
    expect(writtenOutside(trace, [join(cwd, '.uqg')])).toEqual([]);
    expect(trace.network).toEqual([]);
  });
});
