import { createHash } from 'node:crypto';
import { passageKey } from '../../datasets/splits';
import type { EncodedExample } from '../../encoding/unified';
import type { Example, Format, Problem, Split } from '../../records/example';

const BINS = 16;
const MOST_CHARACTERS_LISTED = 60;

/** A kind of row that the summary counts and the inspector can list. */
export type Group = 'all' | Format | Split | 'cut' | 'unknown' | 'duplicate' | 'shared' | 'unfit';

export interface Summary {
  /** Rows are read first and then encoded, so `cut`, `unknown` and `lengths` fill in last. */
  stage: 'reading' | 'encoding' | 'done';
  encoded: number;
  counts: Partial<Record<Group, number>>;
  problems: Record<Problem['outcome'], number>;
  /** Rows by input tokens: bin i holds the lengths above i × `binWidth`, up to (i + 1) × it. */
  lengths: { binWidth: number; bins: number[] };
  /** The distinct passages that are in both train and test. */
  sharedPassages: number;
  /** The first of the characters that the model cannot see. */
  unknown: string[];
}

/** Gathers a dataset's summary. Rows are known by their index, and must come in order. */
export class Tally {
  readonly problems = { skipped: 0, mended: 0 };
  private stage: Summary['stage'] = 'reading';
  private encoded = 0;
  private sharedPassages = 0;
  private readonly lengths: Summary['lengths'];
  private readonly groups = new Map<Group, number[]>();
  private readonly unknown = new Set<string>();
  private readonly contents = new Set<string>();
  private readonly passages = new Map<string, { train: number[]; test: number[] }>();

  constructor(maxInputTokens: number) {
    this.lengths = {
      binWidth: Math.ceil(maxInputTokens / BINS),
      bins: Array<number>(BINS).fill(0),
    };
  }

  read(index: number, example: Example): void {
    const { format, split, passage, question, answer, distractors } = example;
    this.add('all', index);
    this.add(format, index);
    if (split) this.add(split, index);

    const content = createHash('sha1')
      .update([passage, question, answer, ...distractors.toSorted()].join('\0'))
      .digest('base64');
    if (this.contents.has(content)) this.add('duplicate', index);
    this.contents.add(content);

    if (split === 'train' || split === 'test') {
      const key = passageKey(example);
      const rows = this.passages.get(key) ?? { train: [], test: [] };
      rows[split].push(index);
      this.passages.set(key, rows);
    }
  }

  finishReading(): void {
    for (const { train, test } of this.passages.values()) {
      if (train.length === 0 || test.length === 0) continue;
      this.sharedPassages++;
      for (const index of [...train, ...test]) this.add('shared', index);
    }
    this.passages.clear();
    this.contents.clear();
    this.stage = 'encoding';
  }

  /** Without an encoding, the row is one that cannot fit. */
  measure(index: number, encoding: EncodedExample | undefined): void {
    if (++this.encoded === this.members('all').length) this.stage = 'done';
    if (!encoding) {
      this.add('unfit', index);
      return;
    }
    this.lengths.bins[Math.floor((encoding.inputIds.length - 1) / this.lengths.binWidth)]!++;
    if (encoding.truncated) this.add('cut', index);
    if (encoding.unknown.length > 0) this.add('unknown', index);
    for (const character of encoding.unknown) {
      if (this.unknown.size < MOST_CHARACTERS_LISTED) this.unknown.add(character);
    }
  }

  members(group: Group): readonly number[] {
    return this.groups.get(group) ?? [];
  }

  summary(): Summary {
    const { stage, encoded, problems, lengths, sharedPassages } = this;
    const counts = Object.fromEntries([...this.groups].map(([name, rows]) => [name, rows.length]));
    const unknown = [...this.unknown];
    return structuredClone({ stage, encoded, counts, problems, lengths, sharedPassages, unknown });
  }

  private add(group: Group, index: number): void {
    const members = this.groups.get(group);
    if (members) members.push(index);
    else this.groups.set(group, [index]);
  }
}
