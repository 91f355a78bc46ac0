import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Command } from 'commander';
import { afterEach, expect, test, vi } from 'vitest';
import { addConvert } from '../../server/cli/questions/convert';
import { scratch } from '../support/scratch';
import { CAFE, fileOf, jsonLines } from './files';

afterEach(() => vi.restoreAllMocks());

async function convert(...words: string[]) {
  const printed = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    vi.spyOn(process[stream], 'write').mockImplementation((chunk) =>
      Boolean((printed[stream] += String(chunk))),
    );
  }
  const program = new Command().exitOverride();
  addConvert(program);
  await program.parseAsync(['convert', ...words], { from: 'user' });
  return printed;
}

const rows = () =>
  fileOf('rows.jsonl', `${jsonLines({ Absatz: CAFE, question: 'When?', answer: '1974' })}{"cut\n`);
const MAP = ['--map', 'passage=Absatz'];

test('records go to stdout, and problems to stderr', async () => {
  const { stdout, stderr } = await convert(rows(), ...MAP, '--json');
  expect(JSON.parse(stdout)).toMatchObject({
    format: 'extractive',
    passage: CAFE,
    answerStart: 32,
  });
  expect(stderr).toMatch(/rows\.jsonl:2: skipped: .*\n.*1 written, 1 skipped/);
});

test("the output's name picks the layout, and a problem is told once", async () => {
  const output = join(scratch(), 'new', 'out.csv');
  const { stdout, stderr } = await convert(rows(), ...MAP, '-o', output, '--json');
  expect(readFileSync(output, 'utf8')).toMatch(/^\ufeffid,format,passage/);
  expect(JSON.parse(stdout)).toMatchObject({ output, rows: 1, skipped: 1 });
  expect(stderr.match(/skipped/g)).toHaveLength(1);
});

test('bad usage is refused with its remedy', async () => {
  const file = rows();
  await expect(convert(file, ...MAP, '-o', file)).rejects.toThrow(/over or among the input/);
  await expect(convert(file, ...MAP, '--splits', '-o', dirname(file))).rejects.toThrow(
    /over or among the input/,
  );
  await expect(convert(file, ...MAP, '--splits')).rejects.toThrow(/-o/);
  await expect(convert(file, ...MAP, '-o', join(scratch(), 'a.xlsx'))).rejects.toThrow(/--to/);
  await expect(convert(file, '--map', 'pasage=Absatz')).rejects.toThrow(/PART=COLUMN/);
  await expect(convert(file, ...MAP, '--strict')).rejects.toThrow(/rows\.jsonl:2/);
});
