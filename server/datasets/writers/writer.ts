import { type Example, FAILED_CHECK } from '../../records/example';
import { isFields } from '../row';
import { unpacked } from '../rows/cell';
import { remarksOn } from '../rows/remarks';

/** The records to write. A function, because some layouts need to see them all first. */
export type Examples = () => AsyncIterable<Example> | Iterable<Example>;

/** Something that a layout could not hold. */
export interface Loss {
  message: string;
  rows: number;
  firstId: string;
}

export interface Account {
  rows: number;
  losses: Loss[];
  /** The rows that were written although they failed the check. */
  failed?: Omit<Loss, 'message'>;
}

export interface Settings {
  seed: number;
  /** The name of a quiz or a deck. */
  title: string;
  /** The file is one of train, dev and test, so its name holds its rows' split. */
  isSplit?: boolean;
}

/** One export in progress: its settings, and its account of what was written and lost. */
export class Writing {
  rows = 0;
  onRow?: (example: Example) => void;
  private failed: Account['failed'];
  private readonly lost = new Map<string, Loss>();

  constructor(readonly settings: Settings) {}

  get account(): Account {
    const { rows, failed, lost } = this;
    return { rows, losses: [...lost.values()], ...(failed && { failed }) };
  }

  /** For a further pass over the same rows, which must not count them twice. */
  aside(): Writing {
    return new Writing(this.settings);
  }

  lose({ id }: Example, message: string): void {
    const loss = this.lost.get(message) ?? { message, rows: 0, firstId: id };
    loss.rows++;
    this.lost.set(message, loss);
  }

  wroteWhole(example: Example): void {
    this.rows++;
    if (failedCheck(example)) (this.failed ??= { rows: 0, firstId: example.id }).rows++;
    this.onRow?.(example);
  }

  /** Counts a row as written, without its remarks and the fields that the layout has no place for. */
  wrote(example: Example, without: (keyof Example)[]): void {
    this.wroteWhole(example);
    if (Object.keys(remarksOn(example)).length > 0) {
      this.lose(example, "the model's scores, checks and other wordings stay in JSON Lines only");
    }
    for (const field of without) {
      const value = example[field];
      if (value === undefined || (Array.isArray(value) && value.length === 0)) continue;
      const what = field === 'columns' ? 'columns of your own have' : `"${String(field)}" has`;
      this.lose(example, `${what} no place in this layout`);
    }
  }
}

function failedCheck(example: Example): boolean {
  const check = unpacked(remarksOn(example).check);
  return example[FAILED_CHECK] ?? (isFields(check) && (check.passed ?? check.agrees) === false);
}

/** A layout's content, in pieces. */
export type Writer = (examples: Examples, writing: Writing) => AsyncGenerator<string | Uint8Array>;

export type Answered = Example & { question: string; answer: string };

export function isAnswered(example: Example): example is Answered {
  return Boolean(example.question?.trim() && example.answer?.trim());
}

export const UNANSWERED = 'left out, because this layout needs a question and its answer';
