import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { Job } from '../../jobs/job';
import * as jobs from '../../jobs/table';
import type { Erased } from '../../project/upkeep/erasure';
import { command, type CommonFlags } from '../options';
import { run } from '../run';
import { Terminal } from '../terminal';

export function addDeleteSet(program: Command): void {
  command(program, 'delete-set <set>', "delete a set, and its questions' text, for good").action(
    (set: string, flags: CommonFlags) =>
      erase(jobs.deleteSet, { project: flags.project, set }, flags),
  );
}

export function addForget(program: Command): void {
  command(program, 'forget <path>', 'delete the questions from a file or folder, for good').action(
    (path: string, flags: CommonFlags) =>
      erase(jobs.forgetSource, { project: flags.project, path: resolve(path) }, flags),
  );
}

async function erase<Request>(
  job: Job<Request, Erased>,
  request: Request,
  flags: CommonFlags,
): Promise<void> {
  const terminal = new Terminal(flags);
  const erased = await run(job, request, terminal);
  const [first] = erased.tasks;
  const sentences = [
    `Questions deleted: ${erased.questions}. Commits that were made before still have their text.`,
    ...(first === undefined
      ? []
      : [
          `The weights keep what they learned from them until you rebuild, or roll back "${first}".`,
        ]),
  ];
  await terminal.print(erased, sentences.join(' '));
}
