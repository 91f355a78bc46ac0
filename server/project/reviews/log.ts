import { randomUUID } from 'node:crypto';
import type { Stats } from 'node:fs';
import { mkdir, open, readdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Problem } from '../../records/example';
import { createFile, replaceFile, syncFolder } from '../../system/atomic';
import { ExpectedError, hasCode, messageOf } from '../../system/errors';
import { tooNew } from '../../system/json-file';
import { requireNoLinks } from '../../system/paths';
import { keptCloneId, newCloneId, wasOwnId } from '../clone';
import { layoutOf, prepareProject } from '../layout';
import { type Entry, isProjectPath, LOG_VERSION, parseLine } from './entry';

/** Entries do not depend on their order, so two branches of one clone merge by keeping both sides. */
const GIT_ATTRIBUTES = '*.jsonl text eol=lf merge=union\n';

/** `shared` logs are for git. `local` ones are for passages that must stay out of it. */
export const SHELVES = ['shared', 'local'] as const;
export type Shelf = (typeof SHELVES)[number];

export interface Log {
  shelf: Shelf;
  /** Whether this clone wrote it. */
  isOwn: boolean;
  /** In the order in which they were written. */
  entries: Entry[];
}

/** A project's review logs: every clone's are read, and only this clone's are added to. */
export class ReviewLogs {
  private readonly folders: Record<Shelf, string>;
  /** Each log as it was when last read or written here. */
  private known = new Map<string, Stats>();

  constructor(private readonly project: string) {
    const { root, local } = layoutOf(project);
    this.folders = { shared: join(root, 'reviews'), local: join(local, 'reviews') };
  }

  /** Every log, or nothing if no one else has changed one since the last call. */
  async readIfChanged(): Promise<{ logs: Log[]; problems: Problem[] } | undefined> {
    const found = new Map<string, Stats>();
    for (const file of await this.files(SHELVES)) found.set(file, await stat(file));
    const unchanged = [...found].every(([file, stats]) => same(stats, this.known.get(file)));
    if (unchanged && found.size === this.known.size) return undefined;
    await requireNoLinks(layoutOf(this.project).root);

    const logs: Log[] = [];
    const problems: Problem[] = [];
    const clone = await keptCloneId(this.project);
    for (const file of found.keys()) {
      const shelf = dirname(file) === this.folders.local ? 'local' : 'shared';
      const isOwn = clone !== undefined && basename(file).startsWith(`${clone}.`);
      // Only this user's own word leads to a file outside the project.
      const mayLeadOut = shelf === 'local' && wasOwnId(this.project, basename(file, '.jsonl'));
      const entries: Entry[] = [];
      for (const [index, { text }] of linesOf(await readFile(file)).entries()) {
        if (!text) continue;
        const line = parseLine(text);
        if (line.kind === 'entry') entries.push(mayLeadOut ? line.entry : confined(line.entry));
        if (line.kind === 'newer') throw tooNew(file, line.version, LOG_VERSION);
        if (line.kind === 'broken') {
          const message = `This line was passed over: ${line.cause}. Mend it or delete it.`;
          problems.push({ file, line: index + 1, outcome: 'skipped', message });
        }
      }
      logs.push({ shelf, isOwn, entries });
    }
    this.known = found;
    return { logs, problems };
  }

  /** Resolves once the entries are on the disk. */
  async append(entries: Entry[], shelf: Shelf): Promise<void> {
    try {
      await this.appendTo(
        await this.ownLog(shelf),
        textOf(shelf === 'shared' ? entries.map(confined) : entries),
      );
    } catch (error) {
      throw new ExpectedError(
        `${entries.length > 2 ? 'Not everything' : 'Nothing'} was saved in ${this.folders[shelf]}: ${messageOf(error)}. ` +
          'Check that the folder is writable and the disk is not full, then try again.',
      );
    }
  }

  /** Puts old entries in a shared log of their own. At the end of the usual one, Undo would take them for new. */
  async share(entries: Entry[]): Promise<void> {
    const log = (await this.ownLog('shared')).replace(
      /jsonl$/,
      `${randomUUID().slice(0, 8)}.jsonl`,
    );
    await replaceFile(log, textOf(entries.map(confined)));
  }

  /**
   * Writes spaces over the chosen entries, in every clone's log. To write a log anew would lose a
   * line that another window adds meanwhile.
   */
  async blank(
    isChosen: (entry: Entry) => boolean,
    { shelves = SHELVES, passages = [] }: { shelves?: readonly Shelf[]; passages?: string[] } = {},
  ): Promise<void> {
    // A line that a crash has cut short is known by the opening of its passage.
    const openings = passages
      .filter(Boolean)
      .map((text) => `"passage":${JSON.stringify(text).slice(0, 40)}`);
    for (const file of await this.files(shelves)) {
      const log = await open(file, 'r+');
      try {
        for (const { text, start, end } of linesOf(await log.readFile())) {
          const line = text ? parseLine(text) : undefined;
          const isTorn = line?.kind === 'broken' && openings.some((each) => text.includes(each));
          if (!isTorn && !(line?.kind === 'entry' && isChosen(line.entry))) continue;
          await log.write(' '.repeat(end - start), start);
        }
        await log.sync();
      } finally {
        await log.close();
      }
    }
    this.known = new Map();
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
      if (before.size === 0) await syncFolder(dirname(file));

      // If another window wrote too, the log stays "changed" and is read again.
      const after = await log.stat();
      const current = before.size === 0 || same(before, this.known.get(file));
      if (current && after.size === before.size + bytes.length) this.known.set(file, after);
    } finally {
      await log.close();
    }
  }

  private async ownLog(shelf: Shelf): Promise<string> {
    const folder = this.folders[shelf];
    const logOf = (clone: string): string => join(folder, `${clone}.jsonl`);
    const kept = await keptCloneId(this.project);
    if (kept && this.known.has(logOf(kept))) return logOf(kept);
    await prepareProject(this.project);
    await mkdir(folder, { recursive: true });
    if (shelf === 'shared') await createFile(join(folder, '.gitattributes'), GIT_ATTRIBUTES);
    return logOf(kept ?? (await newCloneId(this.project)));
  }

  private async files(shelves: readonly Shelf[]): Promise<string[]> {
    const files = [];
    for (const folder of shelves.map((shelf) => this.folders[shelf])) {
      const names = await readdir(folder).catch((error: unknown) => {
        if (hasCode(error, 'ENOENT', 'ENOTDIR')) return [];
        throw error;
      });
      const logs = names.filter((name) => name.endsWith('.jsonl')).sort();
      files.push(...logs.map((name) => join(folder, name)));
    }
    return files;
  }
}

function textOf(entries: Entry[]): string {
  return entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');
}

/** An entry without a path that leads out of the project. */
function confined(entry: Entry): Entry {
  if (entry.type === 'move' && !isProjectPath(entry.file ?? ''))
    return { ...entry, file: undefined };
  if (entry.type !== 'question' || isProjectPath(entry.record.source?.file ?? '')) return entry;
  return { ...entry, record: { ...entry.record, source: undefined } };
}

/** Decoded one by one: in a text of the whole log, one accent would double the size of every line. */
function linesOf(bytes: Buffer): { text: string; start: number; end: number }[] {
  const lines = [];
  for (let start = 0; start < bytes.length;) {
    const found = bytes.indexOf(0x0a, start);
    const end = found < 0 ? bytes.length : found;
    lines.push({ text: bytes.toString('utf8', start, end).trim(), start, end });
    start = end + 1;
  }
  return lines;
}

function same(now: Stats, then: Stats | undefined): boolean {
  return now.ino === then?.ino && now.size === then.size && now.mtimeMs === then.mtimeMs;
}
