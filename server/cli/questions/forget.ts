import { resolve } from 'node:path';
import type { Command } from 'commander';
import { gitOrLoginName } from '../../project/reviews/reviewer';
import { Reviews } from '../../project/reviews/reviews';
import type { Erased } from '../../project/upkeep/erasure';
import { deleteSet, forgetSource, type Keeper } from '../../project/upkeep/housekeeping';
import { command, type CommonFlags } from '../options';
import { Terminal } from '../terminal';

export function addDeleteSet(program: Command): void {
  command(program, 'delete-set <set>', "delete a set, and its questions' text, for good").action(
    (set: string, flags: CommonFlags) => erasing(flags, (keeper) => deleteSet(keeper, set)),
  );
}

export function addForget(program: Command): void {
  command(program, 'forget <path>', 'delete the questions from a file or folder, for good').action(
    (path: string, flags: CommonFlags) =>
      erasing(flags, (keeper) => forgetSource(keeper, resolve(path))),
  );
}

async function erasing(
  flags: CommonFlags,
  erase: (keeper: Keeper) => Promise<Erased>,
): Promise<void> {
  const { project } = flags;
  const erased = await erase({
    project,
    logs: new Reviews(project),
    by: await gitOrLoginName(project),
  });
  const [first] = erased.tasks;
  const sentences = [
    `Questions deleted: ${erased.questions}. Commits that were made before still have their text.`,
    ...(first === undefined
      ? []
      : [
          `The weights keep what they learned from them until you rebuild, or roll back "${first}".`,
        ]),
  ];
  await new Terminal(flags).print(erased, sentences.join(' '));
}
