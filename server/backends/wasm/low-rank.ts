// W + scale · B · A in WebAssembly SIMD. For a base model that is 6 GFLOP before the first question.
import { assemble } from './assembler';

/** A change to a matrix of [outputs, inputs]. */
export interface LowRank {
  /** [rank, inputs] */
  a: Float32Array;
  /** [outputs, rank] */
  b: Float32Array;
  rank: number;
  scale: number;
}

/** A panel is the columns whose sums fit in the registers, four to each. */
const SUMS = 8;
const PANEL = 4 * SUMS;
/** The rows that are worked on at a time stay in the cache from their copy in to their copy out. */
const STRIP_ROWS = 16;
const PAGE_BYTES = 2 ** 16;

const eachSum = (line: (sum: string, offset: string) => string): string =>
  Array.from({ length: SUMS }, (_, at) => line(`$sum${at}`, `offset=${16 * at}`)).join('\n');
const advance = (local: string, by: string): string =>
  `(local.tee ${local} (i32.add (local.get ${local}) ${by}))`;

/** Adds to one panel of the rows from `row` to `end`, which lie `stride` apart. All count bytes. */
type AddPanel = (
  row: number,
  end: number,
  stride: number,
  b: number,
  panel: number,
  panelEnd: number,
) => void;

const SOURCE = `(module
  (memory (export "memory") 1)
  (func (export "addPanel")
    (param $row i32) (param $end i32) (param $stride i32)
    (param $b i32) (param $panel i32) (param $panelEnd i32)
    (local $a i32) (local $factor v128) ${eachSum((sum) => `(local ${sum} v128)`)}
    (loop $rows
      ${eachSum((sum, offset) => `(local.set ${sum} (v128.load ${offset} (local.get $row)))`)}
      (local.set $a (local.get $panel))
      (loop $ranks
        (local.set $factor (v128.load32_splat (local.get $b)))
        ${eachSum(
          (sum, offset) => `(local.set ${sum} (f32x4.add (local.get ${sum})
            (f32x4.mul (local.get $factor) (v128.load ${offset} (local.get $a)))))`,
        )}
        (drop ${advance('$b', '(i32.const 4)')})
        (br_if $ranks (i32.lt_u ${advance('$a', `(i32.const ${4 * PANEL})`)} (local.get $panelEnd))))
      ${eachSum((sum, offset) => `(v128.store ${offset} (local.get $row) (local.get ${sum}))`)}
      (br_if $rows (i32.lt_u ${advance('$row', '(local.get $stride)')} (local.get $end))))))`;

interface Kernel {
  memory: WebAssembly.Memory;
  addPanel: AddPanel;
}

let kernel: Promise<Kernel> | undefined;

/** Changes `matrix` in place. A and B must be finite. */
export async function addLowRank(matrix: Float32Array, change: LowRank): Promise<void> {
  const { memory, addPanel } = await (kernel ??= assemble('low-rank.wat', SOURCE).then(
    (module) => new WebAssembly.Instance(module, {}).exports as unknown as Kernel,
  ));
  const { a, b, rank, scale } = change;
  const inputs = a.length / rank;
  const panels = Math.ceil(inputs / PANEL);

  // The memory holds scale · A as [panels, rank, PANEL], then B, then a strip. A row's last panel
  // may reach into the next row, where A's padding adds zero.
  const bAt = panels * rank * PANEL;
  const stripAt = bAt + b.length;
  const lacking = 4 * (stripAt + STRIP_ROWS * inputs + PANEL) - memory.buffer.byteLength;
  if (lacking > 0) memory.grow(Math.ceil(lacking / PAGE_BYTES));
  const numbers = new Float32Array(memory.buffer).fill(0, 0, bAt);
  for (let row = 0; row < rank; row++) {
    for (let column = 0; column < inputs; column++) {
      const inPanel = column % PANEL;
      numbers[(column - inPanel) * rank + row * PANEL + inPanel] =
        scale * a[row * inputs + column]!;
    }
  }
  numbers.set(b, bAt);

  for (let first = 0; first * inputs < matrix.length; first += STRIP_ROWS) {
    const strip = matrix.subarray(first * inputs, (first + STRIP_ROWS) * inputs);
    numbers.set(strip, stripAt);
    for (let column = 0; column < inputs; column += PANEL) {
      addPanel(
        4 * (stripAt + column),
        4 * (stripAt + strip.length),
        4 * inputs,
        4 * (bAt + first * rank),
        4 * column * rank,
        4 * (column + PANEL) * rank,
      );
    }
    strip.set(numbers.subarray(stripAt, stripAt + strip.length));
  }
}
