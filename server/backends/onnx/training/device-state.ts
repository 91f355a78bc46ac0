import type { AdamStep } from '../../adamw';
import type { Slot, Weights } from '../../backend';
import { MAX_TENSOR_BYTES } from '../../batching';
import type { Network } from '../../ops';
import type { Sums } from '../../slot-learner';
import type { Graph } from '../graph/graph';
import { type Feeds, run, type Runtime, type Session, type Tensor } from '../graph/runtime';
import { Bank } from './bank';
import { type Outcome, type Rule, RULES } from './rules';
import {
  banksOf,
  type GradientGraph,
  type GradientPass,
  type Ports,
  type TrainingState,
} from './state';

/** A rule as a graph, which serves every bank. */
interface Sweep extends Outcome {
  session: Session;
  reads: Set<Slot>;
}

/**
 * Training state in GPU buffers: for each slot, a flat tensor for each bank, of which an adapter
 * needs one. It reaches the host only when `read` asks for it.
 */
export class DeviceState implements TrainingState {
  private readonly banks: Bank[];
  private readonly bankOf: Map<string, Bank>;
  /** The frozen weights by name, and the flat tensors by `key`. */
  private readonly tensors = new Map<string, Tensor>();
  private readonly sweeps = new Map<Rule, Sweep>();
  /** Weights are read in their order, so a bank crosses once for all of its own. */
  private lastRead?: { tensor: Tensor; numbers: Float32Array };

  private constructor(
    private readonly runtime: Runtime,
    private readonly network: Network,
    // The binding's own getData() aborts the process, so tensors cross through these graphs.
    private readonly uploader: Session,
    private readonly downloader: Session,
  ) {
    const { shapes } = network;
    this.banks = banksOf(shapes, MAX_TENSOR_BYTES / 4).map((names) => new Bank(names, shapes));
    this.bankOf = new Map(this.banks.flatMap((bank) => bank.names.map((name) => [name, bank])));
  }

  static async create(runtime: Runtime, network: Network): Promise<DeviceState> {
    const graph = runtime.graph();
    const copy = [graph.op('Identity', [graph.input('tensor')])];
    const uploader = await runtime.session(graph, { resident: copy });
    const downloader = await runtime.session(graph, { outputs: copy });
    return new DeviceState(runtime, network, uploader, downloader);
  }

  ports(graph: Graph): Ports {
    return {
      weight: (name) => {
        const bank = this.bankOf.get(name);
        return bank
          ? bank.take(graph, graph.input(this.key('weight', bank)), name)
          : graph.input(name);
      },
    };
  }

  weights(): Feeds {
    return Object.fromEntries(this.tensors);
  }

  async gradientPass({ graph, losses, gradients }: GradientGraph): Promise<GradientPass> {
    const resident = this.banks.map((bank) =>
      graph.add(
        graph.input(this.key('gradient', bank)),
        bank.join(graph, (name) => gradients.get(name)!),
      ),
    );
    const session = await this.runtime.session(graph, { outputs: [losses], resident });
    return {
      session,
      run: async (feeds) => {
        const inputs = { ...feeds, ...this.weights() };
        for (const bank of this.banks) {
          inputs[this.key('gradient', bank)] = await this.tensor('gradient', bank);
        }
        const results = await run(session, inputs);
        for (const [at, bank] of this.banks.entries()) {
          this.replace(this.key('gradient', bank), results[resident[at]!]!);
        }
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
    const bank = this.bankOf.get(name);
    if (!bank) return this.download(this.tensors.get(name)!);
    const tensor = await this.tensor(slot, bank);
    if (this.lastRead?.tensor !== tensor) {
      this.lastRead = { tensor, numbers: await this.download(tensor) };
    }
    return bank.view(this.lastRead.numbers, name);
  }

  async write(slot: Slot, weights: Weights): Promise<void> {
    for (const bank of this.banks) {
      await this.upload(this.key(slot, bank), await bank.filledFrom(weights));
    }
  }

  freeze(name: string, data: Float32Array): Promise<void> {
    return this.upload(name, data, this.network.frozen!.get(name));
  }

  async dispose(): Promise<void> {
    for (const tensor of this.tensors.values()) tensor.dispose();
    this.tensors.clear();
    this.lastRead = undefined;
    const sweeps = [...this.sweeps.values()].map((sweep) => sweep.session);
    for (const session of [...sweeps, this.uploader, this.downloader]) {
      await this.runtime.release(session);
    }
  }

  private key(slot: Slot, bank: Bank): string {
    return `${slot}:${this.banks.indexOf(bank)}`;
  }

  /** A slot takes device memory from when it is first used. */
  private async tensor(slot: Slot, bank: Bank): Promise<Tensor> {
    const key = this.key(slot, bank);
    if (!this.tensors.has(key)) await this.upload(key, new Float32Array(bank.length));
    return this.tensors.get(key)!;
  }

  private async upload(key: string, data: Float32Array, dims?: readonly number[]): Promise<void> {
    const tensor = this.runtime.floats(data, dims);
    this.replace(key, Object.values(await run(this.uploader, { tensor }))[0]!);
  }

  private async download(tensor: Tensor): Promise<Float32Array> {
    return Object.values(await run(this.downloader, { tensor }))[0]!.data as Float32Array;
  }

  private replace(key: string, tensor: Tensor): void {
    this.tensors.get(key)?.dispose();
    this.tensors.set(key, tensor);
  }

  /** A run's old and new tensors are alive together, so it takes one bank at a time. */
  private async sweep(rule: Rule, scalars: Record<string, number>): Promise<Sums> {
    if (!this.sweeps.has(rule)) this.sweeps.set(rule, await this.compile(rule));
    const { session, reads, slots, sums } = this.sweeps.get(rule)!;
    const feeds: Feeds = {};
    for (const [name, value] of Object.entries(scalars)) feeds[name] = this.runtime.floats([value]);

    const totals: Sums = { squares: 0, drift: 0 };
    for (const bank of this.banks) {
      for (const slot of reads) feeds[slot] = await this.tensor(slot, bank);
      const results = await run(session, feeds);
      for (const [slot, output] of entriesOf(slots)) {
        this.replace(this.key(slot, bank), results[output]!);
      }
      for (const [sum, output] of entriesOf(sums)) totals[sum] += Number(results[output]!.data[0]);
    }
    return totals;
  }

  private async compile(rule: Rule): Promise<Sweep> {
    const graph = this.runtime.graph();
    const reads = new Set<Slot>();
    const { slots = {}, sums = {} } = rule(graph, (slot) => {
      reads.add(slot);
      return graph.input(slot);
    });
    const ports = { outputs: Object.values(sums), resident: Object.values(slots) };
    return { session: await this.runtime.session(graph, ports), reads, slots, sums };
  }
}

function entriesOf<Key extends string>(record: Partial<Record<Key, string>> = {}): [Key, string][] {
  return Object.entries(record) as [Key, string][];
}
