import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TERMS } from './licences';

interface Manifest {
  name: string;
  version: string;
  license?: string;
  licenses?: { type: string }[];
  author?: string | { name: string };
}

const RUNTIME =
  'The notices of the libraries inside ONNX Runtime are at ' +
  'https://github.com/microsoft/onnxruntime/blob/main/ThirdPartyNotices.txt';

const STARTER =
  'The adapters in starter/ were trained on the works that their card, starter/README.md, credits ' +
  'with their terms. Among them are SQuAD (Rajpurkar et al., CC BY-SA 4.0) and FairytaleQA (Xu et ' +
  'al., Apache-2.0).';

/** The licences of the packages that these files, given from `root`, belong to. */
export function noticesFor(root: string, files: readonly string[]): string {
  const folders = files.flatMap(
    (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
  );
  const notices = [...new Set(folders)].sort().map((folder) => noticeOf(join(root, folder)));
  const heading = `Unified QG includes the software and data below.\n\n${RUNTIME}`;
  return `${[heading, STARTER, ...new Set(notices)].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}

function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), 'utf8').trim();
  const manifest = JSON.parse(read('package.json')) as Manifest;
  const { name, version, licenses, license = licenses?.[0]?.type ?? 'unnamed', author } = manifest;
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|copying|third-?party)/i.test(file))
    .map(read);
  if (texts.length === 0) {
    const terms = TERMS[license];
    if (!terms)
      throw new Error(`${name} has no licence file. Add its terms to scripts/licences.ts.`);
    const holder = typeof author === 'object' ? author.name : author;
    const owner = name.startsWith('onnxruntime') ? 'Microsoft Corporation' : holder;
    texts.push(`Copyright (c) ${owner ?? `the authors of ${name}`}`, terms);
  }
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}
