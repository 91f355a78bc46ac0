// The forked server, with real flan-t5-small weights.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SMALL_MODEL } from '../../server/protocol';
import { folderOf } from '../datasets/files';
import { forkServer, recorder } from './forked';

const PARAGRAPH =
  'The ferry to Inverlea carries 40 cars, and has sailed every Tuesday since 1962. The crossing ' +
  'takes two hours in calm weather. Captain Flora Munro commands the ship. It does not follow that ' +
  'those who pay the higher fare, rather than the lower, board before those who booked first.';

test('the editor hears of a passage that is passed over, and showFailed keeps the worker', async () => {
  const project = folderOf({ 'ferry.md': `# The ferry\n\nOpen daily.\n\n${PARAGRAPH}\n` });
  const path = join(project, 'ferry.md');
  const server = forkServer();
  const generate = async (showFailed: boolean) => {
    const listener = recorder();
    const options = { project, model: SMALL_MODEL, device: 'cpu' as const, threads: 1, showFailed };
    const subject = { kind: 'documents' as const, path, count: 20 };
    await server.ask(
      'generate',
      { options, subject, formats: ['multichoice', 'boolean'], set: `${showFailed}` },
      listener,
    );
    const verdicts = listener.heard('review').map(({ review }) => review.check?.passed);
    return { verdicts, passedOver: listener.heard('passedOver').map(({ passage }) => passage) };
  };

  const first = await generate(false);
  expect(first.passedOver).toContainEqual(
    expect.objectContaining({
      text: 'Open daily.',
      source: expect.objectContaining({ file: path, line: 3 }),
      reason: expect.stringMatching(/\w \w.*\.$/),
    }),
  );
  expect(first.verdicts).not.toContain(false);

  const workers = server.workers();
  const { verdicts } = await generate(true);
  // Failed drafts follow the questions that pass, and take the place of none.
  expect(verdicts.slice(0, first.verdicts.length)).toEqual(first.verdicts);
  expect(verdicts.slice(first.verdicts.length)).toContain(false);
  expect(server.workers()).toEqual(workers);
}, 300_000);
