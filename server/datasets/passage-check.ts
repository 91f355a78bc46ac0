import type { Example } from '../records/example';
import { advice } from '../system/advice';
import { InputError } from '../system/errors';
import { leaveOut, type Reporter } from '../system/reporter';

const NO_PASSAGE = 'The row has no passage. Only a multi-choice row can do without one.';

/**
 * For the commands that put rows before a model: those that lack a passage are reported, and where
 * all do, one error about `source` stands for them all.
 */
export async function* withPassages(
  examples: AsyncIterable<Example> | Iterable<Example>,
  source: string,
  reporter: Reporter,
  strict?: boolean,
): AsyncGenerator<Example> {
  let waiting: Example[] | undefined = [];
  for await (const example of examples) {
    if (example.format === 'multichoice' || example.passage.trim() !== '') {
      for (const earlier of waiting ?? []) leaveOut(earlier, NO_PASSAGE, reporter, strict);
      waiting = undefined;
      yield example;
    } else if (waiting) waiting.push(example);
    else leaveOut(example, NO_PASSAGE, reporter, strict);
  }
  if (!waiting?.length) return;
  const naming = advice({ terminal: '--map passage=COLUMN', editor: 'Choose Dataset Columns' });
  throw new InputError(
    `${source}: it has questions but no passages, and the model needs the text that each is ` +
      `about. Add a passage to each row, or if a column holds it, name that with ${naming}. ` +
      `Training can also find them in your documents${advice({ terminal: ', with --documents', editor: '' })}.`,
  );
}
