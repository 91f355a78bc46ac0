import type { AdamStep } from '../../adamw';
import { type Slot, SLOTS, type Weights } from '../../backend';
import { Blocks, PAGE_BYTES } from '../../blocks';
import { type Network, sizeOf } from '../../ops';
import type { Sums } from '../../slot-learner';
import type { Graph } from '../graph/graph';
import { inPlaceSession, runInPlace } from '../graph/in-place';
import type { Feeds, Runtime, Tensor } from '../graph/runtime';
import { type Kernels, kernelsFor } from './kernels';
import {
  banksOf,
  type GradientGraph,
  type GradientPass,
  type Ports,
  type TrainingState,
} from './state';

/** A WebAssembly memory holds 4 GiB, and every weight takes six slots of four bytes. */
const BANK_NUMBERS = 2 ** 26;
const ACTIVATION_BLOCK_BYTES = 2 ** 28;
/** Sums are taken in stretches this long, as 32-bit totals lose their small terms. */
const STRETCH_BYTES = 2 ** 16;

const gradientInput = (weight: string): string => `gradient:${weight}`;

interface Bank {
  kernels: Kernels;
  /** The bytes of one slot. */
  stride: number;
}

/**
 * Training state in WebAssembly memory, where the runtime reads the weights and adds to the
 * gradients with no copy. A slot that is never written is never backed by real memory.
 */
export class HostState implements TrainingState {
  private banks: Bank[] = [];
  private readonly tensors = new Map<string, Record<Slot, Tensor>>();
  /** Frozen weights lie outside the banks, in plain arrays. */
  private readonly frozen = new Map<string, Tensor>();
  /** Where activations wait for the backward pass: a gigabyte that an arena must not hold. */
  private readonly activations = new Blocks(ACTIVATION_BLOCK_BYTES);

  private constructor(
    private readonly runtime: Runtime,
    private readonly network: Network,
  ) {}

  static async create(runtime: Runtime, network: Network): Promise<HostState> {
    const { shapes } = network;
    const state = new HostState(runtime, network);
    for (const names of banksOf(shapes, BANK_NUMBERS)) {
      const sizes = names.map((name) => 64 * Math.ceil(sizeOf(shapes.get(name)!) / 16));
      const stride = sizes.reduce((sum, size) => sum + size);
      const pages = Math.ceil((stride * SLOTS.length) / PAGE_BYTES);
      const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
      state.banks.push({ kernels: await kernelsFor(memory, stride), stride });

      let offset = 0;
      for (const [index, name] of names.entries()) {
        const shape = shapes.get(name)!;
        const views = SLOTS.map((slot, at) => {
          const view = new Float32Array(memory.buffer, at * stride + offset, sizeOf(shape));
          return [slot, runtime.floats(view, shape)];
        });
        state.tensors.set(name, Object.fromEntries(views) as Record<Slot, Tensor>);
        offset += sizes[index]!;
      }
    }
    return state;
  }

  ports(graph: Graph): Ports {
    return {
      weight: (name) => graph.input(name),
      gradient: (name) => graph.input(gradientInput(name)),
    };
  }

  weights(): Feeds {
    const trainable = [...this.tensors].map(([name, { weight }]) => [name, weight] as const);
    return Object.fromEntries([...this.frozen, ...trainable]);
  }

  async gradientPass(built: GradientGraph, arena: boolean): Promise<GradientPass> {
    const { graph, losses, sums, kept, prompts } = built;
    const outputs = [losses, ...sums.keys(), ...kept.keys(), ...prompts];
    const session = await inPlaceSession(this.runtime, graph, outputs, arena);
    return {
      session,
      run: async (feeds, targetTokens) => {
        const result = new Float32Array(targetTokens);
        const inputs = { ...feeds, ...this.weights() };
        const into: Feeds = { [losses]: this.runtime.floats(result, [targetTokens, 1]) };
        this.activations.reuse();
        for (const [name, dimsIn] of kept) {
          const dims = dimsIn((input) => feeds[input]!.dims);
          into[name] = this.runtime.floats(this.activations.floats(sizeOf(dims)), dims);
        }
        // Only the node that writes a gradient's sum reads the old one, so they can share memory.
        for (const [output, name] of sums) {
          inputs[gradientInput(name)] = into[output] = this.tensors.get(name)!.gradient;
        }
        await runInPlace(session, inputs, into);
        return result;
      },
    };
  }

  penalise(pull: number): Promise<Sums> {
    const sums: Sums = { squares: 0, drift: 0 };
    this.sweep((kernels, at, end) => {
      const [squares, drift] =
        pull === 0 ? [kernels.squares(at, end), 0] : kernels.penalise(at, end, pull);
      sums.squares += squares;
      sums.drift += drift;
    });
    return Promise.resolve(sums);
  }

  adamw({ gradientFactor, shrink, stepSize, epsilon }: AdamStep): Promise<void> {
    this.sweep((kernels, at, end) =>
      kernels.adamw(at, end, gradientFactor, shrink, stepSize, epsilon),
    );
    return Promise.resolve();
  }

  addToFisher(factor: number): Promise<void> {
    this.sweep((kernels, at, end) => kernels.addToFisher(at, end, factor));
    return Promise.resolve();
  }

  read(slot: Slot, name: string): Promise<Float32Array> {
    const tensor = this.frozen.get(name) ?? this.tensors.get(name)![slot];
    return Promise.resolve(tensor.data as Float32Array);
  }

  async write(slot: Slot, weights: Weights): Promise<void> {
    for (const [name, slots] of this.tensors) {
      (slots[slot].data as Float32Array).set(await weights.read(name));
    }
  }

  freeze(name: string, data: Float32Array): Promise<void> {
    // What was read may be a view of another learner's weights.
    this.frozen.set(name, this.runtime.floats(data.slice(), this.network.frozen!.get(name)));
    return Promise.resolve();
  }

  dispose(): Promise<void> {
    this.banks = [];
    this.tensors.clear();
    this.frozen.clear();
    this.activations.dispose();
    return Promise.resolve();
  }

  private sweep(visit: (kernels: Kernels, at: number, end: number) => void): void {
    for (const { kernels, stride } of this.banks) {
      for (let at = 0; at < stride; at += STRETCH_BYTES) {
        visit(kernels, at, Math.min(at + STRETCH_BYTES, stride));
      }
    }
  }
}
