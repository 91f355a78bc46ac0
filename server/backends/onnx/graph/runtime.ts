import { randomUUID } from 'node:crypto';
import type * as ort from 'onnxruntime-node';
import { ExpectedError, hasCode } from '../../../system/errors';
import { runtimeNeedsText } from '../../../system/platform';
import { causeOf } from '../../cause';
import { Graph, type Provider } from './graph';

export type Tensor = ort.Tensor;
export type Feeds = Record<string, Tensor>;
export type Session = ort.InferenceSession;

export interface RuntimeOptions {
  provider: Provider;
  threads: number;
  /** Whether fixed weights are rounded to 8 bits. Only the CPU can. */
  quantised?: boolean;
  /** Each session writes where and how long its nodes ran to a JSON file with this prefix. */
  profile?: string;
}

export interface SessionOptions {
  /** Outputs that the host reads. */
  outputs?: string[];
  /** Outputs that stay on the device. The caller disposes of them. */
  resident?: string[];
  /** Whether the CPU's tensors come from an arena. See arena.ts for when they may. */
  arena?: boolean;
}

/** ONNX Runtime on one device. */
export class Runtime {
  private constructor(
    private readonly library: typeof ort,
    readonly options: RuntimeOptions,
  ) {}

  static async load(options: RuntimeOptions): Promise<Runtime> {
    // The library reads this as it loads, which is why it is imported no sooner.
    process.env.ORT_DISABLE_TELEMETRY = '1';
    const library = await import('onnxruntime-node').catch((error: unknown) => {
      const remedy = hasCode(error, 'ERR_DLOPEN_FAILED')
        ? runtimeNeedsText()
        : 'Install Unified QG again for this platform.';
      throw new ExpectedError(`ONNX Runtime did not load (${causeOf(error)}). ${remedy}`);
    });
    library.env.logLevel = 'error';
    return new Runtime(library, options);
  }

  graph(): Graph {
    return new Graph(this.options.provider);
  }

  floats(data: Float32Array | number[], dims: readonly number[] = [data.length]): Tensor {
    return new this.library.Tensor('float32', data, dims);
  }

  indices(data: Int32Array | readonly number[], dims: readonly number[] = [data.length]): Tensor {
    return new this.library.Tensor('int32', data, dims);
  }

  longs(data: readonly number[], dims: readonly number[] = [data.length]): Tensor {
    return new this.library.Tensor('int64', BigInt64Array.from(data, BigInt), dims);
  }

  async session(graph: Graph, options: SessionOptions): Promise<Session> {
    const { outputs = [], resident = [], arena = false } = options;
    const { provider, threads, profile } = this.options;
    const { model, externals } = graph.compile([...outputs, ...resident]);
    const externalData: { path: string; data: Uint8Array }[] = [];
    for (const [name, load] of externals) {
      const { buffer, byteOffset, byteLength } = await load();
      externalData.push({ path: name, data: new Uint8Array(buffer, byteOffset, byteLength) });
    }
    return this.library.InferenceSession.create(model, {
      executionProviders: [provider],
      intraOpNumThreads: threads,
      externalData,
      // Our graphs are already as they should run, in the order that keeps memory low.
      graphOptimizationLevel: 'disabled',
      // Memory patterns are kept for each input shape, and every batch has its own.
      enableMemPattern: false,
      enableCpuMemArena: arena,
      logSeverityLevel: 3,
      extra: {
        session: {
          set_denormal_as_zero: '1',
          force_spinning_stop: '1',
          // Keeps fixed weights out of the arena.
          ...(arena && { use_device_allocator_for_initializers: '1' }),
        },
      },
      // The runtime names a trace by the time, which two sessions can share.
      ...(profile !== undefined && {
        enableProfiling: true,
        profileFilePrefix: `${profile}-${randomUUID()}`,
      }),
      ...(provider === 'webgpu' && {
        preferredOutputLocation: Object.fromEntries([
          ...outputs.map((name) => [name, 'cpu'] as const),
          ...resident.map((name) => [name, 'gpu-buffer'] as const),
        ]),
      }),
    });
  }

  async release(session: Session | undefined): Promise<void> {
    if (this.options.profile !== undefined) session?.endProfiling();
    await session?.release();
  }
}

/** Runs a session on as many of `feeds` as its graph takes. */
export function run(session: Session, feeds: Feeds): Promise<Readonly<Feeds>> {
  return session.run(inputsOf(session, feeds));
}

export function inputsOf(session: Session, feeds: Feeds): Feeds {
  return Object.fromEntries(session.inputNames.map((name) => [name, feeds[name]!]));
}
