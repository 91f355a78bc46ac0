import { type Example, type Format, FORMATS, type Split } from '../../records/example';
import type { OutputLayout } from '../../records/output-layouts';
import type { Named } from './features';
import type { Loss } from './writer';

/** Each field's type for Hugging Face, which otherwise guesses from the first rows and then fails. */
const FEATURES: Record<Exclude<keyof Example, 'components' | 'columns' | symbol>, string> = {
  id: 'dtype: string',
  format: 'dtype: string',
  passage: 'dtype: string',
  answer: 'dtype: string',
  answerStart: 'dtype: int64',
  distractors: 'list: string',
  answerPlace: 'dtype: int64',
  question: 'dtype: string',
  explanation: 'dtype: string',
  references: 'list: string',
  answers: 'list: string',
  source: struct({ file: 'string', line: 'int64', start: 'int64', end: 'int64' }),
  split: 'dtype: string',
  origin: 'dtype: string',
  writer: 'dtype: string',
  reviewer: 'dtype: string',
};

function struct(types: Record<string, string>): string {
  return `struct: ${JSON.stringify(Object.entries(types).map(([name, dtype]) => ({ name, dtype })))}`;
}

export interface CardFacts {
  title: string;
  layout: OutputLayout;
  seed: number;
  files: { split: Split; name: string; formats: Partial<Record<Format, number>> }[];
  /** The splits that got rows by the hash of their passage. */
  carved: Split[];
  origins: Partial<Record<NonNullable<Example['origin']>, number>>;
  /** The columns whose types only the rows can tell: components, remarks and the author's own. */
  features: Named[];
  losses: Loss[];
}

export function cardText(facts: CardFacts): string {
  const { title, layout, seed, files, carved, origins, losses } = facts;
  const row = (cells: (string | number)[]): string => `| ${cells.join(' | ')} |`;
  const table = [
    row(['file', ...FORMATS]),
    row(['---', ...FORMATS.map(() => '--:')]),
    ...files.map(({ name, formats }) =>
      row([name, ...FORMATS.map((format) => formats[format] ?? 0)]),
    ),
  ];
  const authorship = [
    origins.model && `${origins.model} were written by a model`,
    origins.edited && `${origins.edited} were written by a model and edited by a person`,
    origins.human && `${origins.human} were written by a person`,
  ].filter(Boolean);
  const sections = [
    frontMatter(facts),
    `# ${title}`,
    'Questions about passages, with their answers.',
    table.join('\n'),
    carved.length > 0 &&
      `Rows for ${carved.join(', ')} were chosen by a hash of their passage, which keeps a passage's questions together.`,
    authorship.length > 0 && `Of the questions, ${authorship.join('; ')}.`,
    layout !== 'jsonl' && layout !== 'squad' && `Options were shuffled with seed ${seed}.`,
    (layout === 'csv' || layout === 'jsonl') &&
      '`answerStart` counts UTF-16 units, which differ from Python offsets after an emoji.',
    losses.length > 0 && '## Not as in the records',
    losses.map(({ message, rows }) => `- ${rows} rows: ${message}.`).join('\n'),
    '## Licence',
    "None is stated. The passages' own terms apply: check them before you share these files.",
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

function frontMatter({ title, layout, files, features }: CardFacts): string {
  // Hugging Face refuses an empty file.
  const filled = files.filter(({ formats }) => Object.keys(formats).length > 0);
  const loading = [
    'configs:',
    '- config_name: default',
    '  data_files:',
    ...filled.map(
      ({ split, name }) => `  - {split: ${split === 'dev' ? 'validation' : split}, path: ${name}}`,
    ),
    'dataset_info:',
    '  features:',
    ...Object.entries(FEATURES)
      .filter(([name]) => !features.some((own) => own.name === name))
      .map(([name, type]) => `  - {name: ${name}, ${type}}`),
    ...features.map((feature) => `  - ${JSON.stringify(feature)}`),
  ];
  const about = [`pretty_name: ${JSON.stringify(title)}`, 'task_categories: [question-answering]'];
  return ['---', ...about, ...(layout === 'jsonl' ? loading : []), '---'].join('\n');
}
