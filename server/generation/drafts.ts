import { passes } from '../answering/check';
import { ranked, relabelled } from '../answering/round-trip';
import { encodeRows } from '../learning/rows';
import { type Reporter, silent } from '../reporter';
import { wordsOf } from './asked';
import { withCheckedOptions, withoutOptions } from './options';
import { bestOf, type Question } from './question';
import type { QuestionWriter } from './question-writer';
import type { Topic } from './topics';
import { falsified, offersAlternatives } from './yes-no';

export interface Drafting {
  writer: QuestionWriter;
  beams: number;
  /** Those of a topic's wordings, likeliest first, that are worth reading. */
  sift: (wordings: Question[]) => Question[];
  reporter: Reporter;
}

/** The best question on each topic that gives one, checked where the writer has readers. */
export async function draftsOn(topics: Topic[], drafting: Drafting): Promise<Question[]> {
  const { writer, sift, reporter } = drafting;
  const { readers } = writer;
  const written = await wordingsOn(topics, drafting);
  const forged = await ranked(
    written.map(({ topic: { example }, wordings }) =>
      // Without a reader, nobody would notice that a changed question is still true.
      readers && example.format === 'boolean' && example.answer === 'no'
        ? sift(falsified(wordings, example.passage))
        : [],
    ),
    readers,
    reporter,
  );
  const isSettled = (at: number): boolean => passes(forged[at]![0]?.check);
  const natural = await ranked(
    written.map(({ wordings }, at) => (isSettled(at) ? [] : sift(wordings).map(withoutOptions))),
    readers,
    reporter,
  );

  const questions: Question[] = [];
  for (const [at, { topic }] of written.entries()) {
    const wordings = (isSettled(at) ? forged : natural)[at]!;
    if (wordings.length === 0) continue;
    const { format, distractors } = topic.example;
    const best = relabelled({ ...bestOf(wordings), format, distractors });
    const candidates = [...distractors, ...(topic.spares ?? [])];
    questions.push(
      readers && format === 'multichoice'
        ? await withCheckedOptions(best, candidates, readers, reporter)
        : best,
    );
  }
  return questions;
}

async function wordingsOn(
  topics: Topic[],
  { writer, beams, reporter }: Drafting,
): Promise<{ topic: Topic; wordings: Question[] }[]> {
  const shown = new Map(
    topics.map((topic) => [
      { ...topic.example, passage: topic.focus ?? topic.example.passage },
      topic,
    ]),
  );
  // Cuts are reported once, at the end, and not for every batch.
  const quiet: Reporter = { ...silent, problem: (problem) => reporter.problem(problem) };
  const rows = encodeRows([...shown.keys()], writer.model, quiet, { label: 'prose' });
  const written = await writer.write(rows, beams);
  return rows.map(({ example }, at) => {
    const topic = shown.get(example)!;
    const wordings = written[at]!.filter(
      ({ format, question }) =>
        wordsOf(question) !== '' && !(format === 'boolean' && offersAlternatives(question)),
    );
    return { topic, wordings: wordings.map((one) => ({ ...one, passage: topic.example.passage })) };
  });
}
