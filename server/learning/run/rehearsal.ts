// No outside passage ships with the product, so the starter's skills are kept up on the author's:
// it writes there what the task does not teach, and its questions are trained on with the rest.
import type { Backend } from '../../backends/backend';
import { Decoders } from '../../backends/decoders';
import { type Draft, draftsOn } from '../../generation/drafting/drafts';
import { type Lead, reasonToPassOver } from '../../generation/drafting/leads';
import { leadsFor } from '../../generation/drafting/passages';
import { passagesOfRows, recordOn } from '../../generation/request';
import { likingFor } from '../../generation/ranking/taste';
import { worthOf } from '../../generation/ranking/worth';
import { openOrigin } from '../../project/model/current-model';
import { type Example, type Format, FORMATS } from '../../records/example';
import type { Dislike } from '../../records/taste';
import { judgeQuestions } from '../../starter/judge';
import { type Kind, OPTION_SEPARATOR, optionsPrompt } from '../../starter/prompts';
import { Starter } from '../../starter/starter';
import { Random } from '../../system/random';
import { progressOf, type Reporter } from '../../system/reporter';
import type { TaskPlan } from '../planning/task-plan';

/** The judge chooses each question from the drafts on this many leads. */
const LEADS_EACH = 2;
/** Leads between progress reports. */
const CHUNK = 16;
const KIND_OF: Record<Format, Kind> = {
  extractive: 'short-answer',
  multichoice: 'short-answer',
  abstractive: 'why-or-how',
  boolean: 'yes-or-no',
};

/** As many of the plan's questions as its passages yield, and none of a kind that the author dislikes. */
export async function rehearse(
  { model, rows, kept, syllabus: { rehearsal }, settings }: TaskPlan,
  dislikes: Dislike[],
  backend: Backend,
  reporter: Reporter,
): Promise<Example[]> {
  const random = new Random(settings.seed);
  const passages = passagesOfRows([...rows.train, ...kept].map(({ example }) => example)).filter(
    (passage) => reasonToPassOver(passage) === undefined,
  );
  if (rehearsal.length === 0 || passages.length === 0) return [];

  const decoders = new Decoders(backend);
  try {
    const starter = await Starter.of(await openOrigin(model, progressOf(reporter)), decoders);
    const rehearsed: Example[] = [];
    let done = 0;
    for (const format of FORMATS) {
      const count = rehearsal.filter((each) => each === format).length;
      const kind = KIND_OF[format];
      const some = random.shuffled(passages).slice(0, LEADS_EACH * count);
      const leads = leadsFor(kind, some, () => 0).slice(0, LEADS_EACH * count);
      const judged: Judged[] = [];
      for (let at = 0; at < leads.length; at += CHUNK) {
        const activity = "Rehearsing the starter's skills";
        const total = rehearsal.length;
        reporter.progress({ activity, done: done + at / LEADS_EACH, total, unit: 'rows' });
        judged.push(...(await judgedDrafts(starter, leads.slice(at, at + CHUNK), kind)));
      }
      const liked = judged.filter(({ draft }) => likingFor(draft, dislikes) === 1);
      rehearsed.push(...(await recordsOf(bestOf(liked, count), format, starter)));
      done += count;
    }
    return rehearsed;
  } finally {
    await decoders.close();
  }
}

interface Judged {
  draft: Draft;
  worth: number;
}

async function judgedDrafts(starter: Starter, leads: Lead[], kind: Kind): Promise<Judged[]> {
  const written = await draftsOn(starter, leads, kind, { beams: 2 });
  const drafts = written.flatMap((own) => own?.[0] ?? []);
  const verdicts = await judgeQuestions(starter, drafts);
  return drafts.map((draft, at) => ({ draft, worth: worthOf(draft, verdicts[at]) }));
}

/** A no is rare, and would fade unless it had its half of the places. */
function bestOf(judged: Judged[], count: number): Draft[] {
  const ranked = judged.toSorted((a, b) => b.worth - a.worth).map(({ draft }) => draft);
  const denials = ranked.filter(({ answer }) => answer === 'no').slice(0, count / 2);
  return [...new Set([...denials, ...ranked])].slice(0, count);
}

async function recordsOf(drafts: Draft[], format: Format, starter: Starter): Promise<Example[]> {
  const prompts = format === 'multichoice' ? drafts.map(optionsPrompt) : [];
  const options = await starter.write(prompts, { beams: 1, maxTokens: 48 });
  return drafts.map(({ lead, question, answer, answerStart }, at) => {
    const written = starter.tokenizer
      .decode(options[at]?.[0]?.tokens ?? [])
      .split(OPTION_SEPARATOR);
    const distractors = [...new Set(written.map((text) => text.trim()))].filter(
      (text) => text !== '' && text !== answer,
    );
    return { ...recordOn(lead.passage, { format, answer, answerStart, distractors }), question };
  });
}
