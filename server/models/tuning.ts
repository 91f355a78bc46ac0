// A model with an adapter on it, and the part of a model that training changes.
import { createHash } from 'node:crypto';
import type { Weights } from '../backends/backend';
import type { Network } from '../backends/ops';
import type { Tuning } from '../records/options';
import { type Adapter, merged } from './adapter';
import { newAdapter, trainable } from './adapter-training';
import type { IdentifiedWeights, ModelWeights } from './weights';

/** Its `weights` have the adapter merged in. */
export interface TunedWeights extends IdentifiedWeights {
  /** The model under the adapter. With no adapter, it has the same weights. */
  plain: ModelWeights;
  adapter?: Adapter;
}

/** What a learner is opened on. `network.shapes` names the weights that it changes. */
export interface Trainee {
  network: Network;
  weights: Weights;
  /** Present where those are an adapter's. `base` tells its model from any other. */
  adapter?: Pick<Adapter, 'config'> & { base: string };
}

export function tuned(plain: ModelWeights, adapter: Adapter, identity: string): TunedWeights {
  return { ...merged(plain, adapter), identity, plain, adapter };
}

/** A model that has an adapter goes on with it. `seed` is for one that has none yet. */
export async function traineeOf(
  model: TunedWeights & { tuning: Tuning },
  seed = 0,
): Promise<Trainee> {
  const { network, weights, plain } = model;
  if (model.tuning === 'full') return { network, weights };
  const adapter = model.adapter ?? newAdapter(network, seed);
  const { config } = adapter;
  return { ...trainable(plain, adapter), adapter: { config, base: await baseOf(plain, adapter) } };
}

/** A hash of one matrix that the adapter adds to. No training of the model leaves that alone. */
export async function baseOf({ weights }: ModelWeights, { layers }: Adapter): Promise<string> {
  const matrix = await weights.read([...layers.keys()].at(-1)!);
  return createHash('sha256').update(matrix).digest('hex').slice(0, 16);
}
