import { sizeOf } from '../../ops';
import type { Graph } from '../graph/graph';
import { inPlaceSession, runInPlace } from '../graph/in-place';
import { type Feeds, run, type Runtime, type Session, type Tensor } from '../graph/runtime';

/** The inputs that make the rows [start, end) of a session's outputs. */
type RowFeeds = (start: number, end: number) => Feeds;

/** Where tensors wait between runs, so that no run copies them through JavaScript. */
export interface Residence {
  /** The share of a batch's rows that may be finished before it pays to drop them. */
  readonly idleShare: number;
  /** The host reads `outputs`, and hands `resident` ones to later runs. */
  session(graph: Graph, outputs: string[], resident: string[], arena: boolean): Promise<Session>;
  /** `dimsOf` foretells each output's shape. The caller frees them all. */
  run(session: Session, feeds: Feeds, dimsOf: (output: string) => number[]): Promise<Feeds>;
  /** The same for outputs that all have the shape `dims`. A run makes `most` rows at a time. */
  runByRows(session: Session, feedsOf: RowFeeds, dims: number[], most: number): Promise<Feeds>;
  /** Replaces tensors by some of their rows. Each stays put, or comes from past the new end. */
  keepRows(tensors: Feeds, rows: readonly number[]): Promise<Feeds>;
  free(tensor: Tensor): void;
  dispose(): Promise<void>;
}

export function residenceOf(runtime: Runtime): Residence {
  return runtime.options.provider === 'cpu'
    ? new HostResidence(runtime)
    : new DeviceResidence(runtime);
}

/** Runs write into buffers that are used again: a fresh page costs more than a copy does. */
class HostResidence implements Residence {
  readonly idleShare = 0;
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

  keepRows(tensors: Feeds, rows: readonly number[]): Promise<Feeds> {
    const kept: Feeds = {};
    for (const [name, tensor] of Object.entries(tensors)) {
      const [data, rest] = [tensor.data as Float32Array, tensor.dims.slice(1)];
      const size = sizeOf(rest);
      for (const [to, from] of rows.entries()) {
        if (to !== from) data.copyWithin(to * size, from * size, (from + 1) * size);
      }
      kept[name] = this.runtime.floats(data.subarray(0, rows.length * size), [
        rows.length,
        ...rest,
      ]);
    }
    return Promise.resolve(kept);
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
  /** An idle row costs a GPU little, and dropping any copies all the others. */
  readonly idleShare = 0.5;
  /** The small graphs that rearrange tensors, by what they do. */
  private readonly movers = new Map<string, Promise<Session>>();

  constructor(private readonly runtime: Runtime) {}

  session(graph: Graph, outputs: string[], resident: string[]): Promise<Session> {
    return this.runtime.session(graph, { outputs, resident });
  }

  run(session: Session, feeds: Feeds): Promise<Feeds> {
    return run(session, feeds);
  }

  async runByRows(
    session: Session,
    feedsOf: RowFeeds,
    dims: number[],
    most: number,
  ): Promise<Feeds> {
    const count = dims[0]!;
    const parts: Feeds[] = [];
    try {
      for (let start = 0; start < count; start += most) {
        parts.push(await run(session, feedsOf(start, Math.min(start + most, count))));
      }
      if (parts.length === 1) return parts.pop()!;
      return await this.move(`join ${parts.length}`, parts, {}, (graph, each) =>
        graph.concat(each),
      );
    } finally {
      for (const part of parts) this.freeAll(part);
    }
  }

  async keepRows(tensors: Feeds, rows: readonly number[]): Promise<Feeds> {
    const feeds = { rows: this.runtime.indices(rows) };
    const kept = await this.move('keep', [tensors], feeds, (graph, [tensor]) =>
      graph.gather(tensor!, graph.input('rows', 'int32')),
    );
    this.freeAll(tensors);
    return kept;
  }

  free(tensor: Tensor): void {
    tensor.dispose();
  }

  async dispose(): Promise<void> {
    for (const mover of this.movers.values()) await this.runtime.release(await mover);
  }

  private freeAll(tensors: Feeds): void {
    for (const tensor of Object.values(tensors)) this.free(tensor);
  }

  /** In one run, makes a tensor for each name from those that `sets` hold under it. */
  private async move(
    what: string,
    sets: Feeds[],
    others: Feeds,
    build: (graph: Graph, inputs: string[]) => string,
  ): Promise<Feeds> {
    const names = Object.keys(sets[0]!);
    const inputOf = (name: string, set: number): string => `${name} of ${set}`;
    if (!this.movers.has(what)) {
      const graph = this.runtime.graph();
      const resident = names.map((name) =>
        build(
          graph,
          sets.map((_, set) => graph.input(inputOf(name, set))),
        ),
      );
      this.movers.set(what, this.runtime.session(graph, { resident }));
    }
    const mover = await this.movers.get(what)!;
    const feeds = { ...others };
    for (const [set, tensors] of sets.entries()) {
      for (const name of names) feeds[inputOf(name, set)] = tensors[name]!;
    }
    const results = await run(mover, feeds);
    return Object.fromEntries(names.map((name, at) => [name, results[mover.outputNames[at]!]!]));
  }
}
