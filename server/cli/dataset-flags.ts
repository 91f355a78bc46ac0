import { type Command, InvalidArgumentError, Option } from 'commander';
import { withPassages } from '../datasets/passage-check';
import { readDataset } from '../datasets/read';
import { encodingNamed } from '../files/decoding';
import type { Example } from '../records/example';
import {
  type ColumnMap,
  KEY_STYLES,
  LAYOUTS,
  MAPPABLE,
  type ReadOptions,
} from '../records/read-options';
import { type Reporter, reportingTo } from '../system/reporter';

export type DatasetFlags = Pick<
  ReadOptions,
  'layout' | 'map' | 'encoding' | 'key' | 'strict' | 'format'
>;

/** Adds the flags of commands that read a dataset. `--format` is each command's own. */
export function withDatasetFlags(command: Command): Command {
  return command
    .addOption(
      new Option('--layout <name>', "the file's layout (default: from its content)").choices(
        LAYOUTS,
      ),
    )
    .option('--map <part=column>', 'the column that holds a part; may be repeated', addMapping)
    .addOption(
      new Option('--key <style>', 'how an answer key names its option').choices(KEY_STYLES),
    )
    .option('--encoding <name>', 'the encoding of text that is not Unicode', knownEncoding)
    .option('--strict', 'stop at the first row that cannot be used');
}

/** The flags that say how to read, without the rest of a command's. */
export function readChoicesOf(flags: DatasetFlags): DatasetFlags {
  const { layout, map, encoding, key, strict, format } = flags;
  return { layout, map, encoding, key, strict, format };
}

export function readOptionsOf(flags: DatasetFlags, reporter: Reporter): ReadOptions {
  return { ...readChoicesOf(flags), ...reportingTo(reporter) };
}

/** A dataset's first rows for a model, with the author's own columns. The rest of the file is not read. */
export async function readRows(
  path: string,
  flags: DatasetFlags & Pick<ReadOptions, 'remarks'>,
  reporter: Reporter,
  most = Infinity,
): Promise<Example[]> {
  const examples: Example[] = [];
  const options = { ...readOptionsOf(flags, reporter), columns: true, remarks: flags.remarks };
  for await (const example of withPassages(
    readDataset(path, options),
    path,
    reporter,
    flags.strict,
  )) {
    if (examples.push(example) >= most) break;
  }
  return examples;
}

function knownEncoding(name: string): string {
  if (encodingNamed(name)) return name;
  throw new InvalidArgumentError('Give a name such as shift_jis, gbk, windows-1251 or cp437.');
}

function addMapping(text: string, map: ColumnMap = {}): ColumnMap {
  const [, name, column] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  const part = MAPPABLE.find((known) => known.toLowerCase() === name?.trim().toLowerCase());
  if (!part) {
    throw new InvalidArgumentError(
      `Give PART=COLUMN, where PART is one of ${MAPPABLE.join(', ')}.`,
    );
  }
  return { ...map, [part]: column };
}
