// Compares a merged adapter's text with PEFT's, in 32 bits, and exits with 1 if a bound is broken.
// Usage: tsx bench/parity/adapter.ts [MODEL ADAPTER_FOLDER] [--rows 100]
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { openBackend } from '../../server/backends/devices';
import { beamSearch } from '../../server/decoding/beam-search';
import { Tokenizer } from '../../server/encoding/tokenizer';
import { encodeExample } from '../../server/encoding/unified';
import { withAdapter } from '../../server/models/adapter';
import { locateModel } from '../../server/models/hub/locate';
import { PRESET_SETTINGS } from '../../server/models/presets';
import { openWeights } from '../../server/models/weights';
import { silent } from '../../server/system/reporter';
import { atLeast, atLeastSame } from '../checks';
import { sample } from '../data';
import { jsonFile, python } from '../python';

const MAX_TOKENS = 32;
const SAME_SHARE = 0.95;

async function main(): Promise<void> {
  const { positionals, values } = parseArgs({
    allowPositionals: true,
    options: { rows: { type: 'string', default: '100' } },
  });
  const [name = 'google/flan-t5-base', adapter = join(__dirname, '../../starter/flan-t5-base')] =
    positionals;
  console.log(`${name} with ${adapter}`);
  const { folder } = await locateModel(name, { weights: true, reporter: silent });
  const tokenizer = await Tokenizer.load(folder);
  const rows = (await sample('squad/test.json', Number(values.rows))).map((row) =>
    encodeExample(row, tokenizer, PRESET_SETTINGS.default.encoding),
  );
  const prompts = rows.map(({ inputIds }) => ({ inputIds }));

  const { network, weights } = await withAdapter(await openWeights(folder), adapter);
  const backend = await openBackend({ device: 'cpu', precision: 'fp32' });
  const decoder = await backend.decoder(network, weights);
  const outputs = await beamSearch(decoder, prompts, { beams: 1, maxTokens: MAX_TOKENS });
  await decoder.dispose();
  const ours = outputs.map(([best]) => best!.tokens);

  const job = {
    model: folder,
    adapter,
    prompts: rows.map(({ inputIds }) => inputIds),
    maxTokens: MAX_TOKENS,
  };
  const { adapted, plain } = JSON.parse(python('references/adapter.py', jsonFile(job))) as Record<
    'adapted' | 'plain',
    number[][]
  >;
  // An adapter that changed no text would pass without being merged at all.
  const changed = plain.filter((tokens, at) => String(tokens) !== String(adapted[at])).length;
  atLeast(1, `texts that the adapter changes, of the first ${plain.length}`, changed);
  atLeastSame(Math.ceil(SAME_SHARE * rows.length), 'greedy outputs', ours, adapted);
}

void main();
