import { basename, isAbsolute } from 'node:path';
import { encodeExample } from '../../encoding/unified';
import { MANIFEST_FILE } from '../../models/manifest';
import type { CurrentModel } from '../../project/model/current-model';
import { type Format, FORMATS } from '../../records/example';
import type { TaskSummary } from '../../records/task';

const CONTINUING =
  '`uqg import-model` lets this model go on learning. For that, `continuable/` holds the rows of ' +
  'every task: mind their licences before you share it.';

const FOCUS =
  'Where the answer is a span of a passage of several sentences, end the input with ' +
  '`Focus: SENTENCE`, the sentence that holds the answer.';

const startedFrom = (starter: string): string =>
  `The weights include Unified QG's starter ${starter}, whose card credits its sources.`;

/** The README of an exported model: what it learned, how well, and the input that it expects. */
export function modelCard(
  model: CurrentModel,
  tasks: readonly TaskSummary[],
  { continuable, adapter }: { continuable: boolean; adapter: boolean },
): string {
  const { base, starter, encoding } = model;
  const isFolder = isAbsolute(base.name);
  const origin = isFolder ? `the folder "${basename(base.name)}"` : base.name;
  const latest = tasks.at(-1)?.scores ?? [];
  const figure = (value?: number): string => value?.toFixed(2) ?? '';
  const rows = tasks.map(({ name, strategy, rows: { train } }) => {
    const { rows: tested, loss, bleu4, rougeL } = latest.find(({ task }) => task === name) ?? {};
    const cells = [plain(name), strategy, train, tested, ...[loss, bleu4, rougeL].map(figure)];
    return `| ${cells.join(' | ')} |`;
  });

  return [
    '---',
    `library_name: ${adapter ? 'peft' : 'transformers'}`,
    ...(isFolder ? [] : [`base_model: ${base.name}`]),
    'tags: [question-generation]',
    '---',
    '',
    '# A question generator',
    '',
    `Trained with Unified QG from ${plain(origin)}${base.revision ? `, revision ${base.revision}` : ''}.`,
    ...(starter === undefined ? [] : ['', startedFrom(starter)]),
    '',
    '## Tasks',
    '',
    "In the order learned. Scores are this model's, on each task's held-out rows.",
    '',
    '| task | strategy | training rows | test rows | loss | BLEU-4 | ROUGE-L |',
    '| --- | --- | --- | --- | --- | --- | --- |',
    ...rows,
    ...(continuable ? ['', CONTINUING] : []),
    '',
    '## Input',
    '',
    `At most ${encoding.maxInputTokens} tokens: cut only the passage, around the answer. ` +
      `\`${MANIFEST_FILE}\` holds the same format${adapter ? '' : ', and `uqg generate --model` reads it'}.`,
    ...(encoding.markFocus ? ['', FOCUS] : []),
    ...FORMATS.flatMap((format) => inputFormat(model, format)),
    '',
  ].join('\n');
}

function inputFormat({ tokenizer, encoding }: CurrentModel, format: Format): string[] {
  const { input } = encodeExample(
    {
      id: format,
      format,
      passage: 'PASSAGE',
      answer: format === 'boolean' ? 'yes' : 'ANSWER',
      distractors: format === 'multichoice' ? ['FIRST', 'SECOND'] : [],
    },
    tokenizer,
    encoding,
  );
  const { openings } = encoding.instructions[format];
  const rule = openings ? ['', `Hold the first token to one of: ${openings.join(', ')}.`] : [];
  return ['', `### ${format}`, '', `    ${input}`, ...rule];
}

/** Keeps an author's words from acting as Markdown. */
function plain(text: string): string {
  return text.replace(/[\\`*_[\]<>|&!]/g, '\\$&');
}
