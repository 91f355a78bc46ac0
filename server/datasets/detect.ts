import { extensionOf } from './files/folder';
import { headOf } from './files/text';
import { looksLikeMcTest } from './layouts/mctest';
import type { Layout, Reading } from './reading';

export async function layoutOf(reading: Reading): Promise<Layout | undefined> {
  const head = await headOf(reading);
  if (['md', 'markdown'].includes(extensionOf(reading.file))) return 'markdown';
  if (extensionOf(reading.file) === 'ans') return undefined;
  if (/^\s*\{.*\}\s*\n\s*\{/.test(head) || extensionOf(reading.file) === 'jsonl') return 'jsonl';
  if (/^\s*(\{\s*["}]|\[\s*[{\]])/.test(head)) return 'json';
  return looksLikeMcTest(head) ? 'mctest' : 'text';
}
