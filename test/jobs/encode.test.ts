import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, it, onTestFinished, vi } from 'vitest';
import { jsonLines } from '../../harness/tasks';
import { writeTinyModel } from '../../harness/tiny-model';
import { addEncode } from '../../server/cli/questions/encode';
import { Tokenizer } from '../../server/encoding/tokenizer';
import { scratch } from '../support/scratch';

const ROWS = [
  { id: 'a', passage: 'The {bridge} opened in 1931.', answer: '1931', question: 'When?' },
  { id: 'b', passage: 'Short.', answer: 'the '.repeat(600), question: 'What?' },
  {
    id: 'c',
    passage: `${'The river rose. '.repeat(300)}Ada ran.`,
    answer: 'Ada',
    question: 'Who?',
  },
];

async function encode(...flags: string[]) {
  const model = await writeTinyModel(scratch());
  const path = join(scratch(), 'rows.jsonl');
  writeFileSync(path, jsonLines(ROWS));
  const [out, err] = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, 'write').mockReturnValue(true),
  );
  onTestFinished(() => void vi.restoreAllMocks());
  const program = new Command();
  addEncode(program);
  await program.parseAsync(
    [
      'encode',
      path,
      '--json',
      '--model',
      model,
      '--preset',
      'paper',
      '--project',
      scratch(),
      ...flags,
    ],
    { from: 'user' },
  );
  const rows = out!.mock.calls.map(([line]) => JSON.parse(String(line)));
  return { model, rows, notes: err!.mock.calls.map(([line]) => String(line)).join('') };
}

it('uqg encode prints each row, and reports what was cut or left out', async () => {
  const { model, rows, notes } = await encode();
  const input = 'Answer: 1931 Passage: The {bridge} opened in 1931.';
  const inputIds = [...(await Tokenizer.load(model)).encode(input), 1];
  expect(rows).toEqual([
    {
      id: 'a',
      format: 'extractive',
      input,
      target: 'When?',
      inputIds,
      truncated: false,
      unknown: ['{', '}'],
    },
    expect.objectContaining({ id: 'c', truncated: true }),
  ]);
  expect(notes).toMatch(/rows\.jsonl:2: skipped.*cut to a window in 1 of 2 rows/s);
});

it('uqg encode stops at --limit', async () => {
  expect((await encode('--limit', '1')).rows).toHaveLength(1);
});

it('uqg encode --strict fails on a row that cannot fit', async () => {
  await expect(encode('--strict')).rejects.toThrow(/Row b/);
});
