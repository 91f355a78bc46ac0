import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { jsonLines, rowsAbout } from '../../harness/tasks';
import { writeTinyModel } from '../../harness/tiny-model';
import { Failure, type Group, type Piece } from '../../server/protocol';
import { scratch } from '../support/scratch';
import { forkServer, recorder } from './forked';

let options: { project: string; model: string };
beforeAll(
  async () => void (options = { project: scratch(), model: await writeTinyModel(scratch()) }),
);

const spelled = (pieces: Piece[]) => pieces.map(({ text }) => text).join('');
const BRIDGE = { passage: 'The bridge opened in 1931.', answer: '1931', question: 'When?' };

function file(name: string, text: string, folder = scratch()): string {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

describe('the inspector', () => {
  it('summarises a folder, lists each group, and frees its worker when closed', async () => {
    const path = scratch();
    const train = [
      BRIDGE,
      { ...BRIDGE, passage: `${'The river is in the city. '.repeat(200)}It rose in 1931.` },
      { ...BRIDGE, passage: 'The ﬁrst  {sign} came in 1931.' },
      BRIDGE,
      { format: 'abstractive', passage: 'Short.', answer: 'the '.repeat(600), question: 'What?' },
    ];
    file('train.jsonl', `${jsonLines(train)}{"broken\n`, path);
    file('test.jsonl', jsonLines([{ ...BRIDGE, passage: 'the BRIDGE opened in 1931' }]), path);

    const [server, listener] = [forkServer(), recorder()];
    const closed = server
      .ask('inspect', { inspection: 'a', options, dataset: { path } }, listener)
      .catch((error: unknown) => error);
    const summary = () => listener.heard('summary').at(-1)?.summary;
    await expect.poll(() => summary()?.stage, { timeout: 120_000 }).toBe('done');
    expect(summary()).toMatchObject({
      counts: {
        all: 6,
        train: 5,
        test: 1,
        extractive: 5,
        cut: 1,
        unknown: 1,
        duplicate: 1,
        shared: 3,
        unfit: 1,
      },
      sharedPassages: 1,
      problems: { skipped: 1, mended: 0 },
      unknown: ['{', '}'],
    });
    const { bins } = summary()!.lengths;
    expect([bins.reduce((sum, rows) => sum + rows), bins.at(-1)]).toEqual([5, 1]);
    expect(listener.heard('problem').map(({ problem }) => problem.line)).toEqual([6, 5]);

    const rows = (group: Group, start = 0) =>
      server.ask('inspectedRows', { inspection: 'a', group, start, count: 2 });
    expect((await rows('train', 2)).map(({ line }) => line)).toEqual([3, 4]);
    expect(await rows('cut')).toMatchObject([
      { line: 2, cut: { before: expect.stringContaining('The river'), after: '' } },
    ]);
    expect(await rows('unfit')).toMatchObject([{ failure: expect.stringContaining('Shorten') }]);
    const { pieces } = (await rows('unknown'))[0]!.input.find(({ kind }) => kind === 'passage')!;
    expect(spelled(pieces)).toBe(`Passage: ${train[2]!.passage}`);
    expect(spelled(pieces.filter(({ token }) => token === 'unknown'))).toBe('{}');

    listener.cancel();
    expect(await closed).toMatchObject({ code: Failure.cancelled });
    expect(server.workers()).toEqual([]);
  });

  it('offers the columns of a table, and reads it by the chosen ones', async () => {
    const server = forkServer();
    const path = file(
      'odd.csv',
      'alpha,beta,gamma\nWho sang?,Ada sang.,Ada\nWho ran?,Bo ran.,Bo\n',
    );
    await expect(
      server.ask('inspect', { inspection: 'a', options, dataset: { path } }),
    ).rejects.toMatchObject({
      data: { columns: ['alpha', 'beta', 'gamma'] },
    });
    const read = { map: { passage: 'beta', question: 'alpha', answer: 'gamma' } };
    const rows = await server.ask('rowsAtLine', {
      options,
      dataset: { path, read },
      line: 3,
      count: 5,
    });
    expect(rows.map(({ target }) => spelled(target))).toEqual(['Who ran?']);

    const known = file('known.csv', 'context,question,answer\nAda sang.,Who sang?,Ada\n');
    expect(await server.ask('columns', { path: known })).toEqual(['context', 'question', 'answer']);
  });
});

describe('export', () => {
  it('leaves no file behind when it is cancelled', async () => {
    const [folder, listener] = [scratch(), recorder()];
    const path = file(
      'rows.jsonl',
      `${jsonLines(rowsAbout('pier', 1000))}{"broken\n${jsonLines(rowsAbout('river', 100_000))}`,
    );
    const request = {
      project: options.project,
      dataset: { path },
      output: join(folder, 'out.jsonl'),
      splits: false,
    };
    // The broken line's problem is the sign that writing is under way.
    const exported = forkServer().ask(
      'exportRows',
      { ...request, to: 'jsonl' },
      { ...listener, onNotice: listener.cancel },
    );
    await expect(exported).rejects.toMatchObject({ code: Failure.cancelled });
    expect(readdirSync(folder)).toEqual([]);
  });

  it('writes splits, reports what a layout cannot hold, and spares its input', async () => {
    const server = forkServer();
    const text = jsonLines([BRIDGE, ...rowsAbout('river', 20, { answer: 'long ago' })]);
    const request = {
      project: options.project,
      dataset: { path: file('rows.jsonl', text) },
      splits: false,
    };

    const folder = scratch();
    await server.ask('exportRows', { ...request, to: 'csv', output: folder, splits: true });
    expect(readdirSync(folder).sort()).toEqual(['README.md', 'dev.csv', 'test.csv', 'train.csv']);
    expect(
      await server.ask('exportRows', { ...request, to: 'squad', output: join(folder, 'a.json') }),
    ).toEqual({
      written: { rows: 1, losses: [expect.objectContaining({ rows: 20 })] },
      others: { skipped: 0, mended: 0 },
      losses: [expect.stringContaining('20 rows')],
    });
    await expect(
      server.ask('exportRows', { ...request, to: 'csv', output: request.dataset.path }),
    ).rejects.toThrow(/over or among/);
    expect(readFileSync(request.dataset.path, 'utf8')).toBe(text);
  });
});
