// Windows' paths, on any system. The editor spells a drive in lower case, and a terminal in upper.
import { expect, test, vi } from 'vitest';
import { requireApart } from '../../server/files/outputs';

vi.mock('node:path', async (original) => {
  const { win32 } = await original<typeof import('node:path')>();
  return { ...win32, win32, default: win32 };
});

test.each([
  ['C:\\no\\such\\data', 'c:\\no\\such\\data\\all.jsonl'],
  ['c:\\no\\such\\Rows.csv', 'C:\\no\\such\\rows.csv'],
])('%s holds %s', async (input, output) => {
  await expect(requireApart(input, output)).rejects.toThrow('over or among the input');
});
