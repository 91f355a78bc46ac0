import { createHash, randomUUID } from 'node:crypto';
import type { Stats } from 'node:fs';
import { mkdir, open, readdir, readFile, realpath, stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import type { Problem } from '../datasets/example';
import { ExpectedError, hasCode, messageOf } from '../errors';
import { tooNew } from '../json-file';
import { createFile, replaceFile, syncFolder } from './atomic';
import { layoutOf, prepareProject } from './layout';
import { requireNoLinks } from './links';
import { type Entry, LOG_VERSION, parseLine } from './reviews-entry';

/** Entries do not depend on their order, so two branches of one clone merge by keeping both sides. */
const GIT_ATTRIBUTES = '*.jsonl text eol=lf merge=union\n';

export interface Logged {
  entries: Entry[];
  /** Those of this clone's log, in the order in which they were written. */
  own: Entry[];
  problems: Problem[];
}

/** A project's review logs: every clone's are read, and only this clone's is written. */
export class ReviewLogs {
  private readonly folder: string;
  /** Each log as it was when last read or written here. */
  private known = new Map<string, Stats>();

  constructor(private readonly project: string) {
    this.folder = join(layoutOf(project).root, 'reviews');
  }

  /** Every entry, or nothing if no one else has changed a log since the last call. */
  async readIfChanged(): Promise<Logged | undefined> {
    const found = new Map<string, Stats>();
    for (const file of await this.files()) found.set(file, await stat(file));
    const unchanged = [...found].every(([file, stats]) => same(stats, this.known.get(file)));
    if (unchanged && found.size === this.known.size) return undefined;
    await requireNoLinks(layoutOf(this.project).root);

    const entries: Entry[] = [];
    const problems: Problem[] = [];
    let own: Entry[] = [];
    const clone = await keptCloneId(this.project);
    for (const file of found.keys()) {
      const first = entries.length;
      for (const [index, text] of linesOf(await readFile(file)).entries()) {
        if (!text) continue;
        const line = parseLine(text);
        if (line.kind === 'entry') entries.push(line.entry);
        if (line.kind === 'newer') throw tooNew(file, line.version, LOG_VERSION);
        if (line.kind === 'broken') {
          const message = `This line was passed over: ${line.cause}. Mend it or delete it.`;
          problems.push({ file, line: index + 1, outcome: 'skipped', message });
        }
      }
      if (clone && file === this.logOf(clone)) own = entries.slice(first);
    }
    this.known = found;
    return { entries, own, problems };
  }

  /** Resolves once the entries are on the disk. */
  async append(entries: Entry[]): Promise<void> {
    const lines = entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');
    try {
      await this.appendTo(await this.ownLog(), lines);
    } catch (error) {
      throw new ExpectedError(
        `${entries.length > 2 ? 'Not everything' : 'Nothing'} was saved in ${this.folder}: ${messageOf(error)}. ` +
          'Check that the folder is writable and the disk is not full, then try again.',
      );
    }
  }

  private async appendTo(file: string, lines: string): Promise<void> {
    const log = await open(file, 'a+');
    try {
      const before = await log.stat();
      const { buffer: last } = await log.read(
        Buffer.from('\n'),
        0,
        1,
        Math.max(before.size - 1, 0),
      );
      // A half-written last line must not swallow the next.
      const bytes = Buffer.from(last.toString() === '\n' ? lines : `\n${lines}`);
      // In one write, so that another window's lines cannot land among these. A full disk first
      // writes short, and it is the write after that one that says why.
      for (let done = 0; done < bytes.length;) done += (await log.write(bytes, done)).bytesWritten;
      await log.sync();
      if (before.size === 0) await syncFolder(this.folder);

      // If another window wrote too, the log stays "changed" and is read again.
      const after = await log.stat();
      const current = before.size === 0 || same(before, this.known.get(file));
      if (current && after.size === before.size + bytes.length) this.known.set(file, after);
    } finally {
      await log.close();
    }
  }

  private async ownLog(): Promise<string> {
    const kept = await keptCloneId(this.project);
    if (kept && this.known.has(this.logOf(kept))) return this.logOf(kept);
    await prepareProject(this.project);
    await mkdir(this.folder, { recursive: true });
    await createFile(join(this.folder, '.gitattributes'), GIT_ATTRIBUTES);
    const clone = kept ?? randomUUID();
    if (!kept) await replaceFile(await cloneFile(this.project), clone);
    return this.logOf(clone);
  }

  private logOf(clone: string): string {
    return join(this.folder, `${clone}.jsonl`);
  }

  private async files(): Promise<string[]> {
    try {
      const names = (await readdir(this.folder)).filter((name) => name.endsWith('.jsonl'));
      return names.sort().map((name) => join(this.folder, name));
    } catch (error) {
      if (hasCode(error, 'ENOENT')) return [];
      throw error;
    }
  }
}

/** Decoded one by one: in a text of the whole log, one accent would double the size of every line. */
function linesOf(bytes: Buffer): string[] {
  const lines = [];
  for (let start = 0; start < bytes.length;) {
    const found = bytes.indexOf(0x0a, start);
    const end = found < 0 ? bytes.length : found;
    lines.push(bytes.toString('utf8', start, end).trim());
    start = end + 1;
  }
  return lines;
}

/** Holds this clone's random id. It is kept by machine and path, so a copied folder gets its own. */
async function cloneFile(project: string): Promise<string> {
  const place = createHash('sha256').update(`${hostname()}:${await realpath(project)}`);
  return join(layoutOf(project).local, `clone-${place.digest('hex').slice(0, 16)}`);
}

async function keptCloneId(project: string): Promise<string | undefined> {
  const kept = await cloneFile(project)
    .then((file) => readFile(file, 'utf8'))
    .catch(() => '');
  return /^[\da-f-]{36}$/.test(kept) ? kept : undefined;
}

function same(now: Stats, then: Stats | undefined): boolean {
  return now.ino === then?.ino && now.size === then.size && now.mtimeMs === then.mtimeMs;
}
