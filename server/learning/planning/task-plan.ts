import { encodeRows, type Row } from '../../encoding/rows';
import { PRESET_SETTINGS } from '../../models/presets';
import { type CurrentModel, findModel } from '../../project/model/current-model';
import { readHistory } from '../../project/tasks/history';
import { type LearnedTask, openTasks } from '../../project/tasks/learned';
import type { Example } from '../../records/example';
import type { TrainRequest } from '../../records/training-requests';
import { advice } from '../../system/advice';
import { InputError } from '../../system/errors';
import type { Reporter } from '../../system/reporter';
import { settingsOf } from '../../training/settings';
import { similarity } from '../strider/similarity';
import type { Carved } from './carving';
import type { Workload } from './effort';
import { type Syllabus, syllabusOf } from './syllabus';
import { encodeTask, readTask, type TaskRows } from './task-data';

/** All that is known of a training run before any weight is read. */
export interface TaskPlan extends Workload {
  model: CurrentModel;
  earlier: LearnedTask[];
  rows: TaskRows;
  /** The kept examples of every earlier task. */
  kept: Row[];
  syllabus: Syllabus;
  /** The passages that it holds out. A resumed task has stored them. */
  reserved?: Carved['reserved'];
  similarity: number;
  /** The weight of the EWC penalty (Eq. 7). */
  lambda: number;
}

export async function planTask(request: TrainRequest, reporter: Reporter): Promise<TaskPlan> {
  const earlier = await openTasks(request.project);
  const splits = await readTask(request, earlier, reporter);
  const model = await findModel(request, reporter, { weights: false });
  if (earlier.length > 0 && model.learned === undefined) {
    const { base, preset } = (await readHistory(request.project))!;
    throw new InputError(
      `The first task fixed this project's model as ${base.name}, with the ${preset} preset. ` +
        'Leave the model and the preset out, or train in another project.',
    );
  }

  if (request.full && model.tuning !== 'full') {
    const remedy = advice({
      terminal: ' Leave --full out, or learn every task again with "uqg rebuild --full".',
      editor: '',
    });
    throw new InputError(`The first task fixed that this project trains an adapter.${remedy}`);
  }

  const rows = encodeTask(splits, request, model, reporter);
  const stored = await Promise.all(earlier.map((task) => task.rows('replay')));
  const kept = encodeRows(stored.flat(), model, reporter, { label: 'replay' });
  const settings = settingsOf(request, model, rows.dev.length);
  const thinned = earlier.find(({ summary }) => summary.rows.kept < summary.rows.train)?.summary;
  if (settings.strategy.keep === 'all' && thinned) {
    reporter.warn(
      `This strategy starts again from the base model, and "${thinned.name}" kept only ` +
        `${thinned.rows.kept} of its ${thinned.rows.train} rows, so much of it will be forgotten.`,
    );
  }

  return weighed({
    model,
    earlier,
    earlierTestRows: testRowsOf(earlier),
    rows,
    kept,
    reserved: splits.reserved,
    settings,
  });
}

export function testRowsOf(tasks: readonly LearnedTask[]): number {
  return tasks.reduce((count, { summary }) => count + summary.rows.test, 0);
}

/** A plan with only some of its rows, or other settings. */
export function resized(
  plan: TaskPlan,
  { rows, settings }: Pick<TaskPlan, 'rows' | 'settings'>,
): TaskPlan {
  return weighed({ ...plan, rows, settings });
}

function weighed(plan: Omit<TaskPlan, 'similarity' | 'lambda' | 'syllabus'>): TaskPlan {
  const { model, rows, kept, settings } = plan;
  const examples = (some: Row[]): Example[] => some.map(({ example }) => example);
  const { dropStopWords } = PRESET_SETTINGS[model.preset];
  const cosine =
    kept.length === 0 ? 0 : similarity(examples(rows.train), examples(kept), { dropStopWords });
  const share = { similarity: cosine, fixed: kept.length === 0 ? 0 : 1, none: 0 };
  const lambda = settings.lambda * share[settings.strategy.penalty];
  const syllabus = syllabusOf(rows.train, settings.strategy.replay ? kept : [], model);
  return { ...plan, syllabus, similarity: cosine, lambda };
}

export function checkTaskName(name: string, earlier: readonly LearnedTask[]): void {
  if (name.trim() === '' || /\p{Cc}/u.test(name)) {
    throw new InputError('A task needs a name, on one line.');
  }
  if (earlier.some(({ summary }) => summary.name === name)) {
    throw new InputError(`This project has already learned "${name}". Give the task another name.`);
  }
}
