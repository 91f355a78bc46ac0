// Where a command may write, and what it may replace.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { PROJECT_FOLDER } from '../records/options';
import { advice } from '../system/advice';
import { cacheFolder } from '../system/cache';
import { InputError } from '../system/errors';
import { pathWithin, realPlace } from '../system/paths';
import { filesAt } from './folder';

/** Who writes. A command may replace its own earlier output, while that is as it left it. */
export interface Claim {
  command?: 'export' | 'convert' | 'augment';
  /** Any other file may go too. */
  force?: boolean;
}

/** Files that the author has to give up before the output is written. */
export class ForeignFilesError extends InputError {
  constructor(readonly files: string[]) {
    const [they, are] = files.length > 1 ? ['them', 'are'] : ['it', 'is'];
    const remedy = advice({ terminal: `, or give --force to lose ${they}`, editor: '' });
    super(
      `${files.join(', ')} ${are} there already, and not as this command left ${they}. Nothing was ` +
        `written. Choose another place${remedy}.`,
    );
  }
}

export async function requireOutsideProjectState(output: string): Promise<void> {
  if (![resolve(output), await realPlace(output)].some(isProjectState)) return;
  throw new InputError(
    `${output}: it is among a project's own files, which hold its reviews and tasks. Choose another place.`,
  );
}

/** Output that lands on the input would destroy it, or be read back as more rows. */
export async function requireApart(input: string, output: string, splits?: boolean): Promise<void> {
  const [from, to] = [await realPlace(input), await realPlace(output)];
  const holds = (folder: string, path = to): boolean => pathWithin(folder, path) !== undefined;
  const lands = async (): Promise<boolean> => {
    if (holds(from)) return true;
    // The input's folder may link to files and folders elsewhere.
    for await (const { file, named } of filesAt(input)) {
      const real = await realPlace(file);
      if (holds(real) || (splits && pathWithin(to, dirname(real)) === '')) return true;
      if (!named && holds(await realPlace(dirname(file)))) return true;
    }
    return false;
  };
  if (!(await lands())) return;
  throw new InputError(
    `${output}: it would be written over or among the input. Choose another place.`,
  );
}

export async function requireReplaceable(files: string[], claim: Claim): Promise<void> {
  const foreign = [];
  for (const file of files) {
    await requireOutsideProjectState(file);
    const stats = await stat(file).catch(() => undefined);
    if (stats && !stats.isFile()) {
      throw new InputError(`${file}: it is a folder or a device. Name a file to write.`);
    }
    if (!stats?.size || claim.force) continue;
    const left = await readFile(await receiptOf(file, claim), 'utf8').catch(() => undefined);
    if (left === undefined || left !== (await digestOf(file))) foreign.push(file);
  }
  if (foreign.length > 0) throw new ForeignFilesError(foreign);
}

/** Without its receipt a file only needs the author's word, so a failure here is no loss. */
export async function noteWritten(file: string, claim: Claim): Promise<void> {
  const receipt = await receiptOf(file, claim);
  await mkdir(dirname(receipt), { recursive: true })
    .then(async () => writeFile(receipt, await digestOf(file)))
    .catch(() => undefined);
}

/** It is kept in the cache, as a quiz or a table has no place for a mark. It holds only hashes. */
async function receiptOf(file: string, { command }: Claim): Promise<string> {
  const name = createHash('sha256').update(JSON.stringify([command, await realPlace(file)]));
  return join(cacheFolder('outputs'), name.digest('hex'));
}

async function digestOf(file: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(file), hash);
  return hash.digest('hex');
}

/** Whether a path leads through any project's own folder. */
export function isProjectState(path: string): boolean {
  return path.toLowerCase().split(sep).includes(PROJECT_FOLDER);
}
