import type { Backend } from '../../server/backends/backend';
import { beamSearch } from '../../server/decoding/beam-search';
import { openAdapter } from '../../server/models/adapter';
import { trainable } from '../../server/models/adapter-training';
import { openWeights } from '../../server/models/weights';
import { Random } from '../../server/system/random';
import { trainStep } from '../../server/training/loop';
import { median } from './figures';
import { type Generation, ROUNDS, secondsOf, type Timing, type Training } from './jobs';

const SETTINGS = { learningRate: 3e-4, weightDecay: 0.01, maxNorm: 1 };

export async function runJob(job: Training | Generation, backend: Backend): Promise<Timing> {
  const timing = await (job.kind === 'train' ? train(job, backend) : generate(job, backend));
  return { ...timing, peakBytes: 1024 * process.resourceUsage().maxRSS };
}

async function train(job: Training, backend: Backend): Promise<Omit<Timing, 'peakBytes'>> {
  const model = await openWeights(job.model);
  const { network, weights } = job.adapter
    ? trainable(model, await openAdapter(model.network, job.adapter))
    : model;
  const learner = await backend.learner(network, weights, { longest: 512 });
  if (job.ewc) {
    const ones = async (name: string): Promise<Float32Array> => (await weights.read(name)).fill(1);
    await learner.write('fisher', { read: ones });
    await learner.write('anchor', weights);
  }
  const dropout = new Random(0);
  const seconds: number[] = [];
  for (const batch of [job.warmUp, ...job.batches]) {
    seconds.push(await secondsOf(() => trainStep(learner, batch, SETTINGS, 0, dropout)));
  }
  // EWC changes nothing but the update, and two whole steps differ by more than it costs.
  const update = (penaltyWeight: number): Promise<number> =>
    secondsOf(() => learner.update({ ...SETTINGS, gradientScale: 1, penaltyWeight }));
  const extras: number[] = [];
  while (job.ewc && extras.length < ROUNDS) extras.push((await update(1)) - (await update(0)));
  await learner.dispose();
  return { seconds: seconds.slice(1), ...(job.ewc && { penaltySeconds: median(extras) }) };
}

async function generate(job: Generation, backend: Backend): Promise<Omit<Timing, 'peakBytes'>> {
  const { network, weights } = await openWeights(job.model);
  const decoder = await backend.decoder(network, weights);
  const seconds: number[] = [];
  for (const rows of [job.prompts[0]!.slice(0, 1), ...job.prompts]) {
    const prompts = rows.map((inputIds) => ({ inputIds }));
    seconds.push(await secondsOf(() => beamSearch(decoder, prompts, job)));
  }
  await decoder.dispose();
  return { seconds: seconds.slice(1) };
}
