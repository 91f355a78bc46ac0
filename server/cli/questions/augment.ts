import { type Command, Option } from 'commander';
import { DEFAULT_MIN_BLEU } from '../../authoring/augment';
import type { AugmentRequest } from '../../authoring/augment-dataset';
import * as jobs from '../../jobs/table';
import type { Comparison } from '../../learning/reader/comparison';
import { FILTERS } from '../../records/check';
import { type DatasetFlags, readChoicesOf, withDatasetFlags } from '../dataset-flags';
import {
  beamsOption,
  forceOption,
  formatOption,
  modelCommand,
  type ModelFlags,
  nonNegativeNumber,
  readerOption,
} from '../options';
import { readerTable } from '../reader-table';
import { run } from '../run';
import { carryOnWhenUnread, Terminal } from '../terminal';
import { withTuningFlags } from '../tuning-flags';

type AugmentFlags = ModelFlags & DatasetFlags & Omit<AugmentRequest, 'options' | 'dataset'>;

export function addAugment(program: Command): void {
  const description = "write new questions on a dataset's own passages";
  withTuningFlags(
    withDatasetFlags(modelCommand(program, 'augment <path>', description))
      .addOption(
        new Option('--filter <name>', 'which new questions to keep (default: bleu)').choices(
          FILTERS,
        ),
      )
      .option(
        '--min-bleu <x>',
        `the least BLEU-4 against the original (default: ${DEFAULT_MIN_BLEU})`,
        nonNegativeNumber,
      )
      .option('-o, --output <file>', 'also write the old rows and the new, as JSON Lines')
      .addOption(forceOption())
      .addOption(beamsOption())
      .addOption(formatOption())
      .option('--compare', 'train a reader without the new rows and with them, and score both')
      .option('--test <path>', "the comparison's rows (default: the dataset's test or dev split)")
      .addOption(readerOption('the reader of the round trip and of the comparison')),
  ).action(augment);
}

async function augment(path: string, flags: AugmentFlags): Promise<void> {
  const terminal = new Terminal(flags);
  const { output, compare } = flags;
  if (output !== undefined || compare) carryOnWhenUnread();
  const request = { ...flags, options: flags, dataset: { path, read: readChoicesOf(flags) } };
  const { comparison } = await run(jobs.augment, request, terminal, (notice) => {
    if (notice.kind !== 'question') return;
    const { question, answer } = notice.question;
    void terminal.printRow(notice.question, output ? undefined : `Q: ${question}\nA: ${answer!}\n`);
  });
  if (comparison)
    await terminal.print({ event: 'comparison', ...comparison }, describe(comparison));
}

function describe({ original, combined }: Comparison): string {
  return readerTable({
    [`original (${original.rows} rows)`]: original.scores,
    [`combined (${combined.rows} rows)`]: combined.scores,
  });
}
