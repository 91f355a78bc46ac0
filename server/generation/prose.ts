import { createHash } from 'node:crypto';
import type { Passage } from '../datasets/example';
import type { Tokenizer } from '../encoding/tokenizer';
import { InputError } from '../errors';
import { DEFAULTS } from '../learning/settings';
import type { Reporter } from '../reporter';
import { Asked, markedIfRepeat, wordsOf } from './asked';
import { draftsOn } from './drafts';
import { type ProseRequest, type Question, UNSEEN_REMEDY } from './question';
import type { QuestionWriter } from './question-writer';
import { askingAbout, topicsOf } from './topics';
import { Balance } from './yes-no';

const DEFAULT_COUNT = { least: 5, perPassage: 2 };
/** The first question is written alone, to be seen soon; the rest in batches, to be done soon. */
const BATCH = { first: 1, later: 8 };
/** Some topics give no new question. The search ends after this many, however long the text. */
const TRIES = { least: 20, perQuestion: 4 };
const MOST_LISTED_CHARACTERS = 30;

export async function* askAboutProse(
  writer: QuestionWriter,
  request: ProseRequest,
  reporter: Reporter,
): AsyncGenerator<Question> {
  const { answer, formats, beams = DEFAULTS.beams, known = [] } = request;
  const passages = legible(request.passages, writer.model.tokenizer, reporter);
  if (passages.length === 0) return;
  const usual = Math.max(DEFAULT_COUNT.least, DEFAULT_COUNT.perPassage * passages.length);
  const total = request.count ?? (answer ? (formats?.length ?? 1) : usual);
  const topics = answer
    ? askingAbout(answer, passages, formats, total).values()
    : topicsOf(passages, formats, total, known);

  const [asked, balance, worded] = [new Asked(known), new Balance(known), new Set<string>()];
  // The author who gives an answer wants another wording; on our own, a reworded one is a repeat.
  const isNew = (one: Question): boolean =>
    !worded.has(wordsOf(one.question)) && !(answer ? asked.has(one) : asked.hasNearly(one));
  const sift = (wordings: Question[]): Question[] =>
    answer || wordings.slice(0, 1).every(isNew) ? wordings.filter(isNew) : [];
  let cut = 0;
  const issue = (one: Question): Question => {
    const question = { ...markedIfRepeat(one, asked), id: idOf(one) };
    worded.add(wordsOf(one.question));
    asked.add(one);
    balance.add(one);
    cut += Number(one.truncated);
    return question;
  };

  // While every answer is yes, one more that was meant to be no waits for a better one.
  const waiting: Question[] = [];
  // Wordings of one answer are written one by one, so that each knows those before it.
  const later = answer ? BATCH.first : BATCH.later;
  const most = Math.max(TRIES.least, TRIES.perQuestion * total);
  let [tried, triedWhenNew] = [0, 0];
  for (let size = BATCH.first; worded.size < total; size = later) {
    // The author's answer gives the same wordings each time, so one fruitless round is the last.
    if (answer && tried - triedWhenNew >= Math.max(1, formats?.length ?? 0)) break;
    reporter.progress({ activity: 'Writing questions', done: worded.size, total, unit: 'rows' });
    const taken = take(topics, Math.min(size, total - worded.size, most - tried));
    if (taken.length === 0) break;
    tried += taken.length;
    const batch = answer ? taken : balance.levelled(taken);
    for (const draft of await draftsOn(batch, { writer, beams, sift, reporter })) {
      if (!offersAChoice(draft, answer !== undefined) || !isNew(draft)) continue;
      triedWhenNew = tried;
      if (!answer && draft.check?.relabelled && draft.answer === 'yes' && balance.allYes)
        waiting.push(draft);
      else yield issue(draft);
    }
  }
  for (const draft of waiting) if (worded.size < total && isNew(draft)) yield issue(draft);

  if (waiting.length > 0 && balance.allYes) {
    reporter.warn(
      'The reader answers yes to every yes/no question. Write some whose answer is no.',
    );
  }
  if (cut > 0) {
    reporter.warn(`For ${cut} of the questions, the model saw only a window of the long passage.`);
  }
  if (worded.size < total) {
    const remedy = answer
      ? 'Edit one that you have, or give uqg more --beams.'
      : 'Give more text for more.';
    const cause =
      tried === most
        ? `${most} answers gave no more distinct ones. Select the words that you want asked about.`
        : `the text yields no more distinct ones. ${remedy}`;
    reporter.warn(`Wrote ${worded.size} of ${total} questions: ${cause}`);
  }
}

/** The passages that the model can read. What it cannot see is reported. */
function legible(all: Passage[], tokenizer: Tokenizer, reporter: Reporter): Passage[] {
  const written = all.filter(({ text }) => text.trim() !== '');
  if (written.length === 0) {
    throw new InputError('There is no prose to ask about. Give at least one sentence of text.');
  }
  const passages = written.filter(({ text }) => tokenizer.seesMostOf(text));
  if (passages.length < written.length) {
    const place =
      passages.length === 0
        ? 'this text'
        : `${written.length - passages.length} of the ${written.length} passages`;
    reporter.warn(
      `The model cannot see most of the letters in ${place}, and asks nothing there. ${UNSEEN_REMEDY}`,
    );
  }
  const unseen = tokenizer.unknown(passages.map(({ text }) => text).join(' '));
  const listed = unseen.splice(0, MOST_LISTED_CHARACTERS);
  if (listed.length > 0) {
    const more = unseen.length > 0 ? ` and ${unseen.length} more` : '';
    reporter.warn(`The model cannot see these characters: ${listed.join(' ')}${more}`);
  }
  return passages;
}

/** A multi-choice question needs a wrong option. For the author's own answer, to lack one is an error. */
function offersAChoice({ format, answer = '', distractors }: Question, isGiven: boolean): boolean {
  if (format !== 'multichoice' || distractors.length > 0) return true;
  if (!isGiven) return false;
  throw new InputError(
    `"${answer}" cannot be a multichoice answer: the text holds too few other answers of its ` +
      'kind. Give more text.',
  );
}

function take<T>(items: Iterator<T, unknown>, count: number): T[] {
  return Array.from({ length: count }, () => items.next()).flatMap((next) =>
    next.done ? [] : [next.value],
  );
}

function idOf({ format, passage, answer, question }: Question): string {
  const content = JSON.stringify([format, passage, answer, question]);
  return createHash('sha256').update(content).digest('hex').slice(0, 12);
}
