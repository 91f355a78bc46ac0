export interface OutputLayoutFacts {
  label: string;
  description: string;
  /** The endings of a file's name that ask for it. New files get the first. */
  endings: readonly [string, ...string[]];
  /** Whether it can be written as train, dev and test files. */
  splits: boolean;
}

const FACTS = {
  jsonl: {
    label: 'JSON Lines',
    description: 'holds everything',
    endings: ['.jsonl'],
    splits: true,
  },
  squad: { label: 'SQuAD', description: 'extractive rows', endings: ['.json'], splits: true },
  csv: { label: 'CSV', description: 'for spreadsheets', endings: ['.csv'], splits: true },
  // Moodle guesses what a file of an unknown extension holds, and may refuse it.
  gift: {
    label: 'GIFT',
    description: 'a Moodle quiz',
    endings: ['.gift.txt', '.gift'],
    splits: true,
  },
  qti: { label: 'QTI', description: 'a Canvas quiz', endings: ['.qti.zip', '.zip'], splits: false },
  html: {
    label: 'Printable quiz',
    description: 'with a separate answer key',
    endings: ['.html', '.htm'],
    splits: false,
  },
  worksheet: {
    label: 'Printable worksheet',
    description: 'with passages, and a separate key',
    endings: ['.worksheet.html'],
    splits: false,
  },
  anki: { label: 'Anki', description: 'flash cards', endings: ['.anki.txt'], splits: false },
  ragas: { label: 'ragas', description: 'a RAG test set', endings: ['.ragas.jsonl'], splits: true },
  deepeval: {
    label: 'deepeval',
    description: 'goldens for a RAG test',
    endings: ['.deepeval.json'],
    splits: true,
  },
} satisfies Record<string, OutputLayoutFacts>;

export type OutputLayout = keyof typeof FACTS;

/** What can be written, in the order in which it is offered. */
export const OUTPUTS: Record<OutputLayout, OutputLayoutFacts> = FACTS;
export const OUTPUT_LAYOUTS = Object.keys(FACTS) as OutputLayout[];

const LONGEST_FIRST = OUTPUT_LAYOUTS.flatMap((to) =>
  OUTPUTS[to].endings.map((ending) => ({ to, ending })),
).sort((one, other) => other.ending.length - one.ending.length);

/** The layout that a file's name asks for, and the name without that ending. */
export function outputNamed(file: string): { to: OutputLayout; stem: string } | undefined {
  const found = LONGEST_FIRST.find(({ ending }) => file.toLowerCase().endsWith(ending));
  return found && { to: found.to, stem: file.slice(0, -found.ending.length) };
}

export function outputLayoutOf(file: string): OutputLayout | undefined {
  return outputNamed(file)?.to;
}

/** Marks a printed quiz and its key, which may be saved among the documents that they are on. */
export const PRINTED_BY_US = '<meta name="generator" content="Unified QG">';
