// A language model as the writer, from the command line and through the forked server.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { Reviews } from '../../server/project/reviews/reviews';
import type { Chat, Format } from '../../server/protocol';
import { forkServer, recorder } from '../jobs/forked';
import { CLI } from '../support/command-line';
import { scratch } from '../support/scratch';
import { type Act, fails, obliges, startChatServer } from './chat-server';
import { FACTS, replyOn } from './replies';

const KEY = 'sk-made-up-0123456789';

/** A project whose folder is its user's home too, and has no model. */
function start() {
  const project = scratch();
  writeFileSync(join(project, 'island.md'), FACTS.join('\n\n'));
  const env = { HOME: project, TMPDIR: project, HF_HUB_OFFLINE: '1', UQG_WRITER_KEY: KEY };
  const uqg = (command: string, ...more: string[]) => {
    const child = spawn(process.execPath, [CLI, ...command.split(' '), ...more], {
      cwd: project,
      env: { ...env, PATH: process.env.PATH, OPENAI_LOG: 'debug' },
    });
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    const result = ended.then(([stdout, stderr, [status]]) => ({ stdout, stderr, status }));
    return Object.assign(result, { child });
  };
  const files = () =>
    readdirSync(project, { recursive: true, encoding: 'utf8' })
      .map((name) => join(project, name))
      .filter((path) => statSync(path).isFile())
      .map((path) => readFileSync(path, 'utf8'));
  return { project, uqg, files, reviews: new Reviews(project) };
}

/** A reply that never comes. */
function hanging() {
  const seen = { asked: false, dropped: false };
  const act: Act = (response) => {
    seen.asked = true;
    response.on('close', () => (seen.dropped = true));
  };
  const until = (event: keyof typeof seen) =>
    expect.poll(() => seen[event], { timeout: 60_000 }).toBe(true);
  return { act, until };
}

describe('uqg', () => {
  it('fills a set, learns its style, exports and counts it, and leaves the key nowhere', async () => {
    const { uqg, files, reviews } = start();
    const echo = fails(401, { message: `Bad key ${KEY}` });
    const { url, heard } = await startChatServer(obliges, obliges, obliges, echo);
    const generate = `generate island.md --set quiz --no-check --writer ${url} --writer-model mock`;
    const first = await uqg(`${generate} --count 2 --instruction`, 'for 12-year-olds');
    expect(first.status).toBe(0);
    expect(heard[0]!.rules).toContain('for 12-year-olds');
    expect(heard[0]!.headers.authorization).toBe(`Bearer ${KEY}`);

    const [kept, dropped] = (await reviews.list()).reviews.map(({ record }) => record);
    await reviews.decide({ id: kept!.id, status: 'accepted' }, 'one');
    await reviews.decide({ id: dropped!.id, status: 'rejected' }, 'one');
    const second = await uqg(`${generate} --count 2`);
    expect(second).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/refuses the key .* UQG_WRITER_KEY/),
    });
    expect(heard[2]!.rules).toContain(JSON.stringify(kept!.question));
    expect(heard[2]!.rules).not.toContain(JSON.stringify(dropped!.question));

    const exported = await uqg('export');
    expect(JSON.parse(exported.stdout)).toMatchObject({
      writer: 'mock',
      explanation: expect.stringMatching(/^It ends/),
    });
    expect((await uqg('tasks')).stdout).toMatch(/^mock +50% +1 +0 +1 +1$/m);
    expect(JSON.stringify([first, second, files()])).not.toContain(KEY);
  });

  it('keeps in its file what was written before Ctrl+C, and takes the job up again', async () => {
    const { uqg, project } = start();
    const hang = hanging();
    const { url } = await startChatServer(obliges, hang.act);
    const command = `generate island.md --count 3 -o out.jsonl --no-check --writer ${url} --writer-model mock`;
    const lines = () => readFileSync(join(project, 'out.jsonl'), 'utf8').trim().split('\n');
    const run = uqg(command);
    await hang.until('asked');
    run.child.kill('SIGINT');
    await run;
    expect(lines().map((line) => JSON.parse(line).writer)).toEqual(['mock']);
    await uqg(command);
    expect(lines()).toHaveLength(3);
  });

  it.each([
    ['--instruction simple', /Add --writer URL/],
    ['--writer http://127.0.0.1', /--writer-model NAME/],
    [`--writer http://me:${KEY}@127.0.0.1 --writer-model mock`, /without a name, a password/],
  ])('refuses %s', async (flags, message) => {
    const { status, stderr } = await start().uqg(`generate island.md ${flags}`);
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
    expect(stderr).not.toContain(KEY);
  });
});

describe("the editor's server", () => {
  const requestIn = (project: string) => ({
    options: { project, check: false },
    subject: { kind: 'documents' as const, path: join(project, 'island.md'), count: 3 },
    formats: ['extractive'] as Format[],
    set: 'quiz',
  });

  it('drops the request on a cancel, and keeps what was written', async () => {
    const { project, reviews, files } = start();
    const hang = hanging();
    const { url } = await startChatServer(obliges, hang.act);
    const listener = recorder();
    const writer = { name: 'mock', server: { url, key: KEY } };
    const job = forkServer().ask('generate', { ...requestIn(project), writer }, listener);
    await hang.until('asked');
    await expect.poll(() => listener.heard('review'), { timeout: 60_000 }).toHaveLength(1);
    listener.cancel();
    await expect(job).rejects.toThrow('Cancelled');
    await hang.until('dropped');
    expect((await reviews.list()).reviews).toHaveLength(1);
    expect(files().join()).not.toContain(KEY);
  });

  it("has the editor's model write, and better a question", async () => {
    const [server, listener, request] = [forkServer(), recorder(), requestIn(start().project)];
    const chat: Chat = ({ turns }) =>
      Promise.resolve({
        kind: 'text',
        text: JSON.stringify(replyOn(JSON.parse(turns.at(-1)!.split('\n')[0]!))),
      });
    const writer = { name: 'In the Editor' };
    await server.ask('generate', { ...request, writer }, { ...listener, chat });
    const { format, passage, answer, question } = listener.heard('review')[0]!.review.record;
    const chosen = { format, passage, answer: { text: answer!, improves: question } };
    const subject = { kind: 'answer' as const, chosen };
    await server.ask('generate', { ...request, subject, writer }, { ...listener, chat });
    const records = listener.heard('review').map(({ review }) => review.record);
    expect(records.map((record) => record.writer)).toEqual(Array(4).fill('In the Editor'));
    expect(records[3]).toMatchObject({ answer, question: expect.stringMatching(/^Better/) });
  });
});
