// Carries a model to another machine with all that it needs to go on learning there.
import { existsSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { isAbsolute, join, resolve } from 'node:path';
import { openBackend } from '../../backends/devices';
import { numbersIn, weightBytes } from '../../backends/ops';
import { encodeQuietly } from '../../encoding/rows';
import { Tokenizer } from '../../encoding/tokenizer';
import { openAdapter } from '../../models/adapter';
import type { ImportedModel } from '../../models/manifest';
import { copyModel, writeModel } from '../../models/model-folder';
import { traineeOf } from '../../models/tuning';
import { openWeights, requireRoomFor } from '../../models/weights';
import type { OpenModel } from '../../project/model/current-model';
import {
  fromStoredBase,
  portableBase,
  readHistory,
  toStoredBase,
  writeHistory,
} from '../../project/tasks/history';
import { type LearnedTask, openTasks, replayRows } from '../../project/tasks/learned';
import { readFisher, whileTraining, writeFisher } from '../../project/tasks/next-task';
import { forgetRun } from '../../project/tasks/run-log';
import { TaskFolder } from '../../project/tasks/task-folder';
import { addMarks, copyTask } from '../../project/tasks/transfer';
import { forgetUnfinished, requireNothingUnfinished } from '../../project/tasks/unfinished';
import type { ModelOptions, Tuning } from '../../records/options';
import type { Displacing } from '../../records/training-requests';
import { advice } from '../../system/advice';
import { requireDisk } from '../../system/capacity';
import { InputError } from '../../system/errors';
import type { Reporter } from '../../system/reporter';
import { openLearner } from '../results/evaluation';
import { takeFisher } from '../strider/consolidation';

/** What an exported model needs to go on is a project of its own, with adapters for its only weights. */
const carriedIn = (exported: string): string => join(exported, 'continuable');

/** Adds the history, the rows and the Fisher to an exported model. */
export async function addContinuation(
  options: ModelOptions,
  model: OpenModel,
  exported: string,
  reporter: Reporter,
): Promise<void> {
  const project = carriedIn(exported);
  const tasks = await openTasks(options.project);
  for (const task of tasks) await rmdir((await carry(task, project, model.tuning)).progress);
  if (model.tuning === 'adapter' && isAbsolute(model.base.name)) {
    const { base } = new TaskFolder(project, tasks[0]!.folder.name);
    await writeModel(base, model, model.plain.weights);
  }
  const history = (await readHistory(options.project))!;
  await writeHistory(project, { ...history, base: portableBase(history.base, options.project) });

  const kept = encodeQuietly(await replayRows(project), model);
  if (kept.length === 0) return;
  const trainee = await traineeOf(model);
  const learner = await openLearner(await openBackend(options, reporter), { ...model, ...trainee });
  try {
    await takeFisher(learner, { project, trainee, last: tasks.at(-1)!.folder, kept }, reporter);
  } finally {
    await learner.dispose();
  }
}

/** Adapters are small, so every task's comes along, and can be rolled back to. */
async function carry(task: LearnedTask, project: string, tuning: Tuning): Promise<TaskFolder> {
  const copy = await copyTask(task, project);
  if (tuning === 'adapter') await copyModel(task.folder.model, copy.model);
  return copy;
}

/** Makes an exported model the project's own. Any tasks that the project has must be its first. */
export async function importModel(
  project: string,
  source: string,
  reporter: Reporter,
  { givingUp }: Displacing = {},
): Promise<ImportedModel> {
  const folder = resolve(source);
  const history = await readHistory(carriedIn(folder));
  if (!history) {
    throw new InputError(
      `${folder} holds no model that can go on learning. ` +
        advice({
          terminal:
            'Write one with "uqg export-model DIR --continuable". To start afresh from any other ' +
            'model, name it with --model.',
          editor:
            'Write one with Export Model, "To go on learning elsewhere". To start afresh from any ' +
            'other model, run Choose Model.',
        }),
    );
  }
  const { tuning } = history;
  const { network, weights } = await openWeights(folder);
  requireRoomFor((await Tokenizer.load(folder)).size, network.vocabulary, folder);
  const carried = await openTasks(carriedIn(folder));
  const last = carried.at(-1)!.folder;
  const { shapes } = tuning === 'adapter' ? await openAdapter(network, last.model) : network;
  const [first] = carried.map((task) => task.folder);
  const bringsBase = existsSync(first!.base);
  const copies = tuning === 'adapter' ? carried.length + 1 : 2;
  const bytes = 4 * copies * numbersIn(shapes) + (bringsBase ? weightBytes(network) : 0);
  await requireDisk(project, bytes, 'The import');

  return whileTraining(project, `the import of ${folder}`, async () => {
    await requireNothingUnfinished(project, givingUp);
    const carriedBase = fromStoredBase(toStoredBase(history.base, carriedIn(folder)), project);
    const { tasks: own = [], base = carriedBase } = (await readHistory(project)) ?? {};
    const apart = own.find((task, at) => task.folder !== history.tasks[at]?.folder);
    if (apart) {
      throw new InputError(
        `${project} has learned "${apart.summary.name}", and the model in ${folder} has not. ` +
          'Nothing was changed. Roll that task back first, or import into another project.',
      );
    }
    for (const task of carried.slice(0, own.length)) await addMarks(task, project);
    const added = carried.slice(own.length);
    for (const task of added) await carry(task, project, tuning);
    const here = ({ name }: TaskFolder): TaskFolder => new TaskFolder(project, name);
    if (tuning === 'full') await writeModel(here(last).model, { folder, network }, weights);
    else await copyModel(last.model, here(last).model);
    if (bringsBase && own.length === 0) await copyModel(first!.base, here(first!).base);
    const fisher = await readFisher(carriedIn(folder), shapes);
    if (fisher) await writeFisher(project, shapes, fisher);
    await writeHistory(project, { ...history, base });
    await forgetUnfinished(project);
    await forgetRun(project);

    if (tuning === 'full' && isAbsolute(base.name) && !existsSync(base.name)) {
      reporter.warn(
        `The model began as a folder that did not come with it. The multitask and dedicated ` +
          `strategies start from that model, so copy it to ${base.name} before you use them.`,
      );
    }
    return { base: base.name, tasks: added.map(({ summary }) => summary.name) };
  });
}
