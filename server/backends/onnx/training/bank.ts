import type { Weights } from '../../backend';
import { type Shapes, sizeOf } from '../../ops';
import type { Graph } from '../graph/graph';

/** A bank's length is a multiple of this, so that it can be summed as the rows of a matrix. */
export const BANK_ROW = 1024;

/** The weights of one shape, end to end. */
interface Shelf {
  shape: readonly number[];
  names: string[];
  start: number;
  end: number;
}

/**
 * The layout of many weights in one flat tensor, which an update treats as a single weight. Those
 * of one shape lie together, so that a graph takes each out with one node.
 */
export class Bank {
  readonly length: number;
  private readonly shelves: Shelf[] = [];
  private readonly places = new Map<string, { shelf: Shelf; index: number }>();

  constructor(
    readonly names: readonly string[],
    shapes: Shapes,
  ) {
    const kindOf = (name: string): string => shapes.get(name)!.join();
    let end = 0;
    for (const kind of new Set(names.map(kindOf))) {
      const alike = names.filter((name) => kindOf(name) === kind);
      const [shape, start] = [shapes.get(alike[0]!)!, end];
      end += alike.length * sizeOf(shape);
      const shelf = { shape, names: alike, start, end };
      this.shelves.push(shelf);
      alike.forEach((name, index) => this.places.set(name, { shelf, index }));
    }
    this.length = BANK_ROW * Math.ceil(end / BANK_ROW);
  }

  /** One weight's part of the bank's numbers. */
  view(numbers: Float32Array, name: string): Float32Array {
    const { shelf, index } = this.places.get(name)!;
    const size = sizeOf(shelf.shape);
    return numbers.subarray(shelf.start + index * size, shelf.start + (index + 1) * size);
  }

  async filledFrom(weights: Weights): Promise<Float32Array> {
    const numbers = new Float32Array(this.length);
    for (const name of this.names) this.view(numbers, name).set(await weights.read(name));
    return numbers;
  }

  /** One weight's part of a flat tensor, in its own shape. */
  take(graph: Graph, flat: string, name: string): string {
    const { shelf, index } = this.places.get(name)!;
    const stacked = graph.once(`${flat} from ${shelf.start}`, () => {
      const part = graph.op('Slice', [
        flat,
        graph.integers(shelf.start),
        graph.integers(shelf.end),
      ]);
      return graph.reshape(part, -1, ...shelf.shape);
    });
    return graph.once(`${flat} ${name}`, () => graph.gather(stacked, graph.index(index)));
  }

  /** The flat tensor that holds `partOf` each weight. */
  join(graph: Graph, partOf: (name: string) => string): string {
    const parts = this.shelves.map(({ names }) =>
      graph.reshape(graph.concat(names.map(partOf)), -1),
    );
    const padding = this.length - this.shelves.at(-1)!.end;
    return graph.concat(
      padding > 0 ? [...parts, graph.constant(new Float32Array(padding))] : parts,
    );
  }
}
