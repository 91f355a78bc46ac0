// Compares instructions for the untrained default model, on training rows.
// Usage: tsx bench/instructions.ts greedy|beams [FORMAT [CANDIDATE...]]
import { tmpdir } from 'node:os';
import { openBackend } from '../server/backends/devices';
import { beamSearch } from '../server/decoding/beam-search';
import { YES_NO_OPENINGS as openings } from '../server/encoding/presets';
import { encodeQuietly } from '../server/encoding/rows';
import { openingsOf } from '../server/generation/openings';
import { scoreTexts } from '../server/metrics/score';
import { openModel } from '../server/project/model/current-model';
import type { Instruction } from '../server/records/encoding';
import { type Format, FORMATS } from '../server/records/example';
import { DEFAULT_MODEL } from '../server/records/options';
import { silent } from '../server/system/reporter';
import { sample } from './data';

const ROWS = 48;
const TRAINING_ROWS: Record<Format, string> = {
  extractive: 'squad/train.json',
  abstractive: 'narrativeqa/valid-repacked.json',
  multichoice: 'mctest/mc500.train.tsv',
  boolean: 'boolq/train.jsonl',
};

const ask = (before: string, after = 'Question:'): Instruction => ({ before, after });
const GENERAL = {
  none: ask('', ''),
  write: ask('Write a question with this answer.'),
  generate: ask('Generate a question that has the following answer.', ''),
  about: ask('Write a question about the passage that has the given answer.'),
  last: ask('', 'What is the question that has this answer?'),
};
const YES_NO = ask('Write a yes/no question about the passage that has the given answer.');
const CANDIDATES: Record<Format, Record<string, Instruction>> = {
  extractive: GENERAL,
  abstractive: GENERAL,
  multichoice: {
    ...GENERAL,
    choices: ask(
      'Write a multi-choice question for the following article, with the given choices and answer.',
    ),
  },
  boolean: {
    none: GENERAL.none,
    'yes-no': YES_NO,
    'yes-no+openings': { ...YES_NO, openings },
    'generate+openings': { ...GENERAL.generate, openings },
    'ask+openings': { ...ask('Ask a yes or no question about this passage.'), openings },
  },
};

async function main([mode, only, ...names]: string[]): Promise<void> {
  const search = mode === 'beams' ? { beams: 4, maxTokens: 128 } : { beams: 1, maxTokens: 40 };
  const model = await openModel(
    { project: tmpdir(), model: DEFAULT_MODEL, beginning: { starter: false } },
    silent,
  );
  const decoder = await (
    await openBackend({ device: 'cpu', precision: 'fp32' })
  ).decoder(model.network, model.weights);
  for (const format of FORMATS.filter((each) => !only || each === only)) {
    const examples = (await sample(TRAINING_ROWS[format], ROWS)).map((row) => ({ ...row, format }));
    for (const [name, instruction] of Object.entries(CANDIDATES[format])) {
      if (names.length > 0 && !names.includes(name)) continue;
      const instructions = { ...model.encoding.instructions, [format]: instruction };
      const encoder = { ...model, encoding: { ...model.encoding, instructions } };
      const prompts = encodeQuietly(examples, encoder).map((row) => ({
        ...row,
        openings: openingsOf(format, encoder),
      }));
      const outputs = await beamSearch(decoder, prompts, search);
      const questions = outputs.map(([best]) => model.tokenizer.decode(best!.tokens));
      const { bleu4, rougeL } = scoreTexts(
        questions,
        examples.map((row) => [row.question!]),
      );
      const scores = `BLEU-4 ${bleu4.toFixed(1)}, ROUGE-L ${rougeL.toFixed(1)}`;
      console.log(`${format}, ${name}: ${scores}`);
      for (const [at, question] of questions.slice(0, 8).entries()) {
        console.log(`    ${examples[at]!.answer!.slice(0, 40)} | ${question}`);
      }
    }
  }
}

void main(process.argv.slice(2));
