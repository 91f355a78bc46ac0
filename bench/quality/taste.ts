// Whether one click teaches a taste. A scripted author decides on the starter's first 60 questions
// by a rule, and trains. The rule is then counted on the other documents, before and after.
// Usage: tsx bench/quality/taste.ts DOCUMENTS WORK RULE CLI [MODEL], after a keep-rate run named
// `starter` in WORK. The same folder goes on after a stop.
import { mkdirSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { learnTask } from '../../server/learning/run/learn-task';
import { Reviews } from '../../server/project/reviews/reviews';
import { learnedTasks, questionsToLearn } from '../../server/project/tasks/learned';
import type { Question } from '../../server/records/question';
import { dislikeText } from '../../server/records/taste';
import { silent } from '../../server/system/reporter';
import { atMost } from '../checks';
import { COUNT, questionsIn, writeRun } from '../keep-rate/runs';

const DECISIONS = 60;
const FIGURE =
  /\d|\b(one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand|million)\b/i;
const MONTH =
  /January|February|March|April|May|June|July|August|September|October|November|December/;

/** What each author rejects. */
const RULES: Record<string, (question: Question) => boolean> = {
  figures: ({ answer = '' }) => FIGURE.test(answer) || MONTH.test(answer),
  names: ({ question }) => /\s[A-Z][a-z]/.test(question),
  echoes: ({ question, answer = '' }) => {
    const asked = question.toLowerCase().split(/[^a-z]+/);
    return (answer.toLowerCase().match(/[a-z]{5,}/g) ?? []).some((word) => asked.includes(word));
  },
};

async function main(documents: string, work: string, rule: string, cli: string): Promise<void> {
  const rejects = RULES[rule]!;
  const unseen = readdirSync(documents);
  const reviewed = unseen.splice(0, DECISIONS / COUNT);
  const project = resolve(work, rule);
  mkdirSync(project, { recursive: true });

  if ((await learnedTasks(project)).length === 0) {
    const logs = new Reviews(project);
    for (const question of reviewed.flatMap((name) => questionsIn(work, 'starter', name))) {
      const review = await logs.suggest({ ...question, source: undefined }, 'script');
      const status = rejects(question) ? 'rejected' : 'accepted';
      if (review) await logs.decide({ id: review.record.id, status }, 'script');
    }
    const data = await questionsToLearn(project);
    const request = { project, name: rule, data, model, device: 'cpu', threads: 1 } as const;
    await learnTask(request, silent, () => undefined);
  }
  const [task] = await learnedTasks(project);
  console.log(task!.rows, (task!.dislikes ?? []).map(dislikeText));

  for (const name of unseen) writeRun(join(documents, name), work, rule, cli, project);
  const [before, after] = ['starter', rule].map((build) => {
    const questions = unseen.flatMap((name) => questionsIn(work, build, name));
    const count = questions.filter(rejects).length;
    console.log(`${build}: ${count} of ${questions.length} would be rejected`);
    return count / questions.length;
  });
  atMost(0.5, 'of the share before', after! / before!);
}

const [documents, work, rule = '', cli, model] = process.argv.slice(2);
if (!documents || !work || !cli || !(rule in RULES)) {
  throw new Error(`Give two folders, a rule (${Object.keys(RULES).join(', ')}) and a cli.js.`);
}
void main(documents, work, rule, cli);
