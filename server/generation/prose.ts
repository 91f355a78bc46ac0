import { createHash } from 'node:crypto';
import { InputError } from '../errors';
import { encodeRows } from '../learning/rows';
import { DEFAULTS } from '../learning/settings';
import { type Reporter, silent } from '../reporter';
import { askingAbout, type Topic, topicsOf } from './topics';
import type { ProseRequest, Question } from './question';
import type { QuestionWriter } from './question-writer';

const DEFAULT_COUNT = { least: 5, perPassage: 2 };
/** The first question is written alone, to be seen soon; the rest in batches, to be done soon. */
const BATCH = { first: 1, later: 8 };

export async function* askAboutProse(
  writer: QuestionWriter,
  request: ProseRequest,
  reporter: Reporter,
): AsyncGenerator<Question> {
  const { answer, beams = DEFAULTS.beams } = request;
  const passages = request.passages.filter(({ text }) => text.trim() !== '');
  if (passages.length === 0) {
    throw new InputError('There is no prose to ask about. Give at least one sentence of text.');
  }
  const unseen = writer.model.tokenizer.unknown(passages.map(({ text }) => text).join(' '));
  if (unseen.length > 0) {
    const more = unseen.length > 30 ? ` and ${unseen.length - 30} more` : '';
    reporter.warn(`The model cannot see these characters: ${unseen.slice(0, 30).join(' ')}${more}`);
  }

  const usual = Math.max(DEFAULT_COUNT.least, DEFAULT_COUNT.perPassage * passages.length);
  const total = request.count ?? (answer ? (request.formats?.length ?? 1) : usual);
  const topics = answer
    ? askingAbout(answer, passages, request.formats, total).values()
    : topicsOf(passages, request.formats, total);

  const asked = new Set<string>();
  let cut = 0;
  for (let size = BATCH.first; asked.size < total; size = BATCH.later) {
    reporter.progress({ activity: 'Writing questions', done: asked.size, total, unit: 'rows' });
    const batch = take(topics, Math.min(size, total - asked.size));
    if (batch.length === 0) break;
    for (const { topic, candidates } of await writeFor(writer, batch, beams, reporter)) {
      // Lesser beams mostly reword the best one, so they count as new only for a given answer.
      const choices = rank(candidates).slice(0, answer ? undefined : 1);
      const question = choices.find((choice) => !asked.has(wordsOf(choice.question)));
      if (!question) continue;
      asked.add(wordsOf(question.question));
      cut += Number(question.truncated);
      const { passage } = topic.example;
      yield { ...question, passage, id: idOf(passage, question) };
    }
  }

  if (cut > 0) {
    reporter.warn(`For ${cut} of the questions, the model saw only a window of the long passage.`);
  }
  if (asked.size < total) {
    const remedy = answer ? 'Use more beams for more wordings.' : 'Give more text for more.';
    reporter.warn(
      `Wrote ${asked.size} of ${total} questions: the text yields no more distinct ones. ${remedy}`,
    );
  }
}

function take<T>(items: Iterator<T, unknown>, count: number): T[] {
  return Array.from({ length: count }, () => items.next()).flatMap((next) =>
    next.done ? [] : [next.value],
  );
}

async function writeFor(
  writer: QuestionWriter,
  topics: Topic[],
  beams: number,
  reporter: Reporter,
): Promise<{ topic: Topic; candidates: Question[] }[]> {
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
  return rows.map(({ example }, at) => ({ topic: shown.get(example)!, candidates: written[at]! }));
}

/** Drops blank questions, and puts those that give their answer away last. */
function rank(candidates: Question[]): Question[] {
  const givesAway = ({ format, question, answer = '' }: Question): number =>
    Number(format !== 'boolean' && ` ${wordsOf(question)} `.includes(` ${wordsOf(answer)} `));
  return candidates
    .filter(({ question }) => wordsOf(question) !== '')
    .sort((a, b) => givesAway(a) - givesAway(b));
}

function wordsOf(text: string): string {
  return (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(' ');
}

function idOf(passage: string, { format, answer, question }: Question): string {
  const content = JSON.stringify([format, passage, answer, question]);
  return createHash('sha256').update(content).digest('hex').slice(0, 12);
}
