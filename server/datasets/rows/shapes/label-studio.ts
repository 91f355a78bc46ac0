import { type Fields, type InnerRows, isFields } from '../../row';
import { listIn } from '../cell';
import { columnsOf } from '../columns';

/**
 * A task of Label Studio's full export: its `data`, and what people marked or typed. Its
 * `predictions` are a model's, and are not read.
 */
export function labelStudioRows(task: Fields): InnerRows | undefined {
  const { id, data, annotations = task.completions ?? (task.predictions && []) } = task;
  if (!isFields(data) || !Array.isArray(annotations)) return undefined;
  const questions = new Map<unknown, Fields[]>();
  for (const annotation of annotations.filter(isFields)) {
    if (annotation.was_cancelled === true) continue;
    const results = listIn(annotation.result).filter(isFields);
    const typed = new Map(results.filter(isQuestion).map((one) => [one.id, textsOf(one)[0]]));
    const answers = results.filter((result) => !isQuestion(result));
    // Ratings and comments are results too, so the answers are the spans or those named for it.
    const named = answers.filter((result) => /answer/i.test(String(result.from_name)));
    const spans = answers.filter(({ value }) => isFields(value) && 'start' in value);
    for (const question of typed.values()) questions.set(question, questions.get(question) ?? []);
    for (const result of named.length > 0 ? named : spans) {
      // A question that was typed for one span has that span's id.
      const question = typed.get(result.id) ?? typed.values().next().value;
      const start = isFields(result.value) ? result.value.start : undefined;
      if (!questions.has(question)) questions.set(question, []);
      questions.get(question)!.push(...textsOf(result).map((text) => ({ text, start })));
    }
  }
  const members = [...questions].map(([question, answers]) => ({
    ...(question !== undefined && { question }),
    // What a person marked comes before an answer that the task was made with.
    ...(answers.length > 0 && { answer: answers }),
  }));
  return { shared: { id, ...data }, members };
}

function isQuestion({ type, from_name: name }: Fields): boolean {
  return type === 'textarea' && 'question' in columnsOf([String(name)]).parts;
}

function textsOf({ value }: Fields): unknown[] {
  return isFields(value) ? listIn(value.choices ?? value.text) : [];
}
