import { setImmediate as nextTurn } from 'node:timers/promises';
import { type PlacedExample, type ReadOptions, readPlaced } from '../../datasets/read';
import { encodeExample, TooLongError } from '../../encoding/unified';
import type { Problem } from '../../records/example';
import type { Reporter } from '../../system/reporter';
import { type Encoder, type InspectedRow, inspectRow } from './inspected-row';
import { type Group, type Summary, Tally } from './summary';

/** The longest that a request for rows waits, and the time between summaries, in milliseconds. */
const INTERVAL = { pause: 5, summary: 300 };
/** The first summary, which lets a page ask for rows, goes out as soon as there are this many. */
const FIRST_ROWS = 50;

/** A dataset held for paging. Its first rows can be shown while the rest is still being read. */
export class Inspection {
  private readonly placed: PlacedExample[] = [];
  private readonly tally: Tally;
  private readonly last = { pause: performance.now(), summary: performance.now() };

  constructor(
    private readonly encoder: Encoder,
    private readonly onSummary: (summary: Summary) => void,
  ) {
    this.tally = new Tally(encoder.encoding.maxInputTokens);
  }

  async load(path: string, read: ReadOptions, reporter: Reporter): Promise<void> {
    const onProblem = (problem: Problem): void => {
      this.tally.problems[problem.outcome]++;
      reporter.problem(problem);
    };
    const onWarning = (message: string): void => reporter.warn(message);
    for await (const placed of readPlaced(path, { ...read, onProblem, onWarning })) {
      this.tally.read(this.placed.push(placed) - 1, placed.example);
      if (this.placed.length === FIRST_ROWS) this.summarise();
      await this.giveWay();
    }
    this.tally.finishReading();

    const { tokenizer, encoding } = this.encoder;
    for (const [index, { example, file, line }] of this.placed.entries()) {
      await this.giveWay();
      try {
        this.tally.measure(index, encodeExample(example, tokenizer, encoding));
      } catch (error) {
        if (!(error instanceof TooLongError)) throw error;
        this.tally.measure(index, undefined);
        reporter.problem({ file, line, outcome: 'skipped', message: error.message });
      }
    }
    this.summarise();
  }

  /** Some of a group's rows, of those found so far. */
  rows(group: Group, start: number, count: number): InspectedRow[] {
    const indices = this.tally.members(group).slice(start, start + count);
    return indices.map((index) => inspectRow(this.placed[index]!, this.encoder));
  }

  private summarise(): void {
    this.last.summary = performance.now();
    this.onSummary(this.tally.summary());
  }

  private async giveWay(): Promise<void> {
    const now = performance.now();
    if (now - this.last.pause < INTERVAL.pause) return;
    if (now - this.last.summary >= INTERVAL.summary) this.summarise();
    await nextTurn();
    this.last.pause = performance.now();
  }
}
