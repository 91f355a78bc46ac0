import {
  type Feeds,
  Runtime,
  type Session,
  type SessionOptions,
} from '../server/backends/onnx/graph/runtime';
import type { Graph } from '../server/backends/onnx/graph/graph';

/** What some work asked of a GPU. The counts are the same on every adapter, and at every width. */
export interface Usage {
  runs: number;
  nodes: number;
  /** The numbers that runs took from the host, and returned to it. */
  up: number;
  down: number;
}

const none = (): Usage => ({ runs: 0, nodes: 0, up: 0, down: 0 });

/** Counts the runs of every session that opens between `start` and `stop`. */
export class Meter {
  private usage = none();
  // eslint-disable-next-line @typescript-eslint/unbound-method -- It is called with its runtime.
  private readonly open = Runtime.prototype.session;

  start(): void {
    const { open } = this;
    const watch = this.watch.bind(this);
    Runtime.prototype.session = async function (graph, options) {
      return watch(await open.call(this, graph, options), graph, options);
    };
  }

  stop(): void {
    Runtime.prototype.session = this.open;
  }

  async during(work: () => Promise<unknown>): Promise<Usage> {
    this.usage = none();
    await work();
    return { ...this.usage };
  }

  private watch(session: Session, graph: Graph, options: SessionOptions): Session {
    const { nodeCount } = graph.compile([options.outputs ?? [], options.resident ?? []].flat());
    const run = session.run.bind(session) as (...given: unknown[]) => Promise<Feeds>;
    session.run = async (...given: unknown[]) => {
      const results = await run(...given);
      this.usage.runs++;
      this.usage.nodes += nodeCount;
      this.usage.up += onHost(given[0] as Feeds);
      this.usage.down += onHost(results);
      return results;
    };
    return session;
  }
}

function onHost(tensors: Feeds): number {
  return Object.values(tensors).reduce(
    (sum, { location, size }) => sum + (location === 'cpu' ? size : 0),
    0,
  );
}
