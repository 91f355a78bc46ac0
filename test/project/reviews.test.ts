import {
  appendFileSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { Reviews } from '../../server/project/reviews/reviews';
import type { Question } from '../../server/records/question';
import { commit, git } from '../support/git';
import { scratch } from '../support/scratch';
import { suggestion, typed } from './questions';

async function projectWith(more: Partial<Question> = {}) {
  const project = scratch();
  const reviews = new Reviews(project);
  const { id } = (await reviews.suggest(suggestion(more), 'one'))!.record;
  return { project, reviews, id };
}

const reopened = async (project: string) => (await new Reviews(project).list()).reviews;
const logsOf = (project: string) =>
  readdirSync(join(project, '.uqg/reviews'))
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(project, '.uqg/reviews', name));

afterEach(() => vi.useRealTimers());

describe('decisions', () => {
  it('keep the suggestion apart from the edit, and only ever add to the log', async () => {
    const { project, reviews, id } = await projectWith();
    const before = readFileSync(logsOf(project)[0]!, 'utf8');
    await reviews.decide(
      { id, status: 'accepted', edit: typed({ question: ' Which year? ' }) },
      'two',
    );
    expect(await reopened(project)).toMatchObject([
      {
        set: 'default',
        status: 'accepted',
        record: { id, question: 'Which year?', answerStart: 46, origin: 'edited' },
        suggestion: { question: 'When did it open?' },
        decisions: [{ by: 'two' }],
      },
    ]);
    expect(readFileSync(logsOf(project)[0]!, 'utf8').startsWith(before)).toBe(true);
  });

  it("keep an edit through later verdicts, until the model's words are typed again", async () => {
    const { reviews, id } = await projectWith();
    await reviews.decide(
      { id, status: 'accepted', edit: typed({ question: 'Which year?' }) },
      'one',
    );
    expect((await reviews.decide({ id, status: 'pending' }, 'one')).record.question).toBe(
      'Which year?',
    );
    const restored = await reviews.decide({ id, status: 'accepted', edit: typed() }, 'one');
    expect([restored.record.origin, restored.suggestion]).toEqual(['model', undefined]);
  });

  it.each([
    ['late in 1931', 'extractive', 38],
    ['in 1931', 'extractive', 43],
    ['the thirties', 'abstractive', undefined],
  ])('place the answer "%s"', async (answer, format, answerStart) => {
    const { reviews, id } = await projectWith();
    const { record } = await reviews.decide(
      { id, status: 'accepted', edit: typed({ answer }) },
      'one',
    );
    expect([record.format, record.answerStart]).toEqual([format, answerStart]);
  });

  it.each([
    ['extractive', { question: ' ' }, /question is empty/],
    ['extractive', { answer: '' }, /answer is empty/],
    ['boolean', { answer: 'maybe' }, /"yes" or "no"/],
    ['multichoice', { distractors: [''] }, /at least one wrong option/],
    ['multichoice', { distractors: ['1902', '1931'] }, /Two options are the same/],
  ] as const)('refuse a %s edit of %j', async (format, edit, message) => {
    const { project, reviews, id } = await projectWith({ format });
    await expect(
      reviews.decide({ id, status: 'accepted', edit: typed(edit) }, 'one'),
    ).rejects.toThrow(message);
    expect(await reopened(project)).toMatchObject([{ status: 'pending' }]);
  });

  it('accept a multi-choice draft with no options only once it is mended', async () => {
    const { reviews, id } = await projectWith({ format: 'multichoice' });
    await expect(reviews.decide({ id, status: 'accepted' }, 'one')).rejects.toThrow(
      /no wrong option/,
    );
    expect((await reviews.decide({ id, status: 'rejected' }, 'one')).status).toBe('rejected');
    const edit = typed({ distractors: ['1902'] });
    expect((await reviews.decide({ id, status: 'accepted', edit }, 'one')).status).toBe('accepted');
  });

  it('follow their order when made at once, or with a clock that runs backwards', async () => {
    const { project, reviews, id } = await projectWith();
    await Promise.all(
      (['accepted', 'pending', 'accepted'] as const).map((status) =>
        reviews.decide({ id, status }, 'one'),
      ),
    );
    vi.setSystemTime('2001-01-01');
    await reviews.decide({ id, status: 'rejected' }, 'one');
    expect(await reopened(project)).toMatchObject([{ status: 'rejected' }]);
  });

  it('are seen by another window on the same folder', async () => {
    const { project, reviews, id } = await projectWith();
    await new Reviews(project).decide({ id, status: 'accepted' }, 'one');
    expect(await reviews.accepted()).toHaveLength(1);
    expect((await reviews.decide({ id, status: 'rejected' }, 'one')).status).toBe('rejected');
    expect(logsOf(project)).toHaveLength(1);
  });
});

describe('suggestions', () => {
  it('are kept once in each set', async () => {
    const { reviews } = await projectWith();
    expect(await reviews.suggest(suggestion(), 'one')).toBeUndefined();
    expect(await reviews.suggest(suggestion(), 'one', 'exam')).toMatchObject({ set: 'exam' });
  });

  it('name their source from the project, and one outside it in this clone alone', async () => {
    const project = scratch();
    const reviews = new Reviews(project);
    await reviews.suggest(
      suggestion({ source: { file: join(project, 'a', 'b.md'), line: 3 } }),
      'one',
    );
    await reviews.suggest(
      suggestion({ question: 'When?', source: { file: join(project, '../c.md') } }),
      'one',
    );
    const outside = { file: join(project, '../c.md') };
    const sources = async () => (await reopened(project)).map(({ record }) => record.source);
    expect(await sources()).toEqual([{ file: 'a/b.md', line: 3 }, outside]);

    const log = logsOf(project)[0]!;
    writeFileSync(log, readFileSync(log, 'utf8').replace('a/b.md', '../b.md'));
    expect(await sources()).toEqual([undefined, outside]);
  });
});

describe('merging', () => {
  it('joins two clones with no conflict, and shows opposing decisions as a dispute', async () => {
    const { project, reviews, id } = await projectWith();
    git(project, 'init');
    commit(project);
    const clone = scratch();
    git(clone, 'clone', project, '.');
    await reviews.decide({ id, status: 'accepted' }, 'one');
    await new Reviews(clone).decide({ id, status: 'rejected' }, 'two');
    [project, clone].forEach(commit);
    git(project, 'pull', '--no-rebase', '--no-edit', clone);

    const [disputed] = (await reviews.list()).reviews;
    expect(disputed!.status).toBe('disputed');
    expect(disputed!.decisions.map(({ by, status }) => `${by} ${status}`).sort()).toEqual([
      'one accepted',
      'two rejected',
    ]);
    expect(await reviews.accepted()).toEqual([]);
    expect((await reviews.decide({ id, status: 'accepted' }, 'one')).status).toBe('accepted');
  });

  it('joins two branches of one clone, where agreeing is no dispute', async () => {
    const { project, reviews, id } = await projectWith();
    git(project, 'init');
    commit(project);
    git(project, 'branch', 'other');
    await reviews.decide({ id, status: 'accepted' }, 'one');
    commit(project);
    git(project, 'switch', 'other');
    await reviews.decide({ id, status: 'accepted' }, 'one');
    commit(project);
    git(project, 'merge', '--no-edit', '-');
    expect(await reviews.list()).toMatchObject({
      reviews: [{ status: 'accepted', decisions: [{}, {}] }],
      problems: [],
    });
  });

  it('gives a copied folder a log of its own', async () => {
    const { project, id } = await projectWith();
    const copy = scratch();
    cpSync(project, copy, { recursive: true });
    await new Reviews(copy).decide({ id, status: 'accepted' }, 'two');
    expect(logsOf(copy)).toHaveLength(2);
  });
});

describe('a log', () => {
  it('with a half-written last line is reported, and loses nothing before or after it', async () => {
    const { project, reviews, id } = await projectWith();
    const file = logsOf(project)[0]!;
    appendFileSync(file, '{"version":1,"id":"to');
    await reviews.decide({ id, status: 'accepted' }, 'one');
    expect(await new Reviews(project).list()).toMatchObject({
      reviews: [{ status: 'accepted' }],
      problems: [{ file, line: 2, message: expect.stringContaining('interrupted save') }],
    });
  });

  it('in a newer format is refused and left alone', async () => {
    const { project, reviews, id } = await projectWith();
    const file = logsOf(project)[0]!;
    appendFileSync(file, '{"version":2}\n');
    const before = readFileSync(file, 'utf8');
    await expect(reviews.decide({ id, status: 'accepted' }, 'one')).rejects.toThrow(
      /format 2.*Update/,
    );
    expect(readFileSync(file, 'utf8')).toBe(before);
  });

  it('that cannot be written acknowledges nothing', async () => {
    const project = scratch();
    mkdirSync(join(project, '.uqg'));
    writeFileSync(join(project, '.uqg/local'), 'a file where a folder belongs');
    const reviews = new Reviews(project);
    await expect(reviews.suggest(suggestion(), 'one')).rejects.toThrow(/Nothing was saved/);
    expect((await reviews.list()).reviews).toEqual([]);
  });

  it.each([
    [{}, true],
    [{ agrees: false }, false],
    [{ relabelled: true }, false],
    [{ givesAway: true }, false],
    [{ duplicate: true }, false],
    [{ passed: true, agrees: false }, true],
    [{ passed: false, fault: 'of a later release' }, false],
  ])('with the check %j has the verdict %s', async (more, passed) => {
    const { project } = await projectWith();
    const log = logsOf(project)[0]!;
    const check = { reader: 'seq2seq', predicted: '1931', agrees: true, ...more };
    const entry = { ...JSON.parse(readFileSync(log, 'utf8')), check };
    writeFileSync(log, JSON.stringify({ ...entry, alternatives: [{ question: 'When?', check }] }));
    const [review] = await reopened(project);
    expect(review!.check).toEqual({ ...check, passed, fault: undefined });
    expect(review!.wordings![1]!.check).toEqual(review!.check);
  });

  // These lines are the released format. A change that breaks this test breaks people's projects.
  it('of version 1 opens, with whatever later releases add to it', async () => {
    const project = scratch();
    mkdirSync(join(project, '.uqg/reviews'), { recursive: true });
    const stamp = '"version":1,"at":"2026-01-02T03:04:05.000Z","by":"one"';
    const lines = [
      `{${stamp},"id":"d","type":"decision","question":"q","replaces":[],"status":"accepted","edit":{"format":"boolean","question":"Is it red?","answer":"yes","distractors":[],"passage":"It is red."}}`,
      `{${stamp},"id":"q","type":"question","set":"exam","origin":"model","later":1,"record":{"format":"boolean","passage":"It is rde.","answer":"no","distractors":[],"question":"Red?"}}`,
      `{${stamp},"id":"x","type":"later"}`,
    ];
    writeFileSync(join(project, '.uqg/reviews/a.jsonl'), lines.join('\r\n'));
    const reviews = new Reviews(project);
    expect((await reviews.list()).problems).toEqual([]);
    expect(await reviews.accepted()).toEqual([
      {
        id: 'q',
        format: 'boolean',
        passage: 'It is red.',
        answer: 'yes',
        distractors: [],
        question: 'Is it red?',
        origin: 'edited',
      },
    ]);
  });
});
