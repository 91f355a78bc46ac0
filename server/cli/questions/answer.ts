import { type Command, Option } from 'commander';
import { Checker } from '../../answering/check/checker';
import { currentReader, openReaderModel } from '../../answering/choice';
import { type AnswerDecoding, type Answered, DECODINGS } from '../../answering/reader';
import { Readers } from '../../answering/reader-pool';
import { scoreAnswers } from '../../answering/scores';
import { checkDataset } from '../../authoring/dataset-check';
import { openBackend } from '../../backends/devices';
import { doubtOf } from '../../records/check';
import { InputError } from '../../system/errors';
import { type DatasetFlags, readRows, withDatasetFlags } from '../dataset-flags';
import { formatOption, modelCommand, type ModelFlags, readerOption } from '../options';
import { readerTable } from '../reader-table';
import { Terminal } from '../terminal';

interface AnswerFlags extends ModelFlags, DatasetFlags {
  decoding?: AnswerDecoding;
}

export function addAnswer(program: Command): void {
  withDatasetFlags(modelCommand(program, 'answer <path>', "answer a dataset's questions"))
    .addOption(readerOption('the reader of every row (default: by format and dev F1)'))
    .addOption(
      new Option(
        '--decoding <name>',
        "the masked LM's answers (default: span, for extractive rows)",
      ).choices(DECODINGS),
    )
    .addOption(formatOption())
    .action(async (path: string, flags: AnswerFlags) => {
      if (flags.decoding && flags.reader !== 'mlm') {
        throw new InputError("--decoding is the masked LM's. Add --reader mlm, or leave it out.");
      }
      const terminal = new Terminal(flags);
      const examples = await readRows(path, { ...flags, remarks: true }, terminal, flags.limit);
      const checker = await checkerOf(flags, terminal);
      const answered: Answered[] = [];
      try {
        for await (const row of checkDataset(checker, examples, terminal, flags.strict)) {
          answered.push(row);
          const gold = row.check?.agrees === false ? `  (the dataset: ${row.answer!})` : '';
          const doubt = row.check?.agrees ? doubtOf(row.check) : undefined;
          const remark = doubt === undefined ? '' : `!  ${doubt}\n`;
          await terminal.printRow(row, `Q: ${row.question}\nA: ${row.predicted}${gold}\n${remark}`);
        }
      } finally {
        await checker.readers.close();
      }
      const scores = readerTable({ '': scoreAnswers(answered) });
      if (scores) terminal.note(scores);
    });
}

/** Here `--model` names the reader itself. That, or the masked LM, is used as it is and with no judge. */
async function checkerOf(flags: AnswerFlags, terminal: Terminal): Promise<Checker> {
  const { model, reader: kind = 'seq2seq', decoding } = flags;
  if (model === undefined && kind === 'seq2seq') return Checker.open(flags, terminal);
  const source = model === undefined ? await currentReader(flags, kind) : { name: model };
  const reader = await openReaderModel(kind, source, terminal);
  return new Checker(Readers.only(reader, await openBackend(flags, terminal), decoding));
}
