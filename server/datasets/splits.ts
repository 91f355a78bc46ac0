import { createHash } from 'node:crypto';
import type { Example, Split } from '../records/example';

type Keyed = Pick<Example, 'passage' | 'question'>;

/**
 * The same for every copy of a passage, whatever its case, spacing and punctuation. Projects hold
 * rows out by this key, so changing it would let old test passages into training.
 */
export function passageKey({ passage, question }: Keyed): string {
  const text = passage.trim() === '' ? (question ?? '') : passage;
  const normalised = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '');
  return createHash('sha256').update(normalised).digest('hex').slice(0, 16);
}

/** The split of a passage whose dataset names none: 80% train, 10% dev, 10% test. */
export function splitOfKey(key: string): Split {
  const tenth = parseInt(key.slice(0, 8), 16) % 10;
  return tenth < 8 ? 'train' : tenth === 8 ? 'dev' : 'test';
}

/** In fewer passages than this, holding out the model's own questions costs more than it tells. */
const FEW_PASSAGES = 20;

/** What a project's tasks have done with each passage, by its key. */
export type Uses = ReadonlyMap<string, Split>;

/** The one rule by which training and exports place rows. It must see every row before it places any. */
export class Carving {
  /** The splits that rows name themselves. */
  readonly given = new Set<Split>();
  /** The passages of the rows that are marked dev or test. */
  private readonly marked = new Map<string, Split>();
  private readonly open = new Map<string, { hashed: Split; hasSuggestion: boolean }>();
  private leavesNothing?: boolean;

  constructor(private readonly earlier: Uses = new Map()) {}

  see(example: Example): void {
    const { split, origin } = example;
    const key = passageKey(example);
    if (split) this.given.add(split);
    if (split === 'dev' || split === 'test') this.marked.set(key, split);
    else {
      const hasSuggestion = origin === 'model' || this.open.get(key)?.hasSuggestion === true;
      this.open.set(key, { hashed: splitOfKey(key), hasSuggestion });
    }
  }

  splitOf(example: Example): Split {
    const { split, origin } = example;
    if (split === 'dev' || split === 'test') return split;
    const key = passageKey(example);
    // Some datasets share passages between their splits by design. A question added since does not.
    const marked = !split && origin ? this.marked.get(key) : undefined;
    // A few passages can all fall outside train, and they are there to be learned.
    this.leavesNothing ??= ![...this.open.keys()].some((each) => this.placeOf(each) === 'train');
    return marked ?? (this.leavesNothing ? (this.earlier.get(key) ?? 'train') : this.placeOf(key));
  }

  private placeOf(key: string): Split {
    const { hashed, hasSuggestion } = this.open.get(key)!;
    const stays = this.given.has(hashed) || (hasSuggestion && this.open.size < FEW_PASSAGES);
    return this.earlier.get(key) ?? (stays ? 'train' : hashed);
  }
}
