import { messageOf } from '../../../system/errors';
import type { Graph } from './graph';
import { type Feeds, inputsOf, type Runtime, type Session } from './runtime';

/**
 * A CPU session that is run for what it writes into tensors of ours. The Node binding fills them
 * and then returns a copy of each as well: for gradients, a model's worth of memory and time. It
 * cannot return a sequence, so with one as the first output, it gives up before any copy.
 */
export function inPlaceSession(
  runtime: Runtime,
  graph: Graph,
  outputs: string[],
  arena: boolean,
): Promise<Session> {
  return runtime.session(graph, { outputs: [graph.op('SequenceEmpty', []), ...outputs], arena });
}

export async function runInPlace(session: Session, feeds: Feeds, into: Feeds): Promise<void> {
  try {
    await session.run(inputsOf(session, feeds), { [session.outputNames[0]!]: null, ...into });
  } catch (error) {
    if (!messageOf(error).startsWith('Non tensor type')) throw error;
  }
}
