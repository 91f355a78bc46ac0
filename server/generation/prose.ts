// The pipeline: passages → drafts → options → judge → choose.
import type { Format, Passage } from '../records/example';
import type { Question } from '../records/question';
import { type Kind, KINDS } from '../starter/prompts';
import { advice } from '../system/advice';
import type { Reporter } from '../system/reporter';
import { type Bar, Chooser } from './choice';
import { documentAround, leadsFor } from './drafting/passages';
import { offerOf, questionOf } from './offers';
import { type Candidate, Pool, type Tools } from './pool';
import type { ProseRequest } from './request';
import type { LocalModels } from './writer';

/** The drafts that each format chooses among. It adds to those of the first kind. */
const KINDS_OF: Record<Format, Kind[]> = {
  extractive: ['short-answer'],
  abstractive: ['why-or-how'],
  multichoice: ['short-answer', 'why-or-how'],
  boolean: ['yes-or-no'],
};

/** How many leads are drafted on at a time. The first question should be seen soon. */
const BATCH = { first: 3, later: 4 };
/** The leads that are spent on each question before the best so far will do. */
const EFFORT = 3.5;
/** This many questions share their leads, so that the best few of them all are offered. */
const LOOK_AHEAD = 3;
/** The worth that will do at once, for the first question, and after the usual effort. */
const WORTH = { sure: 0.75, first: 0.25, fair: 0.33, fairWithOptions: 0.04 };

/** A format's part of a request. */
interface Turn {
  format: Format;
  wanted: number;
  offered: number;
  /** The leads that were drafted on for it. */
  spent: number;
}

/** The best `count` questions on some passages, each as soon as it is chosen. */
export async function* askAboutProse(
  writer: LocalModels,
  request: ProseRequest & Required<Pick<ProseRequest, 'formats' | 'count'>>,
  tools: Tools,
): AsyncGenerator<Question> {
  const { passages, count, known = [] } = request;
  const { reporter } = tools;
  const chooser = new Chooser(known, documentAround(passages), tools);
  const crowdOn = ({ text }: Passage): number => chooser.crowdOn(text);
  const forOptions = request.formats.includes('multichoice');
  const pools = new Map(
    KINDS.map((kind) => [
      kind,
      new Pool(kind, leadsFor(kind, passages, crowdOn, { forOptions }), tools),
    ]),
  );
  const open = turnsOf(request.formats, count);
  const sourcesOf = (format: Format): Pool[] => KINDS_OF[format].map((kind) => pools.get(kind)!);
  const candidatesOf = (format: Format): Candidate[] =>
    sourcesOf(format).flatMap((source) => source.candidates);
  let done = 0;

  while (done < count && open.length > 0) {
    reporter.progress({ activity: 'Writing questions', done, total: count, unit: 'rows' });
    const turn = open.shift()!;
    const pool = sourcesOf(turn.format).find(({ isExhausted }) => !isExhausted);
    if (turn.offered < turn.wanted) {
      const size = done === 0 ? BATCH.first : BATCH.later;
      await pool?.grow(size, (draft) => chooser.isNew(draft));
      turn.spent += size;
    }

    const candidates = candidatesOf(turn.format);
    while (turn.offered < turn.wanted) {
      const best = await chooser.best(candidates, turn.format, barFor(turn, done, !pool));
      if (!best) break;
      const question = await offerOf(best, turn.format, candidates, writer, tools);
      chooser.add({ ...question, question: best.draft.question });
      turn.offered++;
      done++;
      yield question;
    }

    if (pool || turn.offered === turn.wanted) {
      open.push(turn);
      continue;
    }
    // The text has no more in this format, so the others make up the count.
    const lacking = turn.wanted - turn.offered;
    for (let at = 0; at < lacking && open[0]; at++) open[at % open.length]!.wanted++;
  }

  // Failed drafts come last, so that none takes the place of a question that passes.
  const failing = request.showFailed ? [...new Set(request.formats)] : [];
  while (done < count && failing.length > 0) {
    const format = failing.shift()!;
    const failure = await chooser.bestFailed(candidatesOf(format), format);
    if (!failure) continue;
    failing.push(format);
    done++;
    yield questionOf(failure, format);
  }

  reportBarren([...pools.values()], crowdOn, reporter);
  if (done < count) {
    const cause = `Wrote ${done} of ${count} questions: the text yields no more distinct ones`;
    const way = advice({ terminal: '--show-failed', editor: 'the Show Failed setting' });
    const failures = request.showFailed ? '' : `, or see the rest with ${way}`;
    reporter.warn(
      tools.checker
        ? `${cause} that pass the check. Give more text${failures}.`
        : `${cause}. Give more text for more.`,
    );
  }
}

function turnsOf(formats: readonly Format[], count: number): Turn[] {
  const slots = Array.from({ length: count }, (_, at) => formats[at % formats.length]!);
  return [...new Set(formats)].map((format) => ({
    format,
    wanted: slots.filter((slot) => slot === format).length,
    offered: 0,
    spent: 0,
  }));
}

/** The bar falls as leads are spent, until any question that passes will do. */
function barFor(turn: Turn, done: number, isExhausted: boolean): Bar {
  const { format, wanted, offered, spent } = turn;
  const fair = format === 'multichoice' ? WORTH.fairWithOptions : WORTH.fair;
  const effort = spent / (EFFORT * Math.min(wanted, offered + LOOK_AHEAD));
  if (isExhausted || effort >= 2) return { worth: 0, isBalanced: false };
  if (effort >= 1.5) return { worth: 0, isBalanced: true };
  if (effort >= 1) return { worth: fair, isBalanced: true };
  return { worth: done === 0 ? WORTH.first : WORTH.sure, isBalanced: true };
}

/** A passage is barren if the model declined it whenever it looked, and it has no question. */
function reportBarren(
  pools: Pool[],
  crowdOn: (passage: Passage) => number,
  reporter: Reporter,
): void {
  const barren = new Set(pools.flatMap((pool) => pool.barren.map(({ passage }) => passage)));
  for (const { draft } of pools.flatMap(({ candidates }) => candidates)) {
    barren.delete(draft.lead.passage);
  }
  for (const passage of barren) {
    if (crowdOn(passage) > 0) continue;
    reporter.passedOver?.({ ...passage, reason: 'The model finds nothing in it worth asking.' });
  }
}
