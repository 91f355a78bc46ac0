// Questions on an answer of the author's choosing.
import { ranked } from '../answering/check/round-trip';
import { isYesNo } from '../answering/check/wording';
import { encodeRows } from '../encoding/rows';
import { findSpan, type Span } from '../language/span';
import type { Example, Format, Passage } from '../records/example';
import type { Question } from '../records/question';
import { advice } from '../system/advice';
import { InputError } from '../system/errors';
import { type Reporter, silent } from '../system/reporter';
import { Asked, markedIfRepeat, wordsOf } from './asked';
import { around } from './drafting/leads';
import { documentAround } from './drafting/passages';
import { optionsFor, withOptions } from './options';
import { bestOf, issued, type ProseRequest, recordOn } from './request';
import type { LocalModels } from './writer';

type Answer = NonNullable<ProseRequest['answer']>;

const MOST_BEAMS = 32;

/** Each is offered whether or not it passes: the author wants this answer asked about. */
export async function* askAboutAnswer(
  writer: LocalModels,
  request: ProseRequest & { answer: Answer; beams: number },
  reporter: Reporter,
): AsyncGenerator<Question> {
  const { passages, known = [] } = request;
  const { passage, records } = recordsOn(request.answer, passages, request.formats);
  const count = request.count ?? records.length;
  const asked = new Asked(known);
  // Each wording that the author has uses up a beam.
  const held = known.filter(
    (one) => one.passage === passage.text && one.answer === records[0]!.answer,
  );
  const beams = Math.min(request.beams + held.length, MOST_BEAMS);
  const checker = await writer.checker(reporter);
  const quiet: Reporter = { ...silent, problem: (problem) => reporter.problem(problem) };

  let [done, cut] = [0, 0];
  for (const open = [...records]; done < count && open.length > 0;) {
    reporter.progress({ activity: 'Writing questions', done, total: count, unit: 'rows' });
    const record = open.shift()!;
    // A multi-choice question is checked with no options to lean on.
    const format = record.format === 'multichoice' ? 'abstractive' : record.format;
    const rows = encodeRows([{ ...record, format }], writer.model, quiet, { label: 'prose' });
    const [written = []] = await writer.write(rows, beams);
    const fresh = written
      .filter(
        ({ question }) => wordsOf(question) !== '' && (format !== 'boolean' || isYesNo(question)),
      )
      .filter((one) => !asked.has(one));
    if (fresh.length === 0) continue;
    const [wordings] = await ranked([fresh], checker, reporter);
    let best = bestOf(wordings!);
    if (record.format === 'multichoice') {
      best = await asMultiChoice(best, documentAround(passages)(passage), writer, reporter);
    }
    yield issued(markedIfRepeat(best, asked));
    asked.add(best);
    open.push(record);
    done++;
    cut += Number(best.truncated);
  }

  if (cut > 0) {
    reporter.warn(`For ${cut} of the questions, the model saw only a window of the long passage.`);
  }
  if (done < count) {
    reporter.warn(
      `Wrote ${done} of ${count} questions: the text yields no more distinct ones. ` +
        advice({ terminal: 'Give more --beams.', editor: 'Edit one that you have.' }),
    );
  }
}

async function asMultiChoice(
  open: Question,
  document: string,
  writer: LocalModels,
  reporter: Reporter,
): Promise<Question> {
  const { question, answer = '', answerStart: start } = open;
  const near =
    start === undefined ? undefined : around({ start, end: start + answer.length }, open.passage);
  const item = { question, answer, passage: open.passage.slice(near?.start, near?.end) };
  const starter = await writer.starter(reporter);
  const options = await optionsFor(starter, item, document, { judge: open.check && starter });
  if (options.length > 0) return withOptions(open, options);
  throw new InputError(
    `"${answer}" cannot be a multichoice answer: no plausible wrong option was found. Give more ` +
      'text, or choose another format.',
  );
}

/** The passage that holds the answer, and a record on it in each format. */
export function recordsOn(
  answer: Answer,
  passages: Passage[],
  formats: Format[] = [],
): { passage: Passage; records: Example[] } {
  const text = answer.text.trim();
  if (text === '') throw new InputError('The answer is empty. Give some words, or no answer.');
  const saysYesOrNo = /^(yes|no)$/i.test(text);
  const pointsNowhere = saysYesOrNo && formats.every((format) => format === 'boolean');
  const found = pointsNowhere ? undefined : locate(answer, passages);
  const { passage, span } = found ?? { passage: asOne(passages) };
  const natural = saysYesOrNo ? 'boolean' : span ? 'extractive' : 'abstractive';

  const records = (formats.length > 0 ? formats : ([natural] as const)).map((format) => {
    const refuse = (reason: string): never => {
      throw new InputError(`"${text}" cannot be a ${format} answer: ${reason}`);
    };
    if (format === 'boolean' && !saysYesOrNo)
      refuse('give "yes" or "no", or choose another format.');
    if (format === 'extractive' && !span) {
      refuse('the text does not hold it. Choose the abstractive format.');
    }
    const given = format === 'boolean' ? { text: text.toLowerCase() } : (span ?? { text });
    const answerStart = 'start' in given ? given.start : undefined;
    return recordOn(passage, { format, answer: given.text, answerStart, distractors: [] });
  });
  return { passage, records };
}

/** The first passage that holds the answer: as it is written, or else in the passage's own letter case. */
function locate(
  { text, start }: Answer,
  passages: Passage[],
): { passage: Passage; span: Span } | undefined {
  const first = passages[0]!;
  if (start !== undefined && first.text.startsWith(text, start)) {
    return { passage: first, span: { text, start } };
  }
  const found = passages.flatMap((passage) => {
    const span = findSpan(passage.text, text.trim(), {});
    return span ? { passage, span } : [];
  });
  return found.find(({ span }) => span.text === text.trim()) ?? found[0];
}

function asOne(passages: Passage[]): Passage {
  const first = passages[0]!;
  const source = first.source && { ...first.source, end: passages.at(-1)!.source?.end };
  const topic = passages.every((each) => each.topic === first.topic) ? first.topic : undefined;
  return { text: passages.map((passage) => passage.text).join('\n\n'), topic, source };
}
