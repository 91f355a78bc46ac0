import type { Example } from '../server/records/example';
import type { Reporter } from '../server/system/reporter';

/** Rows on distinct passages. Rows of one `subject` resemble each other. */
export function rowsAbout(subject: string, count: number, extra: Partial<Example> = {}): Example[] {
  return Array.from({ length: count }, (_, at) => ({
    id: `${subject}-${extra.split ?? 'row'}-${at}`,
    format: 'abstractive',
    passage: `The ${subject} of the city was in ${extra.split ?? 'year'} ${at}.`,
    answer: `${at}`,
    distractors: [],
    question: `When was the ${subject}${' on the river'.repeat(at % 3)}?`,
    ...extra,
  }));
}

/** A task with its own three splits. */
export function taskAbout(subject: string, train = 12, dev = 2, test = 3): Example[] {
  return [
    ...rowsAbout(subject, train, { split: 'train' }),
    ...rowsAbout(subject, dev, { split: 'dev' }),
    ...rowsAbout(subject, test, { split: 'test' }),
  ];
}

export function jsonLines(rows: object[]): string {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join('');
}

/** A reporter that remembers what it was told. */
export function listener(): {
  warnings: string[];
  problems: string[];
  activities: Set<string>;
  reporter: Reporter;
} {
  const heard = {
    warnings: [] as string[],
    problems: [] as string[],
    activities: new Set<string>(),
  };
  const reporter: Reporter = {
    progress: ({ activity }) => heard.activities.add(activity),
    warn: (message) => heard.warnings.push(message),
    problem: ({ message }) => heard.problems.push(message),
  };
  return { ...heard, reporter };
}
