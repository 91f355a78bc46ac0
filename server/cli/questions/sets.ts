// The commands that keep a set, as the editor does.
import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { Affected, SetStatus } from '../../authoring/sources/status';
import * as jobs from '../../jobs/table';
import { requireSet } from '../../project/reviews/sets';
import { type Format, placeText, type Source } from '../../records/example';
import { InputError, quoted } from '../../system/errors';
import { portablePath } from '../../system/paths';
import {
  command,
  type CommonFlags,
  formatsOption,
  modelCommand,
  type ModelFlags,
} from '../options';
import { run } from '../run';
import { carryOnWhenUnread, Terminal } from '../terminal';
import { reviewsTo } from './shown';
import { withWriterFlags, type WriterFlags, writerOf } from './writer-flags';

export function addAccept(program: Command): void {
  const description = 'accept, unread, the undecided questions that passed the check';
  command(program, 'accept [set]', description).action(
    async (set: string | undefined, flags: CommonFlags) => {
      const terminal = new Terminal(flags);
      const { project } = flags;
      await namesOf(project, set, terminal);
      const { count } = await run(
        jobs.acceptPassed,
        { project, filter: { state: 'open', set } },
        terminal,
      );
      await terminal.print({ accepted: count }, `Questions accepted: ${count}.`);
    },
  );
}

export function addStatus(program: Command): void {
  const description =
    'list what has changed in the documents; exit 1 if an accepted question is stale';
  command(program, 'status [set]', description).action(
    async (set: string | undefined, flags: CommonFlags) => {
      const terminal = new Terminal(flags);
      const { project } = flags;
      // The exit code is the result, whoever reads the list.
      carryOnWhenUnread();
      await namesOf(project, set, terminal);
      const statuses = await run(jobs.status, { project, set }, terminal);
      for (const status of statuses) await printStatus(status, project, terminal);
      const unread = statuses.flatMap((status) => status.unread);
      for (const { reason } of unread) terminal.warn(reason);
      if (statuses.some(({ affected }) => affected.some(isStaleAndAccepted))) process.exitCode = 1;
      else if (unread.some(({ accepted }) => accepted > 0))
        throw new InputError(
          'Accepted questions were not checked, as their sources cannot be read.',
        );
    },
  );
}

type UpdateFlags = ModelFlags & WriterFlags & { format?: Format[] };

export function addUpdate(program: Command): void {
  const description =
    'bring a set, or each, in line with its documents, and keep every other decision';
  withWriterFlags(modelCommand(program, 'update [set]', description))
    .addOption(formatsOption("the formats for new passages (default: the set's own)"))
    .option('--no-check', 'have no reader or judge check the questions')
    .action(async (only: string | undefined, flags: UpdateFlags) => {
      if (flags.limit) throw new InputError('An update takes every passage. Leave --limit out.');
      const terminal = new Terminal(flags);
      const writer = writerOf(flags, terminal);
      carryOnWhenUnread();
      for (const set of await namesOf(flags.project, only, terminal)) {
        const request = { options: flags, set, writer, formats: flags.format };
        const updated = await run(jobs.update, request, terminal, reviewsTo(terminal));
        const { moved, kept, reopened, retired, added } = updated;
        const counts = Object.entries({
          'followed their passage': moved + kept,
          'to review again': reopened,
          retired,
          'new, to review': added,
        }).flatMap(([fate, count]) => (count > 0 ? `${count} ${fate}` : []));
        const text =
          counts.length > 0 ? `Questions: ${counts.join('; ')}.` : 'No question had to change.';
        await terminal.print(
          { event: 'updated', set, ...updated },
          `${quoted(set)} is up to date. ${text}`,
        );
      }
    });
}

/** A mistyped folder or name must not pass for a set with nothing to do. */
async function namesOf(
  project: string,
  set: string | undefined,
  terminal: Terminal,
): Promise<string[]> {
  const sets = await run(jobs.listSets, { project }, terminal);
  if (set !== undefined) return [requireSet(project, sets, set).name];
  if (sets.length > 0) return sets.map(({ name }) => name);
  throw new InputError(`${project} has no set. Fill one with "uqg generate PATH --set NAME".`);
}

function isStaleAndAccepted({ state, review }: Affected): boolean {
  return state !== 'moved' && review.status === 'accepted';
}

async function printStatus(status: SetStatus, project: string, terminal: Terminal): Promise<void> {
  const { set, affected, added, unasked } = status;
  const place = ({ file, line }: Source): Source => ({
    file: portablePath(resolve(project, file), project),
    line,
  });
  for (const each of affected) {
    const { id, question, answer, source } = each.review.record;
    const was = place(source!);
    const now =
      each.state === 'gone'
        ? undefined
        : { passage: each.now.text, source: place(each.now.source!) };
    const answerStands =
      each.state === 'changed' ? each.standing.verdict !== 'fallen' : each.state === 'moved';
    const news = {
      gone: 'its passage is gone',
      moved: `its passage has moved here from ${was.file}`,
      changed: `its passage has changed, and the answer ${answerStands ? 'still stands' : 'no longer stands'}`,
    }[each.state];
    await terminal.print(
      {
        event: each.state,
        set,
        id,
        status: each.review.status,
        question,
        answer,
        answerStands,
        source: was,
        now,
      },
      `${placeText(now?.source ?? was)}: ${each.review.status}: ${news}\n  Q: ${question}\n  A: ${answer ?? ''}`,
    );
  }
  for (const { text, source } of added) {
    const at = place(source!);
    await terminal.print(
      { event: 'new', set, passage: text, source: at },
      `${placeText(at)}: new passage, with no question: ${quoted(text)}`,
    );
  }
  const count = (state: Affected['state']): number =>
    affected.filter((each) => each.state === state).length;
  const counts = { changed: count('changed'), gone: count('gone'), moved: count('moved') };
  const stale = affected.filter(isStaleAndAccepted).length;
  const news =
    affected.length + added.length === 0
      ? `${quoted(set)} is up to date.`
      : `${quoted(set)}: questions whose passage has changed: ${counts.changed}, is gone: ${counts.gone}, ` +
        `has moved: ${counts.moved}. Accepted and stale: ${stale}. New passages: ${added.length}. Run "uqg update".`;
  await terminal.print(
    { event: 'summary', set, ...counts, stale, new: added.length, unasked },
    unasked > 0 ? `${news} Older passages with no question: ${unasked}.` : news,
  );
}
