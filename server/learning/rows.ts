import type { Pair } from '../backends/backend';
import { type Example, placeOf, placeText } from '../datasets/example';
import { quoted } from '../datasets/reading';
import { encodeExample, TooLongError } from '../encoding/unified';
import { InputError } from '../errors';
import type { CurrentModel } from '../project/current-model';
import { type Reporter, silent } from '../reporter';

/** A record with its token ids. */
export interface Row extends Pair {
  example: Example;
  truncated: boolean;
}

export type Encoder = Pick<CurrentModel, 'tokenizer' | 'encoding'>;

/** Reports a row that is left out. Under `strict`, that is fatal. */
export function leaveOut(
  example: Example,
  cause: string,
  reporter: Reporter,
  strict = false,
): void {
  const place = placeOf(example) ?? { file: `row ${example.id}` };
  const message = place.column ? `${cause} Its id is ${quoted(example.id)}.` : cause;
  if (strict) throw new InputError(`${placeText(place)}: ${message}`);
  reporter.problem({ ...place, outcome: 'skipped', message });
}

/** Encodes records, and reports those that were cut or cannot fit. `label` names them in a warning. */
export function encodeRows(
  examples: readonly Example[],
  { tokenizer, encoding }: Encoder,
  reporter: Reporter,
  { label, strict }: { label: string; strict?: boolean },
): Row[] {
  const rows: Row[] = [];
  const cut = { passages: 0, questions: 0 };
  for (const example of examples) {
    try {
      const encoded = encodeExample(example, tokenizer, encoding);
      const { inputIds, targetIds, truncated } = encoded;
      rows.push({ example, inputIds, targetIds, truncated });
      cut.passages += Number(truncated);
      cut.questions += Number(encoded.targetTruncated);
    } catch (error) {
      if (!(error instanceof TooLongError)) throw error;
      leaveOut(example, error.message, reporter, strict);
    }
  }
  const share = (count: number): string => `In ${count} of ${rows.length} ${label} rows`;
  if (cut.passages > 0) {
    const limit = encoding.maxInputTokens;
    reporter.warn(`${share(cut.passages)}, the passage was cut to a window of ${limit} tokens.`);
  }
  if (cut.questions > 0) {
    const limit = encoding.maxTargetTokens;
    reporter.warn(`${share(cut.questions)}, the question was cut to ${limit} tokens.`);
  }
  return rows;
}

/** For rows whose cuts are reported elsewhere. */
export function encodeQuietly(examples: readonly Example[], encoder: Encoder): Row[] {
  return encodeRows(examples, encoder, silent, { label: 'stored' });
}
