// The whole loop from a terminal, with real flan-t5-small weights.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { SMALL_MODEL } from '../../server/records/options';
import { commandLine } from '../support/command-line';
import { scratch } from '../support/scratch';

const MODEL = `--model ${SMALL_MODEL} --device cpu --threads 1`;
const LIGHTHOUSE = 'Margaret Holt built the lighthouse at Skerry Point in 1874.';
const FERRY = 'The ferry to Inverlea carries 40 cars and sails every Tuesday.';

it('a set is filled from chunks, handed out, accepted, found stale and updated', async () => {
  const project = scratch();
  const uqg = await commandLine(project);
  mkdirSync(join(project, 'index'));
  const write = (...texts: string[]) =>
    writeFileSync(
      join(project, 'index/chunks.jsonl'),
      texts
        .map((words, at) => JSON.stringify({ id: `chunk-${at}`, words, page: at + 7 }))
        .join('\n'),
    );
  write(LIGHTHOUSE);
  expect(uqg('status')).toMatchObject({ status: 2, stderr: expect.stringContaining('has no set') });
  const filled = uqg(`generate index/chunks.jsonl --map passage=words --set rag --json ${MODEL}`);
  expect(filled.rows).toMatchObject([{ id: 'chunk-0', page: 7, check: { passed: true } }]);
  expect(uqg('export rag --status undecided --json').rows).toMatchObject([
    { id: 'chunk-0', page: 7, question: filled.rows[0].question, review_status: 'pending' },
  ]);
  expect(uqg('accept rag --json').rows).toEqual([{ accepted: 1 }]);
  expect(JSON.parse(uqg('export rag --to ragas').stdout)).toMatchObject({
    reference_contexts: [LIGHTHOUSE],
    reference_context_ids: ['chunk-0'],
  });
  expect(uqg('status')).toMatchObject({ status: 0, stdout: '"rag" is up to date.\n' });

  write(LIGHTHOUSE.replace('1874', '1875').replace('Margaret Holt', 'Alice Wong'), FERRY);
  const stale = uqg('status --json');
  expect(stale.status).toBe(1);
  expect(stale.rows).toMatchObject([
    {
      event: 'changed',
      status: 'accepted',
      answerStands: false,
      source: { file: 'index/chunks.jsonl' },
    },
    { event: 'new', passage: FERRY },
    { event: 'summary', stale: 1, new: 1 },
  ]);
  expect(uqg(`update --json ${MODEL}`).rows).toMatchObject([
    { id: 'chunk-0', page: 7, passage: expect.stringContaining('1875') },
    { id: 'chunk-1', page: 8, passage: FERRY },
    { event: 'updated', retired: 1, added: 2 },
  ]);
  expect(uqg('status')).toMatchObject({ status: 0, stdout: '"rag" is up to date.\n' });
});
