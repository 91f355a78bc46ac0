import { type Command, Option } from 'commander';
import {
  type Augmenting,
  augmentWith,
  DEFAULT_MIN_BLEU,
  trainingRows,
} from '../../authoring/augment';
import { passageKey } from '../../datasets/splits';
import { writeDataset } from '../../datasets/write';
import { requireApart, requireReplaceable } from '../../files/outputs';
import { heldOutOf, readComplete } from '../../learning/planning/task-data';
import { compareReaders, type Comparison } from '../../learning/reader/comparison';
import type { Tuning } from '../../learning/reader/tuning';
import { FILTERS } from '../../records/check';
import type { Example } from '../../records/example';
import { InputError } from '../../system/errors';
import { type DatasetFlags, readOptionsOf, withDatasetFlags } from '../dataset-flags';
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
import { carryOnWhenUnread, Terminal } from '../terminal';
import { withTuningFlags } from '../tuning-flags';

interface AugmentFlags extends ModelFlags, DatasetFlags, Augmenting, Tuning {
  output?: string;
  force?: boolean;
  compare?: boolean;
  test?: string;
}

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
  const { output, limit, project, force } = flags;
  const claim = { command: 'augment', force } as const;
  if (output !== undefined) {
    await requireApart(path, output);
    await requireReplaceable([output], claim);
  }
  const read = { ...readOptionsOf(flags, terminal), columns: true, remarks: true };
  const examples = await readComplete(path, read, terminal);
  const test = flags.compare ? await testRows(path, examples, flags, terminal) : [];
  const tested = new Set(test.map(passageKey));
  const marked = examples.map((row): Example =>
    tested.has(passageKey(row)) ? { ...row, split: 'test' } : row,
  );
  const original = trainingRows(marked, path, terminal).slice(0, limit);

  const added = await augmentWith(flags, original, terminal);
  if (output !== undefined || flags.compare) carryOnWhenUnread();
  if (output !== undefined)
    await writeDataset(output, () => [...examples, ...added], { to: 'jsonl', project, ...claim });
  for (const row of added)
    await terminal.printRow(row, output ? undefined : `Q: ${row.question}\nA: ${row.answer!}\n`);
  terminal.note(`Added ${added.length} rows to ${original.length}.`);
  if (!flags.compare) return;

  const comparison = await compareReaders(
    flags,
    { original, added, test: test.slice(0, limit) },
    terminal,
  );
  await terminal.print({ event: 'comparison', ...comparison }, describe(comparison));
}

async function testRows(
  path: string,
  examples: Example[],
  flags: AugmentFlags,
  terminal: Terminal,
): Promise<Example[]> {
  const given =
    flags.test === undefined
      ? examples.filter(({ split }) => split === 'test' || split === 'dev')
      : await readComplete(flags.test, readOptionsOf(flags, terminal), terminal);
  if (given.length === 0) {
    throw new InputError(
      `${flags.test ?? path} has no dev or test rows to compare on. Give some with --test.`,
    );
  }
  return heldOutOf('test', given, terminal);
}

function describe({ original, combined }: Comparison): string {
  return readerTable({
    [`original (${original.rows} rows)`]: original.scores,
    [`combined (${combined.rows} rows)`]: combined.scores,
  });
}
