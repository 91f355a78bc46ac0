// Trains t5-small on TensorFlow's native addon and on ONNX Runtime, dropout off, and compares the
// two. Exits with 1 if a bound is broken. Run `uqg setup-tensorflow` first.
import { type Job, observeProduct } from '../../harness/parity/observation';
import { openBackend } from '../../server/backends/devices';
import { encodeRows } from '../../server/encoding/rows';
import { openModel } from '../../server/project/model/current-model';
import { silent } from '../../server/system/reporter';
import { atMost } from '../checks';
import { sample } from '../data';
import { temporaryFolder } from '../python';
import { checkTensors, worstGap } from './agreement';

const STEPS = { plain: 6, withEwc: 2 };

async function main(): Promise<void> {
  const model = await openModel(
    { project: temporaryFolder(), model: 'google-t5/t5-small' },
    silent,
  );
  const rows = encodeRows(await sample('squad/train.json', Infinity), model, silent, {
    label: 'train',
  }).filter(({ inputIds }) => inputIds.length <= 140);
  const job: Job = {
    model: model.folder,
    prompts: [],
    maxTokens: 0,
    pairs: rows.splice(0, 4),
    kept: rows.splice(0, 4),
    steps: Array.from({ length: STEPS.plain + STEPS.withEwc }, (_, step) => ({
      pairs: rows.splice(0, 16),
      penaltyWeight: step < STEPS.plain ? 0 : 1000,
    })),
    learningRate: 3e-4,
  };
  const onnx = await observeProduct(job, await openBackend({ device: 'cpu' }));
  const tensorflow = await observeProduct(job, await openBackend({ device: 'tensorflow' }));

  for (const { losses } of [onnx, tensorflow]) {
    console.log(losses.map((loss) => loss.toFixed(3)).join(' '));
  }
  checkTensors(['gradient', 'fisher'], tensorflow.tensors, onnx.tensors);
  atMost(0.01, 'loss, the worst step', worstGap(tensorflow.losses, onnx.losses));
  const penalties = [tensorflow, onnx].map((side) => side.penalties.slice(STEPS.plain));
  atMost(0.01, 'penalty, the worst step', worstGap(penalties[0]!, penalties[1]!));
}

void main();
