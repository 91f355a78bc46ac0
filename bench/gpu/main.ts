// Usage: npm run bench:gpu [-- --tiny | --device cpu | --pack FILE.tar.gz]
import { parseArgs } from 'node:util';
import { DEFAULT_MODEL } from '../../server/records/options';
import { measure, OPTIONS } from './measure';
import { pack } from './pack';
import { timePipeline } from './pipeline';

const { values } = parseArgs({ options: { ...OPTIONS, pack: { type: 'string' } } });

async function main(): Promise<void> {
  if (values.pack !== undefined) return pack(values.pack);
  const generating = await measure(values);
  if (generating && !values.tiny) await timePipeline(generating, DEFAULT_MODEL);
}

void main();
