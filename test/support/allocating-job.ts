// One use of a model on the CPU, as a process whose allocations can be watched.
// Usage: allocating-job.ts JOB MODEL ROWS TOKENS
import { openBackend } from '../../server/backends/devices';
import { beamSearch } from '../../server/decoding/beam-search';
import { openWeights } from '../../server/models/weights';
import { Random } from '../../server/system/random';

async function main([job, folder, rows, tokens]: string[]) {
  const { network, weights } = await openWeights(folder!);
  const backend = await openBackend({ device: 'cpu', threads: 1, precision: 'fp32' });
  const pair = { inputIds: Array(Number(tokens)).fill(5), targetIds: [6, 1] };
  const pairs = Array(Number(rows)).fill(pair);
  if (job === 'generate') {
    await beamSearch(await backend.decoder(network, weights), pairs, { beams: 1, maxTokens: 1 });
  } else if (job === 'predict') {
    await (await backend.predictor(network, weights)).predict(pairs);
  } else {
    const learner = await backend.learner(network, weights, { longest: Number(tokens) });
    await (job === 'train' ? learner.accumulate(pairs, new Random(1)) : learner.losses(pairs));
  }
}

void main(process.argv.slice(2));
