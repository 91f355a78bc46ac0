// The product beside its peers, by turns, on the same rows. Exits with 1 if a bound is broken.
// Usage: npm run bench [-- PART...]
import { adapters } from './adapters';
import { bulk, quality } from './generation';
import { pipeline } from './pipeline';
import { training } from './training';

const PARTS = new Map(Object.entries({ training, adapters, bulk, pipeline, quality }));

async function main(names: string[]): Promise<void> {
  const parts = names.map((name) => PARTS.get(name));
  if (parts.includes(undefined)) throw new Error(`The parts are ${[...PARTS.keys()].join(', ')}.`);
  for (const part of parts) await part!();
}

void main(process.argv.length > 2 ? process.argv.slice(2) : [...PARTS.keys()]);
