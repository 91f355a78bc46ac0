import { type Command, Option } from 'commander';
import { estimateTraining } from '../learning/estimate';
import { learnTask } from '../learning/learn-task';
import { DEFAULTS } from '../learning/settings';
import { STRATEGIES } from '../learning/strategies';
import type { TrainEvent, TrainingCost, TrainingEstimate, TrainRequest } from '../learning/task';
import { type DatasetFlags, withDatasetFlags } from './dataset-flags';
import {
  beamsOption,
  formatOption,
  modelCommand,
  type ModelFlags,
  nonNegativeNumber,
  wholeNumber,
} from './options';
import { scoreTable } from './tables';
import { carryOnWhenUnread, Terminal } from './terminal';

interface TrainFlags extends ModelFlags, DatasetFlags, Omit<TrainRequest, 'data' | 'read'> {
  estimate?: boolean;
}

export function addTrain(program: Command): void {
  withDatasetFlags(modelCommand(program, 'train <path>', 'learn the next task'))
    .requiredOption('--name <task>', "the task's name")
    .option('--dev <path>', 'the rows to stop early on (default: its own, or a tenth)')
    .option('--test <path>', 'the rows to score on (default: its own, or a tenth)')
    .addOption(
      new Option(
        '--strategy <name>',
        `how to keep earlier tasks (default: ${DEFAULTS.strategy})`,
      ).choices(Object.keys(STRATEGIES)),
    )
    .option('--epochs <n>', 'the most epochs (default: 20, or 3 for a small task)', wholeNumber(1))
    .option('--replay-size <n>', `rows to keep (default: ${DEFAULTS.replaySize})`, wholeNumber(0))
    .option(
      '--lambda <x>',
      "the EWC weight, before similarity (default: the preset's)",
      nonNegativeNumber,
    )
    .option('--learning-rate <x>', `(default: ${DEFAULTS.learningRate})`, nonNegativeNumber)
    .option('--batch-size <n>', `(default: ${DEFAULTS.batchSize})`, wholeNumber(1))
    .addOption(beamsOption())
    .addOption(formatOption())
    .option('--estimate', 'print the time and memory that it would take, and stop')
    .action(async (path: string, flags: TrainFlags) => {
      const terminal = new Terminal(flags);
      const { layout, map, key, strict, format } = flags;
      const request = { ...flags, data: path, read: { layout, map, key, strict, format } };
      if (flags.estimate) {
        const estimate = await estimateTraining(request, terminal);
        await terminal.print(estimate, describeEstimate(estimate));
        return;
      }
      carryOnWhenUnread();
      await learnTask(request, terminal, (event) => void terminal.print(event, describe(event)));
    });
}

function describe(event: TrainEvent): string | undefined {
  switch (event.event) {
    case 'start': {
      const { train, dev, test, replayed } = event.rows;
      return (
        `Learning "${event.task}" on ${event.device}, from ${event.model}.\n` +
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
        `${event.bestEpoch}. Kept ${event.rows.kept} rows for replay.\n\n${scoreTable(event.scores)}`
      );
  }
}

function describeEstimate({ rows, machineBytes, cost, smaller }: TrainingEstimate): string {
  const gigabytes = (bytes: number): string => `${(bytes / 1e9).toFixed(1)} GB`;
  const line = ({ model, seconds, memoryBytes, downloadBytes }: TrainingCost): string => {
    const time = [...new Set([seconds.least, seconds.most].map(duration))].join(' to ');
    const download = downloadBytes ? `, after a download of ${gigabytes(downloadBytes)}` : '';
    return `${model}: about ${time} and ${gigabytes(memoryBytes)} of memory${download}.`;
  };
  return [
    `${rows} training rows, on a machine with ${gigabytes(machineBytes)}.`,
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
