import { type AdamStep, BETA1, BETA2 } from '../../adamw';
import type { Slot } from '../../backend';
import { allShapes, type Network, type Shapes, sizeOf } from '../../ops';
import type { Sums } from '../../slot-learner';
import type { Graph } from '../graph/graph';
import { type Feeds, run, type Runtime, type Session, type Tensor } from '../graph/runtime';
import { gradientInput } from '../graph/tape';
import { banksOf, type GradientGraph, type GradientPass, type TrainingState } from './state';

/** A sweep's old and new tensors are alive together, so it takes this many weights at a time. */
const BANK_NUMBERS = 2 ** 25;

/** What a sweep makes of one weight: new values for some slots, and terms to total. */
interface Outcome {
  slots?: Partial<Record<Slot, string>>;
  sums?: Partial<Record<keyof Sums, string>>;
}

type Rule = (graph: Graph, slot: (slot: Slot) => string) => Outcome;

/** One rule, compiled for one bank. */
interface Sweep {
  session: Session;
  reads: [name: string, slot: Slot][];
  writes: [name: string, slot: Slot, output: string][];
  sums: Map<keyof Sums, string>;
}

/** The arithmetic of kernels.ts, as graph nodes. Inputs that are not slots are scalars. */
const RULES = {
  squares: (graph, slot) => ({
    sums: { squares: graph.reduce('SumSquare', slot('gradient'), -1) },
  }),
  penalise: (graph, slot) => {
    const moved = graph.subtract(slot('weight'), slot('anchor'));
    const pulled = graph.multiply(slot('fisher'), moved);
    const gradient = graph.add(slot('gradient'), graph.multiply(pulled, graph.input('pull')));
    const drift = graph.reduce('Sum', graph.multiply(pulled, moved), -1);
    return {
      slots: { gradient },
      sums: { squares: graph.reduce('SumSquare', gradient, -1), drift },
    };
  },
  adamw: (graph, slot) => {
    const times = (x: string, scalar: keyof AdamStep): string =>
      graph.multiply(x, graph.input(scalar));
    const blend = (beta: number, old: string, fresh: string): string =>
      graph.add(
        graph.multiply(old, graph.scalar(beta)),
        graph.multiply(fresh, graph.scalar(1 - beta)),
      );
    const g = times(slot('gradient'), 'gradientFactor');
    const moment = blend(BETA1, slot('moment'), g);
    const variance = blend(BETA2, slot('variance'), graph.multiply(g, g));
    const spread = graph.add(graph.op('Sqrt', [variance]), graph.input('epsilon'));
    const step = times(graph.op('Div', [moment, spread]), 'stepSize');
    const weight = graph.subtract(times(slot('weight'), 'shrink'), step);
    return { slots: { weight, moment, variance, gradient: graph.multiply(g, graph.scalar(0)) } };
  },
  addToFisher: (graph, slot) => {
    const g = slot('gradient');
    const term = graph.multiply(graph.multiply(g, g), graph.input('factor'));
    const fisher = graph.add(slot('fisher'), term);
    return { slots: { fisher, gradient: graph.multiply(g, graph.scalar(0)) } };
  },
} satisfies Record<string, Rule>;

/** Training state in GPU buffers. It reaches the host only when `read` asks for it. */
export class DeviceState implements TrainingState {
  private readonly tensors = new Map<string, Tensor>();
  private readonly sweeps = new Map<Rule, Sweep[]>();

  private constructor(
    private readonly runtime: Runtime,
    private readonly shapes: Shapes,
    private readonly trainable: Shapes,
    // The binding's own getData() aborts the process, so tensors cross through these graphs.
    private readonly upload: Session,
    private readonly download: Session,
  ) {}

  static async create(runtime: Runtime, network: Network): Promise<DeviceState> {
    const graph = runtime.graph();
    const copy = [graph.op('Identity', [graph.input('tensor')])];
    const upload = await runtime.session(graph, { resident: copy });
    return new DeviceState(
      runtime,
      allShapes(network),
      network.shapes,
      upload,
      await runtime.session(graph, { outputs: copy }),
    );
  }

  weights(): Feeds {
    const names = [...this.shapes.keys()];
    return Object.fromEntries(
      names.map((name) => [name, this.tensors.get(keyOf('weight', name))!]),
    );
  }

  async gradientPass({ graph, losses, gradients }: GradientGraph): Promise<GradientPass> {
    const resident = [...gradients.values()];
    const session = await this.runtime.session(graph, { outputs: [losses], resident });
    return {
      session,
      run: async (feeds) => {
        const inputs = { ...feeds, ...this.weights() };
        for (const name of gradients.keys()) {
          inputs[gradientInput(name)] = await this.tensor('gradient', name);
        }
        const results = await run(session, inputs);
        for (const [name, output] of gradients) this.replace('gradient', name, results[output]!);
        return results[losses]!.data as Float32Array;
      },
    };
  }

  penalise(pull: number): Promise<Sums> {
    return this.sweep(pull === 0 ? RULES.squares : RULES.penalise, { pull });
  }

  async adamw(step: AdamStep): Promise<void> {
    await this.sweep(RULES.adamw, { ...step });
  }

  async addToFisher(factor: number): Promise<void> {
    await this.sweep(RULES.addToFisher, { factor });
  }

  async read(slot: Slot, name: string): Promise<Float32Array> {
    const results = await run(this.download, { tensor: await this.tensor(slot, name) });
    return Object.values(results)[0]!.data as Float32Array;
  }

  async write(slot: Slot, name: string, data: Float32Array): Promise<void> {
    const tensor = this.runtime.floats(data, this.shapes.get(name));
    this.replace(slot, name, Object.values(await run(this.upload, { tensor }))[0]!);
  }

  freeze(name: string, data: Float32Array): Promise<void> {
    return this.write('weight', name, data);
  }

  async dispose(): Promise<void> {
    for (const tensor of this.tensors.values()) tensor.dispose();
    this.tensors.clear();
    const sweeps = [...this.sweeps.values()].flat().map((sweep) => sweep.session);
    for (const session of [...sweeps, this.upload, this.download]) {
      await this.runtime.release(session);
    }
  }

  /** A slot takes device memory from when it is first used. */
  private async tensor(slot: Slot, name: string): Promise<Tensor> {
    if (!this.tensors.has(keyOf(slot, name))) {
      await this.write(slot, name, new Float32Array(sizeOf(this.shapes.get(name)!)));
    }
    return this.tensors.get(keyOf(slot, name))!;
  }

  private replace(slot: Slot, name: string, tensor: Tensor): void {
    this.tensors.get(keyOf(slot, name))?.dispose();
    this.tensors.set(keyOf(slot, name), tensor);
  }

  private async sweep(rule: Rule, scalars: Record<string, number>): Promise<Sums> {
    if (!this.sweeps.has(rule)) {
      const banks = banksOf(this.trainable, BANK_NUMBERS);
      this.sweeps.set(rule, await Promise.all(banks.map((names) => this.compile(rule, names))));
    }
    const totals: Sums = { squares: 0, drift: 0 };
    for (const { session, reads, writes, sums } of this.sweeps.get(rule)!) {
      const feeds: Feeds = {};
      for (const [name, value] of Object.entries(scalars))
        feeds[name] = this.runtime.floats([value]);
      for (const [name, slot] of reads) feeds[keyOf(slot, name)] = await this.tensor(slot, name);
      const results = await run(session, feeds);
      for (const [name, slot, output] of writes) this.replace(slot, name, results[output]!);
      for (const [sum, output] of sums) totals[sum] += Number(results[output]!.data[0]);
    }
    return totals;
  }

  private async compile(rule: Rule, names: string[]): Promise<Sweep> {
    const graph = this.runtime.graph();
    const { reads, writes, sums }: Omit<Sweep, 'session'> = {
      reads: [],
      writes: [],
      sums: new Map(),
    };
    for (const name of names) {
      const outcome = rule(graph, (slot) => {
        reads.push([name, slot]);
        return graph.input(keyOf(slot, name));
      });
      for (const [slot, output] of entriesOf(outcome.slots)) writes.push([name, slot, output]);
      for (const [sum, byRow] of entriesOf(outcome.sums)) {
        const term = graph.reduce('Sum', graph.reshape(byRow, -1), 0);
        sums.set(sum, sums.has(sum) ? graph.add(sums.get(sum)!, term) : term);
      }
    }
    const resident = writes.map(([, , output]) => output);
    const session = await this.runtime.session(graph, { outputs: [...sums.values()], resident });
    return { session, reads, writes, sums };
  }
}

function keyOf(slot: Slot, name: string): string {
  return `${slot}:${name}`;
}

function entriesOf<Key extends string>(record: Partial<Record<Key, string>> = {}): [Key, string][] {
  return Object.entries(record) as [Key, string][];
}
