import { basename } from 'node:path';
import { table } from '../cli/tables';
import type { ReplayRow, TaskScores, TaskSummary } from '../learning/task';

const NO_TASKS = 'This project has learned no task yet. Run Train Next Task.\n';
const LABEL_WIDTH = 'distractor: '.length;

/** Every task, the latest first, with the scores of the model that it left. */
export function tasksText(tasks: TaskSummary[]): string {
  if (tasks.length === 0) return NO_TASKS;
  const sections = tasks.map((task, index) => {
    const { rows, testLossBefore: before } = task;
    const after = task.scores.find((scores) => scores.task === task.name)?.loss;
    return [
      heading(`Task ${index + 1}: ${task.name}`),
      field(
        'learned',
        `${new Date(task.learnedAt).toLocaleString()}, in ${Math.round(task.seconds)} s on ${task.device}`,
      ),
      field(
        'rows',
        `${rows.train} train, ${rows.dev} dev, ${rows.test} test; ${rows.replayed} replayed, ${rows.kept} kept`,
      ),
      field('epochs', `${task.epochs}; the weights are those of epoch ${task.bestEpoch}`),
      field(
        'strategy',
        `${task.strategy}; similarity ${task.similarity.toFixed(3)}, λ ${Number(task.lambda.toPrecision(3))}`,
      ),
      ...(before !== undefined && after !== undefined
        ? [field('test loss', `${before.toFixed(3)} before, ${after.toFixed(3)} after`)]
        : []),
      '',
      scoresText(task.scores),
    ].join('\n');
  });
  return `${sections.reverse().join('\n\n\n')}\n`;
}

/** Few enough columns to fit beside another editor. Samples stand in where BLEU would be noise. */
function scoresText(scores: TaskScores[]): string {
  const rows = scores.map(({ task, rows: count, loss, bleu4, rougeL }) => [
    task,
    count,
    loss?.toFixed(3),
    bleu4?.toFixed(2),
    rougeL?.toFixed(2),
  ]);
  const samples = scores
    .filter(({ bleu4, samples: some }) => bleu4 === undefined && some.length > 0)
    .flatMap(({ task, samples: some }) => [
      `${task} has too few test rows for BLEU. Samples:`,
      ...some.map(
        ({ reference, generated }) => `${field('wanted', reference)}\n${field('wrote', generated)}`,
      ),
    ]);
  return [table(['task', 'test rows', 'loss', 'BLEU-4', 'ROUGE-L'], rows), ...samples].join('\n\n');
}

export function replayText(tasks: string[], rows: ReplayRow[]): string {
  if (tasks.length === 0) return NO_TASKS;
  const sections = tasks.map((task) => {
    const kept = rows.filter((row) => row.task === task);
    const count = `${kept.length} ${kept.length === 1 ? 'row' : 'rows'}`;
    return [heading(`Replay set of ${task}: ${count}, hardest first`), ...kept.map(rowText)].join(
      '\n\n',
    );
  });
  const legend = "These rows are mixed into later tasks. Difficulty is the model's loss per token.";
  return `${legend}\n\n${sections.join('\n\n\n')}\n`;
}

function rowText(row: ReplayRow, index: number): string {
  const { difficulty, format, origin, source } = row;
  const place =
    source && `${basename(source.file)}${source.line === undefined ? '' : `:${source.line}`}`;
  const facts = [`difficulty ${difficulty.toFixed(3)}`, format, origin, place].filter(Boolean);
  return [
    `${index + 1}. ${facts.join(' · ')}`,
    field('question', row.question ?? ''),
    field('answer', row.answer ?? ''),
    ...row.distractors.map((distractor) => field('distractor', distractor)),
    ...(row.passage ? [field('passage', row.passage)] : []),
  ].join('\n');
}

function heading(text: string): string {
  return `${text}\n${'='.repeat(text.length)}`;
}

function field(label: string, text: string): string {
  return `  ${`${label}:`.padEnd(LABEL_WIDTH)}${text.replace(/\s+/g, ' ').trim()}`;
}
