import type { Decoding } from '../server/backends/backend';
import { type Feeds, Runtime, type Session } from '../server/backends/onnx/graph/runtime';
import { OnnxDecoder } from '../server/backends/onnx/inference/decoder';

type AnyMethod = (...given: unknown[]) => unknown;
type Watcher<Method> = Method extends (...given: infer Given) => Promise<infer Result>
  ? (result: Result, ...given: Given) => void
  : never;
type Sources = readonly (readonly number[])[];

/** What some work asked of the runtime. The counts are the same on every adapter. */
export interface Usage {
  runs: number;
  nodes: number;
  /** Those of the nodes that ran in decoding steps. */
  stepNodes: number;
  /** The numbers that runs took from the host, and returned to it. */
  up: number;
  down: number;
  decodings: { sources: Sources; beams: number; steps: number }[];
}

const none = (): Usage => ({ runs: 0, nodes: 0, stepNodes: 0, up: 0, down: 0, decodings: [] });

/** Watches every session and decoding that begins between `start` and `stop`. */
export class Meter {
  private usage = none();
  private readonly undo: (() => void)[] = [];

  start(): void {
    this.after(Runtime.prototype, 'session', (session, graph, { outputs = [], resident = [] }) =>
      this.watchRuns(session, graph.compile([...outputs, ...resident]).nodeCount),
    );
    this.after(OnnxDecoder.prototype, 'start', (decoding, sources) =>
      this.watchSteps(decoding, sources),
    );
  }

  stop(): void {
    for (const undo of this.undo.splice(0)) undo();
  }

  async during(work: () => Promise<unknown>): Promise<Usage> {
    this.usage = none();
    await work();
    return { ...this.usage };
  }

  /** Shows `watch` each result of a method, with the arguments that led to it. */
  private after<Owner, Name extends keyof Owner>(
    owner: Owner,
    name: Name,
    watch: Watcher<Owner[Name]>,
  ): void {
    const method = owner[name];
    owner[name] = async function (this: Owner, ...given: unknown[]) {
      const result = await (method as AnyMethod).apply(this, given);
      (watch as AnyMethod)(result, ...given);
      return result;
    } as Owner[Name];
    this.undo.push(() => (owner[name] = method));
  }

  private watchRuns(session: Session, nodes: number): void {
    const run = session.run.bind(session) as (...given: unknown[]) => Promise<Feeds>;
    session.run = async (...given: unknown[]) => {
      this.usage.runs++;
      this.usage.nodes += nodes;
      this.usage.up += onHost(given[0] as Feeds);
      const results = await run(...given);
      this.usage.down += onHost(results);
      return results;
    };
  }

  private watchSteps(decoding: Decoding, sources: Sources): void {
    const seen = { sources, beams: 1, steps: 0 };
    this.usage.decodings.push(seen);
    const step = decoding.step.bind(decoding);
    decoding.step = async (given) => {
      const before = this.usage.nodes;
      const next = await step(given);
      this.usage.stepNodes += this.usage.nodes - before;
      seen.beams = given.count - 1;
      seen.steps++;
      return next;
    };
  }
}

function onHost(tensors: Feeds): number {
  return Object.values(tensors).reduce(
    (sum, { location, size }) => sum + (location === 'cpu' ? size : 0),
    0,
  );
}
