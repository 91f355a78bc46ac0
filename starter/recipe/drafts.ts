// Has the starter in starter/ write drafts, or wrong options, as JSON Lines to be labelled.
// unseen.py prints its input, and starter/README.md says where this fits in the recipe.
// Usage: tsx starter/recipe/drafts.ts drafts PASSAGES.jsonl | options QUESTIONS.jsonl
import { readFileSync } from 'node:fs';
import { Decoders } from '../../server/backends/decoders';
import { openBackend } from '../../server/backends/devices';
import { draftsOn } from '../../server/generation/drafting/drafts';
import { focusesOf, type Lead, stretchesOf } from '../../server/generation/drafting/leads';
import { substantial } from '../../server/generation/drafting/passages';
import { candidatesFor } from '../../server/generation/options';
import { type Item, KINDS } from '../../server/starter/prompts';
import { Starter } from '../../server/starter/starter';
import { Random } from '../../server/system/random';
import { silent } from '../../server/system/reporter';

const BEAMS = 4;
const BATCH = 16;

async function drafts(starter: Starter, rows: Item[]): Promise<void> {
  const random = new Random(1);
  const passages = rows.map(({ passage: text, topic }) => ({ text, topic }));
  const leads = substantial(passages, silent).flatMap((passage): Lead[] => {
    const focuses = random.fraction() < 0.3 ? focusesOf(passage) : [];
    return random.shuffled(focuses.length > 0 ? focuses : stretchesOf(passage)).slice(0, 1);
  });
  for (let batch = 0; batch * BATCH < leads.length; batch++) {
    const some = leads.slice(batch * BATCH, (batch + 1) * BATCH);
    const written = await draftsOn(starter, some, KINDS[batch % KINDS.length]!, { beams: BEAMS });
    for (const own of written) {
      for (const [rank, { lead, ...draft }] of (own ?? []).entries()) {
        console.log(JSON.stringify({ ...draft, rank, whole: lead.passage.text }));
      }
    }
  }
}

async function options(starter: Starter, rows: (Item & { document: string })[]): Promise<void> {
  for (const { document, ...item } of rows) {
    const candidates = await candidatesFor(starter, item, document);
    console.log(JSON.stringify({ ...item, candidates }));
  }
}

async function main(action?: string, file?: string): Promise<void> {
  if (file === undefined) throw new Error('Give an action, drafts or options, and a file.');
  const lines = readFileSync(file, 'utf8').trim().split('\n');
  const rows = lines.map((line) => JSON.parse(line) as Item & { document: string });
  const settings = { project: __dirname, threads: 1 };
  const starter = await Starter.open(settings, new Decoders(await openBackend(settings)), silent);
  await (action === 'options' ? options : drafts)(starter, rows);
}

void main(process.argv[2], process.argv[3]);
