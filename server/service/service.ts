import { InputError } from '../errors';
import type { TrainRequest } from '../learning/task';
import type { ModelOptions } from '../options';
import { baseModelOf, downloadNeeded, modelStamp } from '../project/current-model';
import { learnedTasks, replayRows } from '../project/learned';
import * as protocol from '../protocol';
import { OpenProject } from './open-project';
import type { Job, Parent } from './parent';
import { replayText, tasksText } from './texts';
import { WarmWorker, Worker } from './worker';

/** Answers the editor. Whatever is slow goes to a worker, so that this thread is always free. */
export class Service {
  private readonly projects = new Map<string, OpenProject>();
  private readonly inspections = new Map<string, Worker>();
  private readonly generator = new WarmWorker();
  private readonly lineEncoder = new WarmWorker();

  serve(editor: Parent): void {
    editor.answer(
      protocol.DownloadNeeded,
      async ({ options, weights }) =>
        (await downloadNeeded(await settled(options), { weights })) ?? null,
    );
    editor.answer(protocol.Generate, (wanted, job) => this.generate(wanted, job));
    editor.answer(protocol.ListReviews, ({ project }) => this.open(project).reviews.list());
    editor.answer(protocol.Decide, ({ project, reviewer, ...decision }) =>
      this.open(project).decide(decision, reviewer),
    );

    editor.answer(protocol.Overview, async ({ project }) => ({
      tasks: await learnedTasks(project),
      accepted: (await this.open(project).reviews.accepted()).length,
      waiting: (await this.open(project).waiting()).length,
    }));
    editor.answer(protocol.Estimate, async (task, job) =>
      Worker.once(protocol.Work.Estimate, await this.trainRequest(task), job),
    );
    editor.answer(protocol.Train, async (task, job) =>
      Worker.once(protocol.Work.Train, await this.trainRequest(task), job),
    );
    editor.answer(protocol.TasksText, async ({ project }) =>
      tasksText(await learnedTasks(project)),
    );
    editor.answer(protocol.ReplayText, async ({ project, task }) => {
      const names =
        task === undefined ? (await learnedTasks(project)).map(({ name }) => name) : [task];
      return replayText(names, await replayRows(project, task));
    });

    editor.answer(protocol.Inspect, async (request, job) => {
      const options = await settled(request.options);
      const worker = new Worker();
      this.inspections.set(request.inspection, worker);
      try {
        return await worker.ask(protocol.Inspect, { ...request, options }, job);
      } finally {
        this.inspections.delete(request.inspection);
        await worker.stop();
      }
    });
    editor.answer(
      protocol.InspectedRows,
      (request) =>
        this.inspections.get(request.inspection)?.ask(protocol.InspectedRows, request) ?? [],
    );
    editor.answer(protocol.RowsAtLine, async (request, job) => {
      const options = await settled(request.options);
      return this.lineEncoder.ask(
        await stampOf(options),
        protocol.RowsAtLine,
        { ...request, options },
        job,
      );
    });
    editor.answer(protocol.Columns, (request, job) => Worker.once(protocol.Columns, request, job));
    editor.answer(protocol.Export, (request, { onNotice, token }) =>
      Worker.once(protocol.Export, request, { onNotice, token, gently: true }),
    );
  }

  /** Saves each question as it is written, and tells the editor only then. */
  private async generate(
    { reviewer, ...wanted }: protocol.Wanted & { reviewer?: string },
    job: Job,
  ): Promise<{ added: number; repeated: number }> {
    const options = await settled(wanted.options);
    const project = this.open(options.project);
    // Reviews that cannot be opened should not have to wait for a model to say so.
    await project.reviews.list();

    const counts = { added: 0, repeated: 0 };
    let saved = Promise.resolve();
    const onNotice = (notice: protocol.Notice): void => {
      if (notice.kind !== 'question') {
        job.onNotice(notice);
        return;
      }
      saved = saved.then(async () => {
        const review = await project.suggest(notice.question, reviewer);
        counts[review ? 'added' : 'repeated']++;
        if (review) job.onNotice({ kind: 'review', review });
      });
      // A failure is reported below, when the worker has finished.
      saved.catch(() => undefined);
    };
    try {
      const listener = { onNotice, token: job.token };
      await this.generator.ask(
        await stampOf(options),
        protocol.Work.Generate,
        { ...wanted, options },
        listener,
      );
    } finally {
      await saved;
    }
    return counts;
  }

  private async trainRequest({ options, name, dataset }: protocol.Task): Promise<TrainRequest> {
    const data = dataset?.path ?? (await this.open(options.project).waiting());
    if (data.length === 0) {
      throw new InputError('No accepted question is waiting to be learned. Accept some first.');
    }
    return { ...(await settled(options)), name, data, read: dataset?.read };
  }

  private open(folder: string): OpenProject {
    const project = this.projects.get(folder) ?? new OpenProject(folder);
    this.projects.set(folder, project);
    return project;
  }
}

/** The editor's model setting only says where to start: once a task is learned, the project's own wins. */
async function settled(options: ModelOptions): Promise<ModelOptions> {
  return (await baseModelOf(options.project)) ? { ...options, model: undefined } : options;
}

async function stampOf(options: ModelOptions): Promise<string> {
  return JSON.stringify([options, await modelStamp(options)]);
}
