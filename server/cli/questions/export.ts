import { type Command, InvalidArgumentError } from 'commander';
import type { Review } from '../../project/reviews/state';
import { command } from '../options';
import { type OutputFlags, withOutputFlags, writeRows } from './output';

type Status = Review['status'];

const STATUSES: Record<string, Status[]> = {
  accepted: ['accepted'],
  undecided: ['pending', 'disputed'],
  pending: ['pending'],
  disputed: ['disputed'],
  rejected: ['rejected'],
  all: ['accepted', 'pending', 'disputed', 'rejected'],
};

export function addExport(program: Command): void {
  const description = 'write the accepted questions of a set, or of all, with origin and reviewer';
  withOutputFlags(command(program, 'export [set]', description))
    .option(
      '--status <names>',
      `any of ${Object.keys(STATUSES).join(', ')}; commas join them (default: accepted)`,
      statusList,
    )
    .action((set: string | undefined, flags: OutputFlags & { status?: Status[] }) =>
      writeRows({ set, status: flags.status }, flags),
    );
}

function statusList(text: string, earlier: Status[] = []): Status[] {
  const named = text.split(',').flatMap((name) => {
    if (Object.hasOwn(STATUSES, name.trim())) return STATUSES[name.trim()]!;
    throw new InvalidArgumentError(`Choose from ${Object.keys(STATUSES).join(', ')}.`);
  });
  return [...new Set([...earlier, ...named])];
}
