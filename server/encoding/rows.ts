import type { Pair } from '../backends/backend';
import type { Encoding } from '../records/encoding';
import type { Example } from '../records/example';
import { leaveOut, type Reporter, silent } from '../system/reporter';
import type { Tokenizer } from './tokenizer';
import { encodeExample, TooLongError } from './unified';

/** A record with its token ids. */
export interface Row extends Pair {
  example: Example;
  truncated: boolean;
}

export interface Encoder {
  tokenizer: Tokenizer;
  encoding: Encoding;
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
