// The keep rate of one or more builds of uqg, labelled blind. docs/figures.md has the method.
// Usage: tsx bench/keep-rate/main.ts write DOCUMENTS WORK NAME CLI [PROJECT [FLAGS]]   (for each build or model)
//        tsx bench/keep-rate/main.ts sheets DOCUMENTS WORK   (then label WORK/sheets/*)
//        tsx bench/keep-rate/main.ts score DOCUMENTS WORK
// Where WORK is the project and --set is among the flags, the labels can become reviews to train on:
//        tsx bench/keep-rate/main.ts review DOCUMENTS WORK
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { review } from './review';
import { writeRun } from './runs';
import { score } from './score';
import { writeSheets } from './sheets';

const [action, documents, work, name, cli, project, ...flags] = process.argv.slice(2);
if (!documents || !work)
  throw new Error('Give an action, a folder of documents and one to work in.');
if (action === 'write' && name && cli) {
  for (const file of readdirSync(documents))
    writeRun(join(documents, file), work, name, cli, project, flags);
} else if (action === 'sheets') writeSheets(documents, work);
else if (action === 'score') score(documents, work);
else if (action === 'review') void review(documents, work);
else throw new Error('Give an action: write (with a name and a cli.js), sheets, score or review.');
