import { sizeOf } from '../../ops';
import type { Graph } from '../graph/graph';
import { inPlaceSession, runInPlace } from '../graph/in-place';
import { type Feeds, run, type Runtime, type Session, type Tensor } from '../graph/runtime';

/** The inputs that make the rows [start, end) of a session's outputs. */
type RowFeeds = (start: number, end: number) => Feeds;

/** Where tensors wait between runs, so that no run copies them through JavaScript. */
export interface Residence {
  /** The host reads `outputs`, and hands `resident` ones to later runs. */
  session(graph: Graph, outputs: string[], resident: string[], arena: boolean): Promise<Session>;
  /** `dimsOf` foretells each output's shape. The caller frees them all. */
  run(session: Session, feeds: Feeds, dimsOf: (output: string) => number[]): Promise<Feeds>;
  /** The same for outputs that all have the shape `dims`. The host makes `most` rows at a time. */
  runByRows(session: Session, feedsOf: RowFeeds, dims: number[], most: number): Promise<Feeds>;
  /** Replaces a tensor by some of its rows. Each stays put, or comes from past the new end. */
  keepRows(tensor: Tensor, rows: readonly number[]): Promise<Tensor>;
  free(tensor: Tensor): void;
  dispose(): Promise<void>;
}

export async function openResidence(runtime: Runtime): Promise<Residence> {
  if (runtime.options.provider === 'cpu') return new HostResidence(runtime);
  const graph = runtime.graph();
  const resident = [graph.gather(graph.input('tensor'), graph.input('rows', 'int32'))];
  return new DeviceResidence(runtime, await runtime.session(graph, { resident }));
}

/** Runs write into buffers that are used again: a fresh page costs more than a copy does. */
class HostResidence implements Residence {
  private readonly spare: ArrayBufferLike[] = [];
  private readonly lent = new WeakSet<ArrayBufferLike>();

  constructor(private readonly runtime: Runtime) {}

  session(graph: Graph, outputs: string[], resident: string[], arena: boolean): Promise<Session> {
    return inPlaceSession(this.runtime, graph, [...outputs, ...resident], arena);
  }

  async run(session: Session, feeds: Feeds, dimsOf: (output: string) => number[]): Promise<Feeds> {
    const into: Feeds = {};
    for (const output of session.outputNames.slice(1)) into[output] = this.take(dimsOf(output));
    await runInPlace(session, feeds, into);
    return into;
  }

  async runByRows(
    session: Session,
    feedsOf: RowFeeds,
    dims: number[],
    most: number,
  ): Promise<Feeds> {
    const [count, ...rest] = dims as [number, ...number[]];
    const size = sizeOf(rest);
    const whole = session.outputNames.slice(1).map((output) => [output, this.take(dims)] as const);
    for (let start = 0; start < count; start += most) {
      const end = Math.min(start + most, count);
      const into: Feeds = {};
      for (const [output, { data }] of whole) {
        const rows = (data as Float32Array).subarray(start * size, end * size);
        into[output] = this.runtime.floats(rows, [end - start, ...rest]);
      }
      await runInPlace(session, feedsOf(start, end), into);
    }
    return Object.fromEntries(whole);
  }

  keepRows(tensor: Tensor, rows: readonly number[]): Promise<Tensor> {
    const [data, rest] = [tensor.data as Float32Array, tensor.dims.slice(1)];
    const size = sizeOf(rest);
    for (const [to, from] of rows.entries()) {
      if (to !== from) data.copyWithin(to * size, from * size, (from + 1) * size);
    }
    const kept = data.subarray(0, rows.length * size);
    return Promise.resolve(this.runtime.floats(kept, [rows.length, ...rest]));
  }

  free(tensor: Tensor): void {
    const { buffer } = tensor.data as Float32Array;
    if (this.lent.delete(buffer)) this.spare.push(buffer);
  }

  dispose(): Promise<void> {
    this.spare.length = 0;
    return Promise.resolve();
  }

  private take(dims: number[]): Tensor {
    const size = sizeOf(dims);
    const bytes = 4 * 2 ** Math.ceil(Math.log2(size));
    const at = this.spare.findIndex(({ byteLength }) => byteLength === bytes);
    const buffer = at < 0 ? new ArrayBuffer(bytes) : this.spare.splice(at, 1)[0]!;
    this.lent.add(buffer);
    return this.runtime.floats(new Float32Array(buffer, 0, size), dims);
  }
}

class DeviceResidence implements Residence {
  constructor(
    private readonly runtime: Runtime,
    private readonly gather: Session,
  ) {}

  session(graph: Graph, outputs: string[], resident: string[]): Promise<Session> {
    return this.runtime.session(graph, { outputs, resident });
  }

  run(session: Session, feeds: Feeds): Promise<Feeds> {
    return run(session, feeds);
  }

  runByRows(session: Session, feedsOf: RowFeeds, [count]: number[]): Promise<Feeds> {
    return run(session, feedsOf(0, count!));
  }

  async keepRows(tensor: Tensor, rows: readonly number[]): Promise<Tensor> {
    const results = await run(this.gather, { tensor, rows: this.runtime.indices(rows) });
    this.free(tensor);
    return Object.values(results)[0]!;
  }

  free(tensor: Tensor): void {
    tensor.dispose();
  }

  dispose(): Promise<void> {
    return this.runtime.release(this.gather);
  }
}
