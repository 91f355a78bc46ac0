import type { Example } from '../../records/example';
import { remarksOn } from '../rows/remarks';

/** The records to write. A function, because some layouts need to see them all first. */
export type Examples = () => AsyncIterable<Example> | Iterable<Example>;

/** Something that a layout could not hold. */
export interface Loss {
  message: string;
  rows: number;
  firstId: string;
}

/** One export in progress: its seed, and its account of what was written and lost. */
export class Writing {
  rows = 0;
  onRow?: (example: Example) => void;
  private readonly lost = new Map<string, Loss>();

  /** `implied`: the fields that the files' names hold. */
  constructor(
    readonly seed: number,
    private readonly implied: (keyof Example)[] = [],
  ) {}

  get losses(): Loss[] {
    return [...this.lost.values()];
  }

  lose({ id }: Example, message: string): void {
    const loss = this.lost.get(message) ?? { message, rows: 0, firstId: id };
    loss.rows++;
    this.lost.set(message, loss);
  }

  wroteWhole(example: Example): void {
    this.rows++;
    this.onRow?.(example);
  }

  /** Counts a row as written, without its remarks and the fields that the layout has no place for. */
  wrote(example: Example, without: (keyof Example)[]): void {
    this.wroteWhole(example);
    if (Object.keys(remarksOn(example)).length > 0) {
      this.lose(example, "the model's scores, checks and other wordings stay in JSON Lines only");
    }
    for (const field of without) {
      const value = this.implied.includes(field) ? undefined : example[field];
      if (value !== undefined && !(Array.isArray(value) && value.length === 0)) {
        this.lose(example, `"${String(field)}" has no place in this layout`);
      }
    }
  }
}

/** A layout's text, in pieces. */
export type Writer = (examples: Examples, writing: Writing) => AsyncGenerator<string>;
