// The peak memory of a whole second task on the default model: five EWC steps on 512-token rows.
import { encodeQuietly } from '../server/encoding/rows';
import { estimateTraining } from '../server/learning/planning/estimate';
import { learnTask } from '../server/learning/run/learn-task';
import { openEncoder } from '../server/project/model/current-model';
import type { TrainRequest } from '../server/records/training-requests';
import { silent } from '../server/system/reporter';
import { sample } from './data';
import { temporaryFolder } from './python';

const LIMIT_BYTES = 3e9;
const ROWS = { kept: 2, steps: 5, batch: 16 };

async function main(): Promise<void> {
  const options = { project: temporaryFolder(), device: 'cpu', epochs: 1 } as const;
  const encoder = await openEncoder(options, silent);
  const examples = await sample('narrativeqa/valid-repacked.json', 500);
  // Marked as the model's own, none is held out.
  const rows = encodeQuietly(examples, encoder)
    .filter(({ inputIds }) => inputIds.length === 512)
    .map(({ example }) => ({ ...example, split: undefined, origin: 'model' as const }));
  const data = rows.slice(ROWS.kept, ROWS.steps * ROWS.batch);
  await learnTask(
    { ...options, name: 'first', data: rows.slice(0, ROWS.kept) },
    silent,
    () => undefined,
  );

  const request: TrainRequest = { ...options, name: 'second', data };
  const { cost } = await estimateTraining(request, silent);
  const { seconds } = await learnTask(request, silent, (event) => {
    if (event.event === 'step') console.log(JSON.stringify(event));
  });
  const peak = process.resourceUsage().maxRSS * 1024;
  console.log(
    `peak ${(peak / 1e9).toFixed(2)} GB (estimated ${(cost.memoryBytes / 1e9).toFixed(2)})`,
  );
  console.log(`${seconds.toFixed(0)} s (estimated ${cost.seconds.most.toFixed(0)})`);
  if (peak >= LIMIT_BYTES) process.exitCode = 1;
}

void main();
