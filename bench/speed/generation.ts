import { join } from 'node:path';
import { encodeQuietly } from '../../server/encoding/rows';
import { QuestionWriter } from '../../server/generation/question-writer';
import { scoreTexts } from '../../server/metrics/score';
import { type OpenModel, openModel } from '../../server/project/model/current-model';
import type { Example } from '../../server/records/example';
import type { Precision } from '../../server/records/options';
import type { Question } from '../../server/records/question';
import { silent } from '../../server/system/reporter';
import { DEFAULTS } from '../../server/training/settings';
import { atMost } from '../checks';
import { sample } from '../data';
import { temporaryFolder } from '../python';
import { compareRates, gigabytes } from './figures';
import { type Generation, ROUNDS, THREADS, timePeer, timeProduct } from './jobs';

const BULK_ROWS = 48;
const SCORED_ROWS = 500;
const options = { project: temporaryFolder(), device: 'cpu', threads: THREADS } as const;

function jobOf(model: OpenModel, lists: Example[][]): Generation {
  return {
    kind: 'generate',
    model: model.folder,
    threads: THREADS,
    beams: DEFAULTS.beams,
    maxTokens: model.encoding.maxTargetTokens,
    prompts: lists.map((rows) => encodeQuietly(rows, model).map(({ inputIds }) => [...inputIds])),
  };
}

export async function bulk(): Promise<void> {
  console.log('Bulk generation');
  const model = await openModel(options, silent);
  const examples = await sample('squad/train.json', ROUNDS * BULK_ROWS);
  const ctranslate2 = join(temporaryFolder(), 'converted');
  const rounds = Array.from({ length: ROUNDS }, () => {
    const job = jobOf(model, [examples.splice(0, BULK_ROWS)]);
    return [timeProduct(job), timePeer({ ...job, ctranslate2 }), timePeer(job)];
  });
  const rates = (side: number): number[] =>
    rounds.map((round) => BULK_ROWS / round[side]!.seconds[0]!);
  compareRates('transformers', rates(0), rates(2), 2.5);
  compareRates('CTranslate2', rates(0), rates(1), 0.8);
  const peaks = rounds.at(-1)!.map(({ peakBytes }) => gigabytes(peakBytes));
  console.log(`  peak memory of ours, CTranslate2 and transformers: ${peaks.join(', ')}`);
}

export async function quality(): Promise<void> {
  console.log(`BLEU-4 on ${SCORED_ROWS} SQuAD test rows`);
  const examples = await sample('squad/test.json', SCORED_ROWS);
  const bleuAt = async (precision: Precision): Promise<number> => {
    const writer = await QuestionWriter.open({ ...options, precision, check: false }, silent);
    const written: Question[] = [];
    for await (const question of writer.fromDataset(examples, {}, silent)) written.push(question);
    await writer.close();
    const { bleu4 } = scoreTexts(
      written.map(({ question }) => question),
      written.map(({ references }) => references!),
    );
    console.log(`  ${precision}: ${bleu4.toFixed(2)}`);
    return bleu4;
  };
  atMost(0.5, 'lost by quantising', (await bleuAt('fp32')) - (await bleuAt('int8')));
}
