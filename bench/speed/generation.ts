import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { Example } from '../../server/datasets/example';
import { passagesOf } from '../../server/datasets/prose';
import type { Question } from '../../server/generation/question';
import { QuestionWriter } from '../../server/generation/question-writer';
import { encodeQuietly } from '../../server/learning/rows';
import { DEFAULTS } from '../../server/learning/settings';
import { scoreTexts } from '../../server/metrics/score';
import type { Precision } from '../../server/options';
import { type OpenModel, openModel } from '../../server/project/current-model';
import { silent } from '../../server/reporter';
import { atLeast, atMost } from '../checks';
import { sample } from '../data';
import { temporaryFolder } from '../python';
import { compareRates, gigabytes, median, spread } from './figures';
import { type Generation, ROUNDS, secondsOf, THREADS, timePeer, timeProduct } from './jobs';

const BULK_ROWS = 48;
const PASSAGES_A_ROUND = 3;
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

/** We propose an answer, write the question and check it. The peer only writes it. */
export async function first(): Promise<void> {
  console.log('The first question on a passage of about 150 words');
  const all = (await sample('squad/train.json', Infinity)).map(({ passage }) => passage);
  const texts = [...new Set(all)].filter((text) => Math.abs(text.split(' ').length - 150) <= 15);
  const writer = await QuestionWriter.open(options, silent);
  const ask = async (text: string): Promise<Question> => {
    for await (const question of writer.fromProse(
      { passages: passagesOf(text, { markdown: false }) },
      silent,
    )) {
      return question;
    }
    throw new Error(`No question was written on: ${text}`);
  };
  const spare = texts.pop()!;
  await ask(spare);

  const [ours, theirs]: [number[], number[]] = [[], []];
  const asked: Question[][] = [];
  for (let round = 0; round < ROUNDS; round++) {
    for (const text of texts.splice(0, PASSAGES_A_ROUND)) {
      ours.push(await secondsOf(async () => asked.push([await ask(text)])));
    }
    theirs.push(...timePeer(jobOf(writer.model, asked.splice(0))).seconds);
  }
  await writer.close();
  const ratios = theirs.map((seconds, at) => seconds / ours[at]!);
  console.log(`  seconds, warm: ours ${spread(ours)}, transformers ${spread(theirs)}`);
  atLeast(2, `times as fast, ${spread(ratios)}`, median(ratios));

  const cold: number[] = [];
  while (cold.length < ROUNDS) cold.push(await secondsOf(() => firstFromColdStart(spare)));
  console.log(`  seconds from starting uqg: ${spread(cold)}`);
}

async function firstFromColdStart(text: string): Promise<void> {
  const cli = join(__dirname, '../../dist/cli.js');
  const parameters = [cli, 'generate', '-', '--project', options.project];
  const child = spawn(process.execPath, parameters, { stdio: ['pipe', 'pipe', 'ignore'] });
  child.stdin.end(text);
  await once(child.stdout, 'data');
  child.kill();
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
