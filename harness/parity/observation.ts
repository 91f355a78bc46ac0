import type { Backend, Pair, Weights } from '../../server/backends/backend';
import { packedAttention } from '../../server/backends/onnx/graph/packed-attention';
import { pairFeeds } from '../../server/backends/onnx/graph/packing';
import { run, Runtime } from '../../server/backends/onnx/graph/runtime';
import { withFixedWeights } from '../../server/backends/onnx/inference/fixed-weights';
import type { Network } from '../../server/backends/ops';
import { beamSearch } from '../../server/decoding/beam-search';
import { estimateFisher } from '../../server/learning/strider/ewc';
import { difficulties } from '../../server/learning/strider/replay';
import { merged, openAdapter } from '../../server/models/adapter';
import { trainable } from '../../server/models/adapter-training';
import { openWeights } from '../../server/models/weights';
import { silent } from '../../server/system/reporter';
import { trainStep } from '../../server/training/loop';

/** Work that the product and transformers both do, dropout off, so that their results can be compared. */
export interface Job {
  model: string;
  /** The folder of an adapter, which is then all that trains. */
  adapter?: string;
  /** Generated from, greedily and with four beams. */
  prompts: (readonly number[])[];
  maxTokens: number;
  /** The batch whose logits and gradients are taken. */
  pairs: Pair[];
  /** The rows whose difficulties and Fisher are taken. */
  kept: Pair[];
  /** Training steps, with the penalty anchored at the first weights. */
  steps: { pairs: Pair[]; penaltyWeight: number }[];
  learningRate: number;
}

export interface Numbers {
  greedy: number[][];
  beam: number[][];
  difficulties: number[];
  losses: number[];
  penalties: number[];
}

export interface Observation extends Numbers {
  /**
   * `logits`, and `gradient/NAME` and `fisher/NAME` for each trainable weight. An
   * adapter's have `change/NAME` too: what the steps added.
   */
  tensors: Map<string, Float32Array>;
}

export async function observeProduct(job: Job, backend: Backend): Promise<Observation> {
  const base = await openWeights(job.model);
  const adapter =
    job.adapter === undefined ? undefined : await openAdapter(base.network, job.adapter);
  const whole = adapter ? merged(base, adapter) : base;
  const tensors = new Map([['logits', await logitsOf(whole, job.pairs, backend)]]);

  const decoder = await backend.decoder(whole.network, whole.weights);
  const generate = async (beams: number): Promise<number[][]> => {
    const prompts = job.prompts.map((inputIds) => ({ inputIds }));
    const outputs = await beamSearch(decoder, prompts, { beams, maxTokens: job.maxTokens });
    return outputs.map(([best]) => best!.tokens);
  };
  const [greedy, beam] = [await generate(1), await generate(4)];
  await decoder.dispose();

  const { network, weights } = adapter ? trainable(base, adapter) : base;
  const learner = await backend.learner(network, weights, { longest: 512 });
  const keep = async (slot: 'gradient' | 'fisher'): Promise<void> => {
    for (const name of network.shapes.keys()) {
      tensors.set(`${slot}/${name}`, (await learner.read(slot).read(name)).slice());
    }
  };
  const scores = await difficulties(learner, job.kept, silent);
  await learner.accumulate(job.pairs);
  await keep('gradient');
  await learner.addToFisher(0);
  await estimateFisher(learner, job.kept, silent);
  await keep('fisher');
  await learner.write('anchor', learner.read('weight'));

  const settings = { learningRate: job.learningRate, weightDecay: 0.01, maxNorm: 1 };
  const [losses, penalties]: [number[], number[]] = [[], []];
  for (const { pairs, penaltyWeight } of job.steps) {
    const { loss, penalty } = await trainStep(learner, pairs, settings, penaltyWeight);
    losses.push(loss);
    penalties.push(penalty);
  }
  for (const name of adapter?.shapes.keys() ?? []) {
    const [before, after] = [await weights.read(name), await learner.read('weight').read(name)];
    tensors.set(
      `change/${name}`,
      after.map((value, at) => value - before[at]!),
    );
  }
  await learner.dispose();
  return { greedy, beam, difficulties: scores, losses, penalties, tensors };
}

/** The product never brings logits to the host, so this ends its forward graph early. */
export async function logitsOf(
  { network, weights }: { network: Network; weights: Weights },
  pairs: Pair[],
  { device }: Backend,
): Promise<Float32Array> {
  const provider = device === 'webgpu' ? 'webgpu' : 'cpu';
  const runtime = await Runtime.load({ provider, threads: 1 });
  const session = await withFixedWeights(runtime, network, weights, (opsOf) => {
    const graph = runtime.graph();
    return runtime.session(graph, {
      outputs: [network.logits(opsOf(graph, packedAttention)).name],
    });
  });
  const [logits] = Object.values(await run(session, pairFeeds(runtime, network, pairs)));
  await runtime.release(session);
  return logits!.data as Float32Array;
}
