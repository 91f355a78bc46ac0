import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { weightBytes } from '../backends/ops';
import { learnTask, resumeTask } from '../learning/run/learn-task';
import { selectKept } from '../learning/strider/replay';
import { openModel } from '../project/model/current-model';
import { openTasks } from '../project/tasks/learned';
import { forkProject } from '../project/tasks/transfer';
import { readUnfinished } from '../project/tasks/unfinished';
import type { TrainEvent } from '../records/run-events';
import { STRATEGIES } from '../records/strategies';
import type { TrainRequest } from '../records/training-requests';
import { Random } from '../system/random';
import { type Reporter, silent } from '../system/reporter';
import { DEFAULTS } from '../training/settings';
import type { Progress, Results, RunId, Stage } from './results';
import type { SampledTask } from './sampling';

export type RunEvent = TrainEvent & RunId;

/** Takes strategies through the tasks, each in a project of its own. */
export class Runner {
  constructor(
    private readonly results: Results,
    private readonly tasks: readonly SampledTask[],
    private readonly settings: Omit<TrainRequest, 'project' | 'name' | 'data'>,
    private readonly reporter: Reporter,
    private readonly onEvent: (event: RunEvent) => void,
  ) {}

  async run(id: RunId): Promise<void> {
    const { results, tasks } = this;
    const project = join(results.work, `${id.strategy}-${id.seed}`);
    if ((await openTasks(project)).length === 0) await this.begin(id, project);
    const progress = await this.advance(id, project, tasks.length);

    const learned = await openTasks(project);
    for (const [at, stage] of progress.stages.entries()) {
      stage.keptBytes = Buffer.byteLength(JSON.stringify(await learned[at]!.rows('replay')));
    }
    await results.write(results.fileOf(id), progress);
    await rm(project, { recursive: true });
  }

  /** Strategies learn their first task alike, and differ only in which of its rows they keep. */
  private async begin({ strategy, seed }: RunId, project: string): Promise<void> {
    const shared = join(this.results.work, `first-${seed}`);
    const progress = await this.advance({ strategy, seed }, shared, 1);
    await this.results.write(progressFile(project), progress);
    const { replaySize = DEFAULTS.replaySize } = this.settings;
    await forkProject(shared, project, (rows) =>
      selectKept(rows, STRATEGIES[strategy].keep, replaySize, new Random(seed)),
    );
  }

  /** Brings a project to `count` learned tasks. A stage's scores are saved before it counts. */
  private async advance(id: RunId, project: string, count: number): Promise<Progress> {
    const { results, reporter } = this;
    for (let done = (await openTasks(project)).length; done < count; done++) {
      const { name, rows } = this.tasks[done]!;
      const request = { ...this.settings, ...id, project, name, data: rows };
      const earlier = (await results.read(progressFile(project)))?.stages.slice(0, done) ?? [];
      const modelBytes = weightBytes((await openModel(request, reporter)).network);
      const label = `${id.strategy}, seed ${id.seed}, ${name}`;
      const learn = (await readUnfinished(project)) ? resumeTask : learnTask;
      await learn(
        request,
        {
          ...silent,
          warn: (message) => reporter.warn(`${label}: ${message}`),
          problem: (problem) => reporter.problem(problem),
          progress: (now) => reporter.progress({ ...now, activity: `${label}: ${now.activity}` }),
        },
        (event) => this.onEvent({ ...event, ...id }),
        ({ seconds, lambda, device, scores }, counts) => {
          const scored = scores.map(({ task, loss }) => ({ loss: loss!, rows: counts.get(task)! }));
          const stage: Stage = { seconds, lambda, keptBytes: 0, scores: scored };
          const stages = [...earlier, stage];
          return results.write(progressFile(project), { device, modelBytes, stages });
        },
      );
    }
    return (await results.read(progressFile(project)))!;
  }
}

const progressFile = (project: string): string => join(project, 'progress.json');
