import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Notice } from '../../jobs/notices';
import * as jobs from '../../jobs/table';
import type { TrainEvent } from '../../records/run-events';
import { STRATEGY_NAMES } from '../../records/strategies';
import type { Setback } from '../../records/task';
import { dislikeText } from '../../records/taste';
import type {
  Expense,
  TrainingCost,
  TrainingEstimate,
  TrainRequest,
} from '../../records/training-requests';
import { InputError } from '../../system/errors';
import { sizeText } from '../../system/size-text';
import { DEFAULTS } from '../../training/settings';
import { type DatasetFlags, readChoicesOf, withDatasetFlags } from '../dataset-flags';
import {
  beamsOption,
  checkpointOption,
  formatOption,
  modelCommand,
  type ModelFlags,
  nonNegativeNumber,
  wholeNumber,
} from '../options';
import { run } from '../run';
import { scoreTable } from '../tables';
import { carryOnWhenUnread, Terminal } from '../terminal';

interface TrainFlags
  extends ModelFlags, DatasetFlags, Omit<TrainRequest, 'name' | 'data' | 'read' | 'passages'> {
  name?: string;
  documents?: string[];
  resume?: boolean;
  estimate?: boolean;
  /** True: every set. */
  set?: string | true;
}

const FULL = 'train every weight, and not an adapter';
const ESTIMATE = 'print the time and memory that it would take, and stop';
/** The flags that a resumed task cannot change. */
const FIXED_AT_START = `name set minutes dev test strategy epochs replaySize lambda learningRate
  batchSize beams format estimate model preset seed limit layout map key encoding full documents`.split(
  /\s+/,
);

export function addTrain(program: Command): void {
  withDatasetFlags(modelCommand(program, 'train [path]', 'learn the next task'))
    .option('--name <task>', "the task's name")
    .addOption(
      new Option('--resume', 'go on with the task that was stopped').conflicts(FIXED_AT_START),
    )
    .option('--set [name]', 'in place of a path: the accepted questions not yet learned')
    .option(
      '--documents <path>',
      'a file or folder in which to find the passages that rows lack (repeatable)',
      (path: string, paths?: string[]) => [...(paths ?? []), path],
    )
    .option('--full', `in a first task: ${FULL}`)
    .option(
      '--minutes <x>',
      'take fewer epochs, then fewer rows, to last about this long',
      positive,
    )
    .option('--dev <path>', 'the rows to stop early on (default: its own, or a tenth)')
    .option('--test <path>', 'the rows to score on (default: its own, or a tenth)')
    .addOption(
      new Option(
        '--strategy <name>',
        `how to keep earlier tasks (default: ${DEFAULTS.strategy})`,
      ).choices(STRATEGY_NAMES),
    )
    .option('--epochs <n>', 'the most epochs (default: 20, or 3 for a small task)', wholeNumber(1))
    .option('--replay-size <n>', `rows to keep (default: ${DEFAULTS.replaySize})`, wholeNumber(0))
    .option(
      '--lambda <x>',
      "the EWC weight, before similarity (default: the preset's)",
      nonNegativeNumber,
    )
    .option(
      '--learning-rate <x>',
      `(default: ${DEFAULTS.learningRate}, or ${DEFAULTS.newAdapterRate} for an adapter with no starter)`,
      nonNegativeNumber,
    )
    .option('--batch-size <n>', `(default: ${DEFAULTS.batchSize})`, wholeNumber(1))
    .addOption(beamsOption())
    .addOption(formatOption())
    .addOption(checkpointOption())
    .option('--estimate', ESTIMATE)
    .action(async (path: string | undefined, flags: TrainFlags) => {
      const terminal = new Terminal(flags);
      const { set, name } = flags;
      if (flags.resume) {
        if (path !== undefined)
          throw new InputError('A resumed task has its rows. Leave the path out.');
        carryOnWhenUnread();
        await run(jobs.resume, flags, terminal, eventsTo(terminal));
        return;
      }
      if (name === undefined) throw new InputError('Name the task with --name, or give --resume.');
      if ((path === undefined) === (set === undefined)) {
        throw new InputError("Give a dataset's path or --set, and not both.");
      }
      const dataset = path === undefined ? undefined : { path, read: readChoicesOf(flags) };
      const documents = flags.documents?.map((path) => ({ path }));
      const task = {
        ...flags,
        options: flags,
        name,
        dataset,
        documents,
        set: set === true ? undefined : set,
      };
      if (flags.estimate) {
        const estimate = await run(jobs.estimate, task, terminal);
        await terminal.print(estimate, describeEstimate(estimate));
        return;
      }
      carryOnWhenUnread();
      await run(jobs.train, task, terminal, eventsTo(terminal));
    });
}

export function addRebuild(program: Command): void {
  modelCommand(program, 'rebuild', 'learn every task again, from the starter or on another --model')
    .option('--full', FULL)
    .addOption(checkpointOption())
    .option('--estimate', ESTIMATE)
    .action(async ({ estimate, ...flags }: ModelFlags & { estimate?: boolean }) => {
      if (flags.limit) throw new InputError('A rebuild takes every row. Leave --limit out.');
      const terminal = new Terminal(flags);
      if (estimate) {
        const cost = await run(jobs.estimateRebuild, flags, terminal);
        await terminal.print(cost, describeEstimate(cost));
        return;
      }
      carryOnWhenUnread();
      await run(jobs.rebuild, flags, terminal, eventsTo(terminal));
    });
}

function eventsTo(terminal: Terminal): (notice: Notice) => void {
  return (notice) => {
    if (notice.kind === 'training') void terminal.print(notice.event, describe(notice.event));
  };
}

function positive(text: string): number {
  if (!(Number(text) > 0 && Number.isFinite(Number(text)))) {
    throw new InvalidArgumentError('Give a number above 0.');
  }
  return Number(text);
}

function describe(event: TrainEvent): string | undefined {
  switch (event.event) {
    case 'start': {
      const { train, dev, test, replayed } = event.rows;
      const { budget, maxEpochs, resumed } = event;
      const sized = budget
        ? `For about ${budget.minutes} min: ${train} of ${budget.available} training rows, and at most ${maxEpochs} epochs.\n`
        : '';
      return (
        sized +
        `Learning "${event.task}" on ${event.device}, from ${event.model}.\n` +
        (resumed ? `Going on after step ${resumed.step}.\n` : '') +
        `${train} training rows, ${dev} dev, ${test} test, ${replayed} replayed. ` +
        `Similarity ${event.similarity.toFixed(3)}, λ ${Number(event.lambda.toPrecision(3))}.`
      );
    }
    case 'step':
      return undefined;
    case 'epoch': {
      const dev = event.devLoss === undefined ? '' : `, dev loss ${event.devLoss.toFixed(3)}`;
      const penalty = event.penalty > 0 ? `, penalty ${event.penalty.toPrecision(3)}` : '';
      return `Epoch ${event.epoch}: loss ${event.loss.toFixed(3)}${penalty}${dev}`;
    }
    case 'summary':
      return (
        `Learned "${event.name}" in ${duration(event.seconds)}, with the weights of epoch ` +
        `${event.bestEpoch}. Kept ${event.rows.kept} rows for replay.\n\n${scoreTable(event.scores)}` +
        event.setbacks.map((setback) => describeSetback(setback, event.name)).join('') +
        (event.dislikes ?? []).map((dislike) => `\n\n${dislikeText(dislike)}`).join('')
      );
  }
}

function describeSetback({ task, measure, before, after, interval }: Setback, by: string): string {
  const [from, to, low, high] = [before, after, ...interval].map((score) => score.toFixed(2));
  return (
    `\n\n"${task}" got worse: its ${measure === 'loss' ? 'loss' : 'ROUGE-L'} went from ${from!} to ` +
    `${to!}, beyond its interval of ${low!} to ${high!}. "uqg rollback" can undo "${by}".`
  );
}

function describeEstimate({ rows, machineBytes, cost, smaller }: TrainingEstimate): string {
  const time = ({ seconds }: Expense): string =>
    [...new Set([seconds.least, seconds.most].map(duration))].join(' to ');
  const line = (cost: TrainingCost): string => {
    const { model, memoryBytes, downloadBytes, budgeted } = cost;
    const sized = budgeted
      ? ` Sized to ${budgeted.minutes} min: ${budgeted.rows} rows and ${budgeted.epochs} epochs, in about ${time(budgeted)}.`
      : '';
    const download = downloadBytes ? `, after a download of ${sizeText(downloadBytes)}` : '';
    return `${model}: about ${time(cost)} and ${sizeText(memoryBytes)} of memory${download}.${sized}`;
  };
  return [
    `${rows} training rows, on a machine with ${sizeText(machineBytes)}.`,
    line(cost),
    ...(smaller
      ? [line(smaller), "The first task fixes the project's model: choose with --model."]
      : []),
  ].join('\n');
}

function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
