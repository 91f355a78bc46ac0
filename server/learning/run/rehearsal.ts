// No outside passage ships with the product, so the starter's skills are kept up on the author's:
// it writes there what the task does not teach, and its questions are trained on with the rest.
import { QuestionWriter } from '../../generation/question-writer';
import { passagesOfRows } from '../../generation/request';
import { likingFor } from '../../generation/taste';
import type { TaskFolder } from '../../project/tasks/task-folder';
import type { Example } from '../../records/example';
import type { ModelOptions } from '../../records/options';
import type { Dislike } from '../../records/taste';
import { Random } from '../../system/random';
import { type Reporter, silent } from '../../system/reporter';
import type { TaskPlan } from '../planning/task-plan';

const ACTIVITY = "Rehearsing the starter's skills";

/** As many of the plan's questions as the passages yield. They have passed the check. */
export async function rehearse(
  { model, rows, kept, syllabus: { rehearsal: formats }, settings }: TaskPlan,
  { device, threads, precision, dislikes }: ModelOptions & { dislikes: Dislike[] },
  folder: TaskFolder,
  reporter: Reporter,
): Promise<Example[]> {
  const known = [...rows.train, ...kept].map(({ example }) => example);
  const all = passagesOfRows(known).filter(({ text }) => text.trim() !== '');
  if (formats.length === 0 || all.length === 0) return [];
  const passages = new Random(settings.seed).shuffled(all).slice(0, 2 * formats.length);
  const listener: Reporter = {
    ...silent,
    progress: (progress) =>
      reporter.progress(progress.unit === 'rows' ? { ...progress, activity: ACTIVITY } : progress),
  };

  // A task's folder is no project, so there the base model's name means the starter.
  const options = { project: folder.path, model: model.base.name, device, threads, precision };
  const writer = await QuestionWriter.open(options, listener);
  try {
    const rehearsed: Example[] = [];
    const request = { passages, formats, count: formats.length, known };
    for await (const written of writer.fromProse(request, listener)) {
      const { id, format, passage, question, answer = '', answerStart, distractors, components } = written;
      if (likingFor({ question, answer, passage }, dislikes) < 1) continue;
      rehearsed.push({ id, format, passage, question, answer, answerStart, distractors, components });
    }
    return rehearsed;
  } finally {
    await writer.close();
  }
}
