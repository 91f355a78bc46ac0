// The keep rate of one or more builds of uqg, labelled blind. docs/figures.md has the method.
// Usage: tsx bench/keep-rate/main.ts write DOCUMENTS WORK NAME CLI [PROJECT]   (for each build or model)
//        tsx bench/keep-rate/main.ts sheets DOCUMENTS WORK   (then label WORK/sheets/*)
//        tsx bench/keep-rate/main.ts score DOCUMENTS WORK
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { writeRun } from './runs';
import { score } from './score';
import { writeSheets } from './sheets';

const [action, documents, work, name, cli, project] = process.argv.slice(2);
if (!documents || !work)
  throw new Error('Give an action, a folder of documents and one to work in.');
if (action === 'write' && name && cli) {
  for (const file of readdirSync(documents))
    writeRun(join(documents, file), work, name, cli, project);
} else if (action === 'sheets') writeSheets(documents, work);
else if (action === 'score') score(documents, work);
else throw new Error('Give an action: write (with a name and a cli.js), sheets or score.');
