import { type Command, Option } from 'commander';
import { readPlaced } from '../../datasets/read';
import { type EncodedExample, encodeExample, TooLongError } from '../../encoding/unified';
import { openEncoder } from '../../project/model/current-model';
import { FORMATS } from '../../records/example';
import { InputError } from '../../system/errors';
import { type DatasetFlags, readOptionsOf, withDatasetFlags } from '../dataset-flags';
import { modelCommand, type ModelFlags } from '../options';
import { Terminal } from '../terminal';

export function addEncode(program: Command): void {
  withDatasetFlags(modelCommand(program, 'encode <path>', 'show each row as the model sees it'))
    .addOption(
      new Option('--format <name>', "every row's format (default: inferred)").choices(FORMATS),
    )
    .action(encode);
}

async function encode(path: string, flags: ModelFlags & DatasetFlags): Promise<void> {
  const terminal = new Terminal(flags);
  let encoder: Awaited<ReturnType<typeof openEncoder>> | undefined;
  let [rows, cut] = [0, 0];
  for await (const { example, file, line } of readPlaced(path, readOptionsOf(flags, terminal))) {
    // Opened at the first row: a mistake in the input should not have to wait for a download.
    encoder ??= await openEncoder(flags, terminal);
    let encoded: EncodedExample;
    try {
      encoded = encodeExample(example, encoder.tokenizer, encoder.encoding);
    } catch (error) {
      if (!(error instanceof TooLongError) || flags.strict) throw error;
      terminal.problem({ file, line, outcome: 'skipped', message: error.message });
      continue;
    }
    const { id, format, input, target, inputIds, truncated, unknown } = encoded;
    await terminal.print(
      { id, format, input, target, inputIds, truncated, unknown },
      shown(encoded),
    );
    cut += Number(truncated);
    if (++rows === flags.limit) break;
  }
  if (rows === 0) throw new InputError(`${path}: none of its rows fits the model's input.`);
  if (cut > 0) terminal.warn(`The passage was cut to a window in ${cut} of ${rows} rows.`);
}

function shown({
  id,
  format,
  input,
  target,
  inputIds,
  truncated,
  unknown,
}: EncodedExample): string {
  const facts = [
    format,
    `${inputIds.length} tokens`,
    ...(truncated ? ['passage cut'] : []),
    ...(unknown.length > 0 ? [`the model cannot see ${unknown.join(' ')}`] : []),
  ];
  return `${id} (${facts.join(', ')})\n  input:  ${input}\n  target: ${target}\n`;
}
