import { examplesAmong, heldIn, originOf, rememberJob } from '../../authoring/filling';
import type { Sighting } from '../../authoring/sources/watched';
import type { Completion } from '../../authoring/subjects/completion';
import { type Held, roughCount, type Subject } from '../../authoring/subjects/subject';
import type { Sample } from '../../generation/chat/prompt';
import type { QuestionWriter } from '../../generation/question-writer';
import { modelIsHere } from '../../project/model/current-model';
import type { Format } from '../../records/example';
import type { Dataset } from '../../records/read-options';
import type { ChatServer, WriterChoice } from '../../records/writer';
import { type ByReviewer, job, type OnModel, type Opener, type Running } from '../job';
import { keeperOf } from '../open-project';

/** Jobs of up to this many questions are worth waiting for. */
const SHORT_JOB = 20;

interface Wanted extends OnModel {
  subject: Subject;
  /** They take turns wherever the subject leaves the format open. */
  formats: Format[];
  beams?: number;
  /** Absent: the local model. */
  writer?: WriterChoice;
}

/** What a set tells the writer. */
interface Background {
  known: Held[];
  examples?: Sample[];
}

type Line = OnModel & { dataset: Dataset; line: string };

const openWriter: Opener<QuestionWriter> = async (options, reporter) =>
  (await import('../../generation/question-writer')).QuestionWriter.open(options, reporter);

/** What a file or folder holds to ask about. */
export const survey = job('worker', async (place: Dataset) =>
  (await import('../../authoring/subjects/files')).survey(place),
);

export const writerModels = job('worker', async (server: ChatServer) =>
  (await import('../../generation/chat/openai')).modelsAt(server),
);

/** The part of `generate` that needs a model. Streams `question` notices. */
export const writeQuestions = job(
  { in: 'writer', isLong: ({ subject }) => roughCount(subject) > SHORT_JOB },
  async (
    { options, subject, formats, beams, writer, known, examples }: Wanted & Background,
    running: Running,
  ) => {
    const { agendaFor } = await import('../../authoring/subjects/agenda');
    const { Asker } = await import('../../authoring/subjects/asker');
    const agenda = await agendaFor(subject, { formats, known }, running);
    const { carriedOver } = await import('../../authoring/subjects/edited');
    running.notify({ kind: 'sightings', sightings: agenda.sightings ?? [] });
    const { openChatWriter } = await import('../../generation/chat/open');
    const local = (): Promise<QuestionWriter> => running.keep(openWriter, options);
    const asker = new Asker(
      await (writer
        ? openChatWriter(writer, { options, local, examples, chat: running.chat })
        : local()),
      {
        total: agenda.total,
        known: [...known, ...carriedOver(known, agenda.read ?? [])],
        beams,
        showFailed: options.showFailed,
        onQuestion: (question) => running.notify({ kind: 'question', question }),
      },
      running,
    );
    await agenda.carryOut(asker);
    return null;
  },
);

/**
 * Saves each question into a set as it is written, and only then sends its `review` notice.
 * `repeated` counts those that the set already held.
 */
export const generate = job(
  'server',
  async (
    { reviewer, set, ...wanted }: Wanted & Pick<ByReviewer, 'reviewer'> & { set: string },
    running,
  ) => {
    const { subject, options } = wanted;
    const { project, logs, by } = await keeperOf({ project: options.project, reviewer });
    const { reviews } = await logs.list();
    const own = reviews.filter((review) => review.set === set);
    const known = own.flatMap((review) => heldIn(project, review));
    const examples = wanted.writer && examplesAmong(own);
    const added: Format[] = [];
    let sightings: Sighting[] = [];
    let repeated = 0;
    let saved = Promise.resolve();
    try {
      await running.ask(writeQuestions, { ...wanted, known, examples }, (notice) => {
        if (notice.kind === 'sightings') ({ sightings } = notice);
        if (notice.kind !== 'question') return notice.kind === 'sightings';
        saved = saved.then(async () => {
          const review = await logs.suggest({ ...notice.question, ...originOf(subject) }, by, set);
          if (review) added.push(review.record.format);
          if (review) running.notify({ kind: 'review', review });
          else repeated++;
        });
        // A failure is reported below, when the writer has finished.
        saved.catch(() => undefined);
        return true;
      });
    } finally {
      await saved;
      if (added.length > 0) await rememberJob(project, set, subject, { reviews, added, sightings });
    }
    return { added: added.length, repeated };
  },
);

/** For one line of JSON Lines. It saves nothing, and downloads nothing. */
export const completeRow = job('server', async (line: Line, running): Promise<Completion> =>
  (await modelIsHere(line.options)) ? running.ask(writeCompletion, line) : { lacks: 'model' },
);

/** Any keystroke cancels a completion, and that must not cost the loaded model. */
export const writeCompletion = job(
  { in: 'writer', gentle: true },
  async ({ options, dataset, line }: Line, running) => {
    const { completionOf } = await import('../../authoring/subjects/completion');
    return completionOf(dataset, line, () => running.keep(openWriter, options), running);
  },
);
