import type { Command } from 'commander';
import { MLM_MARGIN } from '../../answering/choice';
import * as jobs from '../../jobs/table';
import type { ReaderEvent, ReaderTask } from '../../learning/reader/train-reader';
import { DEFAULT_MASKED_LM } from '../../records/options';
import { type DatasetFlags, readChoicesOf, withDatasetFlags } from '../dataset-flags';
import {
  checkpointOption,
  formatOption,
  modelCommand,
  type ModelFlags,
  readerOption,
} from '../options';
import { readerTable } from '../reader-table';
import { run } from '../run';
import { carryOnWhenUnread, Terminal } from '../terminal';
import { withTuningFlags } from '../tuning-flags';

type ReaderFlags = ModelFlags & DatasetFlags & Omit<ReaderTask, 'data' | 'read' | 'from'>;

export function addTrainReader(program: Command): void {
  const description = `train the reader that checks questions (mlm starts from ${DEFAULT_MASKED_LM})`;
  withTuningFlags(withDatasetFlags(modelCommand(program, 'train-reader <path>', description)))
    .addOption(readerOption('the reader to train').default('seq2seq'))
    .option('--dev <path>', 'the rows that compare the readers (default: its own, or a tenth)')
    .option('--test <path>', 'the rows to score on (default: its own, or a tenth)')
    .addOption(formatOption())
    .addOption(checkpointOption())
    .action(async (path: string, flags: ReaderFlags) => {
      const terminal = new Terminal(flags);
      const { model: from, ...tuning } = flags;
      const task = {
        ...tuning,
        options: tuning,
        from,
        dataset: { path, read: readChoicesOf(flags) },
      };
      carryOnWhenUnread();
      await run(jobs.trainReader, task, terminal, (notice) => {
        if (notice.kind === 'readerTraining')
          void terminal.print(notice.event, describe(notice.event));
      });
    });
}

function describe(event: ReaderEvent): string | undefined {
  switch (event.event) {
    case 'start':
      return `Training the ${event.reader} reader on ${event.device}, from ${event.model}, on ${event.rows} rows.`;
    case 'step':
      return undefined;
    case 'epoch':
      return `Epoch ${event.epoch}: loss ${event.loss.toFixed(3)}`;
    case 'summary': {
      const { before, dev, test, contest, extractive } = event;
      const verdict =
        contest &&
        `On ${contest.rows} dev rows, the masked LM has F1 ${contest.mlmF1.toFixed(1)} and the seq2seq reader ` +
          `${contest.seq2seqF1.toFixed(1)}. It must come within ${MLM_MARGIN}, so the ${extractive} reader takes extractive rows.`;
      const scores = readerTable({ 'dev, untrained': before, dev, test });
      return ['Saved the reader.', scores, verdict].filter(Boolean).join('\n\n');
    }
  }
}
