// How soon the review page opens, and shows a decision as saved, in a real workbench.
// Usage: npm run build && npx tsx bench/editor/review.ts [QUESTIONS]
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Frame } from 'playwright-core';
import { CodeServer } from '../../harness/editor/code-server';
import { findPrograms, PROGRAMS_NEEDED } from '../../harness/editor/programs';
import { Workbench } from '../../harness/editor/workbench';
import { packVsix } from '../../scripts/vsix';
import { type QuestionEntry, stampBy } from '../../server/project/reviews/entry';
import { ReviewLogs } from '../../server/project/reviews/log';
import { sample } from '../data';
import { temporaryFolder } from '../python';

const QUESTIONS = Number(process.argv[2] ?? 20_000);
const DECISIONS = Math.min(100, QUESTIONS);

/** Runs in the page: the milliseconds from the next key to the first frame with its row saved. */
const TIME_NEXT_KEY = `void (window.timed = new Promise((resolve) => {
  const row = document.querySelector('[aria-selected=true]');
  let pressed;
  addEventListener('keydown', (event) => (pressed = event.timeStamp), { once: true, capture: true });
  new MutationObserver((_, observer) => {
    if (!row.matches('.accepted, .rejected')) return;
    observer.disconnect();
    requestAnimationFrame(() => resolve(performance.now() - pressed));
  }).observe(row, { attributes: true });
}))`;

/** SQuAD's rows as suggestions, each with a check and three alternatives. */
async function fill(project: string): Promise<void> {
  const examples = await sample('squad/train.json', QUESTIONS);
  const entries = Array.from({ length: QUESTIONS }, (_, at): QuestionEntry => {
    const { passage, question = '', answer = '', answerStart } = examples[at % examples.length]!;
    const agrees = at % 4 > 0;
    const check = { passed: agrees, reader: 'seq2seq' as const, predicted: answer, agrees };
    return {
      ...stampBy('bench'),
      type: 'question',
      set: 'default',
      origin: 'model',
      record: { format: 'extractive', passage, question, answer, answerStart, distractors: [] },
      check,
      alternatives: [1, 2, 3].map((rank) => ({ question: `${question} (${rank})`, check })),
    };
  });
  await new ReviewLogs(project).append(entries, 'shared');
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return Math.round(performance.now() - started);
}

async function measure(workbench: Workbench): Promise<Record<string, number>> {
  const { keyboard } = workbench.page;
  let frame!: Frame;
  const shown = (selector: string, text = ''): Promise<unknown> =>
    workbench.until(
      frame,
      `document.querySelector('${selector}')?.textContent.includes('${text}')`,
    );
  const open = async (): Promise<number> => {
    await workbench.type('Unified QG: Review Questions');
    return timed(async () => {
      frame = await workbench.frameOf('review');
      await shown('article h2');
    });
  };
  const key = (name: string, selector: string, text: string): Promise<number> =>
    timed(() => keyboard.press(name).then(() => shown(selector, text)));

  // The first opening also starts the server, and reads the logs.
  const firstOpening = await open();
  await workbench.type('View: Close Editor');
  await workbench.page.locator('iframe.webview').waitFor({ state: 'detached' });
  const laterOpening = await open();

  await frame.locator('[role=listbox]:focus').waitFor();
  const decisions: number[] = [];
  for (let made = 0; made < DECISIONS; made++) {
    await frame.evaluate(TIME_NEXT_KEY);
    await keyboard.press(made % 3 === 0 ? 'r' : 'a');
    decisions.push(await frame.evaluate<number>('window.timed'));
    // An author's pace varies, so that the editor's refreshes fall between some keys and not others.
    await workbench.page.waitForTimeout(100 + 100 * (made % 5));
  }
  decisions.sort((a, b) => a - b);
  const decision = (share: number): number =>
    Math.round(decisions[Math.ceil(share * decisions.length) - 1]!);

  return {
    firstOpening,
    laterOpening,
    medianDecision: decision(0.5),
    decision95: decision(0.95),
    slowestDecision: decision(1),
    acceptAllPassed: await key('Shift+A', '.said', ' questions.'),
    undoAll: await key('u', '.said', 'Undone'),
  };
}

async function main(): Promise<void> {
  const programs = findPrograms();
  if (!programs) throw new Error(`This benchmark needs ${PROGRAMS_NEEDED}.`);
  const folder = temporaryFolder();
  const project = join(folder, 'project');
  const editor = new CodeServer(programs, join(folder, 'editor'));
  try {
    await mkdir(project);
    await writeFile(join(project, 'notes.md'), '');
    await fill(project);
    await editor.install(await packVsix(folder));
    const { page, host } = await editor.start();
    const workbench = new Workbench(page);
    await workbench.openFolder(host, project);
    // The workbench goes on starting for some seconds after it shows.
    await page.waitForTimeout(10_000);
    console.log({ questions: QUESTIONS, milliseconds: await measure(workbench) });
  } finally {
    await editor.stop();
  }
}

void main();
