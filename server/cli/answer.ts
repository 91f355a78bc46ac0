import { type Command, Option } from 'commander';
import { currentReader, openReaderModel } from '../answering/choice';
import { checkDataset } from '../answering/dataset-check';
import { type AnswerDecoding, type Answered, DECODINGS } from '../answering/reader';
import { Readers } from '../answering/readers';
import { scoreAnswers } from '../answering/scores';
import { openBackend } from '../backends/devices';
import { InputError } from '../errors';
import { type DatasetFlags, readRows, withDatasetFlags } from './dataset-flags';
import { formatOption, modelCommand, type ModelFlags, readerOption } from './options';
import { readerTable } from './reader-table';
import { Terminal } from './terminal';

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
      const examples = await readRows(path, flags, terminal, flags.limit);
      const readers = await readersOf(flags, terminal);
      const answered: Answered[] = [];
      try {
        for await (const row of checkDataset(readers, examples, terminal, flags.strict)) {
          answered.push(row);
          const gold = row.check?.agrees === false ? `  (the dataset: ${row.answer!})` : '';
          await terminal.print(row, `Q: ${row.question}\nA: ${row.predicted}${gold}\n`);
        }
      } finally {
        await readers.close();
      }
      const scores = readerTable({ '': scoreAnswers(answered) });
      if (scores) terminal.note(scores);
    });
}

/** Here `--model` names the reader itself, which is used as it is. */
async function readersOf(flags: AnswerFlags, terminal: Terminal): Promise<Readers> {
  const { model, reader: kind = 'seq2seq', decoding } = flags;
  if (model === undefined && flags.reader === undefined) return Readers.open(flags);
  const source = model === undefined ? await currentReader(flags, kind) : { name: model };
  return Readers.only(
    await openReaderModel(kind, source, terminal),
    await openBackend(flags, terminal),
    decoding,
  );
}
