// The side bar, the Training page and the replay inspector, by keyboard alone, on tiny models.
import { exec } from 'node:child_process';
import { existsSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import type { Frame, Locator } from 'playwright-core';
import { expect, test } from 'vitest';
import { jsonLines, rowsAbout, taskAbout } from '../../harness/tasks';
import { writeTinyModel } from '../../harness/tiny-model';
import { learnTask } from '../../server/learning/run/learn-task';
import { baseModelOf } from '../../server/project/model/current-model';
import { Reviews } from '../../server/project/reviews/reviews';
import { learnedTasks, openTasks, replayRows } from '../../server/project/tasks/learned';
import { readUnfinished } from '../../server/project/tasks/unfinished';
import { silent } from '../../server/system/reporter';
import { hasCheckpoint } from '../../server/training/checkpoints';
import { scratch } from '../support/scratch';
import { describeInstalled } from './installed';
import { queueDataset } from './queue';

const HOSTILE = '<img src=x> [a](command:workbench.action.quit) $(bug)';
const SET = `it's "${HOSTILE}"`;
const TIDES = 'The pull of the Moon raises the tides twice in every day.';
const [model, otherModel] = [
  await writeTinyModel(scratch()),
  await writeTinyModel(scratch(), 't5'),
];

/** Two tasks, of which the second has pushed out the first, and a set that waits to be learned. */
async function prepare(project: string) {
  const quick = { project, model, device: 'cpu', threads: 1, batchSize: 4, beams: 1 } as const;
  const learn = (name: string, request: object) =>
    learnTask({ ...quick, name, data: [], replaySize: 12, ...request }, silent, () => undefined);
  const data = taskAbout('bridge', 16, 2, 12).map((row) => ({
    ...row,
    answer: `<img src=x> ${row.answer}`,
  }));
  await learn(HOSTILE, { data, epochs: 4, learningRate: 0.02 });
  const other = taskAbout('harbour', 16, 2, 12).map((row) => ({ ...row, question: '1 2 3 4 5 6' }));
  await learn('harbour', {
    data: other,
    epochs: 4,
    learningRate: 0.05,
    strategy: 'no-replay',
    lambda: 1e-4,
  });

  const reviews = new Reviews(project);
  for (const row of rowsAbout('city', 3)) {
    const question = { ...row, question: row.question!, score: -1, truncated: false };
    const { id } = (await reviews.suggest(question, 'one', SET))!.record;
    await reviews.decide({ id, status: 'accepted' }, 'one');
  }
}

/** `plain` leaves zero-width spaces in the editor's own widgets. */
const textOf = async (part: Locator) => (await part.innerText()).replaceAll('\u200b', '');

describeInstalled(
  'learning',
  {
    files: {
      'river.jsonl': jsonLines(taskAbout('river', 6000, 20, 3)),
      'quiz.csv':
        'question,answer\nWhat raises the tides?,the Moon\nWho wrote Hamlet?,Shakespeare\n',
      'tides.md': TIDES,
    },
    prepare,
  },
  (editor) => {
    const item = (text: string | RegExp) =>
      editor.workbench.page.locator('.sidebar').getByRole('treeitem').filter({ hasText: text });
    const names = async () => (await learnedTasks(editor.project)).map(({ name }) => name);
    const heading = (frame: Frame, name: string) => frame.getByRole('heading', { name }).waitFor();

    /** Tabs to a button of the page that has the focus, and presses it. */
    async function press(frame: Frame, name: string) {
      const button = frame.getByRole('button', { name, exact: true });
      await button.waitFor();
      for (let tabs = 0; !(await button.evaluate((it) => it.matches(':focus'))); tabs++) {
        if (tabs === 20) throw new Error(`Tab does not reach ${name}.`);
        await editor.workbench.page.keyboard.press('Tab');
      }
      await editor.workbench.page.keyboard.press('Enter');
    }

    test('starts no process until the side bar shows, and then lists the project as text', async () => {
      const { workbench } = editor;
      // The log shows once the extension is active and the editor has registered its channel.
      const log = workbench.page.locator('.part.panel .monaco-editor');
      await expect
        .poll(() => workbench.type('Unified QG: Show Log').then(() => log.count()), {
          interval: 2000,
        })
        .toBeGreaterThan(0);
      expect(editor.processes()).toEqual([]);
      await workbench.type('View: Toggle Panel Visibility');

      await workbench.type('View: Show Unified QG');
      expect(await textOf(item('got worse'))).toContain(HOSTILE);
      expect(await textOf(item('3 accepted questions to learn'))).toContain(SET);
      await item(/harbour.*loss \d+\.\d\d on 12 test rows/).waitFor();
      await item('Device: cpu').waitFor();
      await workbench.page.locator('.statusbar').getByText('3 to learn').waitFor();
      expect(editor.processes('server.js')).toHaveLength(1);

      await item('got worse').hover({ position: { x: 80, y: 10 } });
      const tooltip = workbench.page.locator('.monaco-hover', { hasText: '16 training rows' });
      expect(await textOf(tooltip)).toContain(HOSTILE);
      for (const part of [tooltip, item('got worse')])
        expect(await part.locator('img, a[data-href], .codicon-bug').count()).toBe(0);
      await workbench.page.mouse.move(800, 400);
    });

    test('points out the task that got worse, and rolls back beside it', async () => {
      const { workbench } = editor;
      await workbench.type('Unified QG: Show Learned Tasks');
      const page = await workbench.frameOf('training');
      expect(await page.locator('.setbacks').innerText()).toContain(
        `${HOSTILE} got worse. Loss went from`,
      );
      expect(await page.locator('.heat .setback').count()).toBe(1);
      expect(await page.locator('.sample dt', { hasText: /Before|After/ }).count()).toBe(12);
      await page
        .getByRole('img', { name: /^Penalty/ })
        .locator('canvas')
        .waitFor();
      expect(await page.locator('img, a').count()).toBe(0);
      expect(await workbench.audit(page, 'training')).toEqual([]);

      const weights = (await openTasks(editor.project))[0]!.folder.model;
      renameSync(weights, `${weights}-away`);
      await workbench.type('Unified QG: Show Learned Tasks');
      await page
        .locator('.setbacks', { hasText: 'cannot be rolled back: that needs the weights' })
        .waitFor();
      renameSync(`${weights}-away`, weights);
      await workbench.type('Unified QG: Show Learned Tasks');
      await press(page, 'Roll Back');
      await workbench.page.getByRole('dialog').getByText('Roll back "harbour"?').waitFor();
      await workbench.page.keyboard.press('Enter');
      await heading(page, `Task 1: ${HOSTILE}`);
      expect(await names()).toEqual([HOSTILE]);
    });

    test('explains the replay rows, and excludes and pins with single keys', async () => {
      const { workbench, project } = editor;
      const { keyboard } = workbench.page;
      const before = (await replayRows(project)).map(({ id }) => id);
      await workbench.type('View: Close All Editors');
      await workbench.type('Unified QG: Inspect Replay Set');
      const page = await workbench.frameOf('replay');
      await page.locator('main[aria-busy=false] article .token').first().waitFor();
      expect(await page.getByRole('article').first().innerText()).toContain('<img src=x>');
      expect(await page.locator('img, a').count()).toBe(0);

      // The second of these takes the first back, though the page has not heard of that yet.
      await page.evaluate(
        `for (const key of 'xx') dispatchEvent(new KeyboardEvent('keydown', { key }))`,
      );
      for (const key of ['x', 'j', 'p']) await keyboard.press(key);
      await item('11 rows, 1 pinned, 1 excluded').waitFor();
      expect((await replayRows(project)).map(({ id }) => id)).toEqual(before.slice(1));
      for (let row = 0; row < 9; row++) await keyboard.press('j');
      await page.getByText('11–12 of 12').waitFor();
      await keyboard.press('k');
      await page.getByText('1–10 of 12').waitFor();
      await page.locator('main[aria-busy=false]').evaluate(() => scrollTo(0, 0));
      expect(await workbench.audit(page, 'replay')).toEqual([]);
      await workbench.type('View: Close All Editors');
    });

    test('follows a copied command, which respects the exclusion', async () => {
      const { workbench } = editor;
      await workbench.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
      await workbench.type('Unified QG: Train Next Task');
      await workbench.pick('Copy Training Command');
      await workbench.pick('Copy: train');
      const page = await workbench.frameOf('training');
      await page.getByText('Waiting for the copied command').waitFor();
      const line = await workbench.page.evaluate(() => navigator.clipboard.readText());
      expect(line).toContain(editor.extension);

      await promisify(exec)(line, { cwd: scratch() });
      await heading(page, `Task 2: ${SET}`);
      expect((await learnedTasks(editor.project))[1]!.rows).toMatchObject({
        train: 3,
        replayed: 11,
      });
      await item('accepted questions to learn').waitFor({ state: 'detached' });
    });

    test('queues a dataset, draws its run live, cancels it, and sizes it to a budget', async () => {
      const { workbench, project } = editor;
      await queueDataset(editor, 'river.jsonl');
      await item('river.jsonl').waitFor();

      await workbench.type('Unified QG: Train Next Task');
      await workbench.choice(/6,000 rows.*About \d+ .* GB of memory/).waitFor();
      await workbench.input.press('Enter');
      const page = await workbench.frameOf('training');
      await page.getByText(/Up to \d.* left/).waitFor();
      await page.getByRole('img', { name: /^Loss/ }).waitFor();
      await workbench.notification(/Learning "river".*left in all/).waitFor();
      await workbench.screenshot('training live');
      expect(await workbench.violations(page)).toEqual([]);
      await page.getByText(/: \d{2,} of \d+ steps/).waitFor();
      await press(page, 'Cancel');
      await page.getByText('The run of "river" was stopped').waitFor();

      await page.getByText(/It goes on from step \d+, in epoch 1/).waitFor();

      // Giving it up deletes nothing while the author can still back out.
      const giveUp = async () => {
        await workbench.type('Unified QG: Train Next Task');
        await workbench.page
          .getByRole('dialog')
          .getByRole('button', { name: 'Give It Up' })
          .click();
        await workbench.choice('Set a Time Budget').waitFor();
      };
      await giveUp();
      await workbench.input.press('Escape');
      expect(hasCheckpoint((await readUnfinished(project))!.folder)).toBe(true);
      await giveUp();
      await workbench.pick('Set a Time Budget');
      await workbench.asked('how many minutes');
      await workbench.input.fill('0.0001');
      await workbench.input.press('Enter');
      await workbench.choice('16 of 6,000 rows').waitFor();
      await workbench.screenshot('estimate');
      await workbench.input.press('Enter');
      await heading(page, 'Task 3: river');
      await page.getByText('of 6,000, to fit').waitFor();
      await item('river.jsonl').waitFor({ state: 'detached' });
      await workbench.notification('Learned "river" from 16 rows').waitFor();
    });

    test('asks before it queues a learned dataset, and has its page back after a reload', async () => {
      const { workbench } = editor;
      await queueDataset(editor, 'river.jsonl');
      const dialog = workbench.page.getByRole('dialog');
      await dialog.getByText('is learned already, as "river"').waitFor();
      // A page may take the focus from the dialog, and a key with it.
      await dialog.getByRole('button', { name: 'Cancel' }).click();
      await dialog.getByText('is learned already').waitFor({ state: 'hidden' });
      await Promise.all([
        workbench.page.waitForEvent('load'),
        workbench.type('Developer: Reload Window'),
      ]);
      await heading(await workbench.frameOf('training'), 'Task 3: river');
    });

    test('rebuilds on another model, though a page takes the focus from its picker', async () => {
      const { workbench, project } = editor;
      await workbench.type('Unified QG: Rebuild on Another Model');
      await workbench.choice('Another T5 model').waitFor();
      const page = await workbench.frameOf('training');
      await page.evaluate('focus()');
      await workbench.until(page, 'document.hasFocus()');
      await workbench.pick('Another T5 model');
      await workbench.asked('A Hugging Face name');
      await workbench.input.fill(otherModel);
      await workbench.input.press('Enter');
      await workbench.pick(`Rebuild on ${basename(otherModel)}`);
      await workbench.notification('Rebuilt 3 tasks').waitFor({ timeout: 180_000 });
      expect(await baseModelOf(project)).toBe(otherModel);
      expect(await names()).toEqual([HOSTILE, SET, 'river']);
    });

    test("asks for an old quiz's documents, and learns it on their passages", async () => {
      const { workbench, project } = editor;
      await queueDataset(editor, 'quiz.csv');
      await item('quiz.csv').waitFor();
      await workbench.type('Unified QG: Train Next Task');
      await workbench.pick('Find Them in a Document');
      await expect.poll(() => workbench.input.inputValue()).toContain(project);
      await workbench.choosePath(join(project, 'tides.md'), 'tides.md');
      await workbench.choice('Set a Time Budget').waitFor();
      await workbench.input.press('Enter');
      await heading(await workbench.frameOf('training'), 'Task 4: quiz');
      expect(await replayRows(project, 'quiz')).toMatchObject([{ passage: TIDES }]);
    });

    test('opens the sample from the walkthrough', async () => {
      const { workbench, project } = editor;
      await workbench.type('View: Close All Editors');
      await workbench.type('Welcome: Open Walkthrough');
      await workbench.input.fill('Unified QG');
      await workbench.pick('Get Started with Unified QG');
      const button = workbench.page
        .locator('.gettingStartedContainer')
        .getByRole('button', { name: 'Open the Sample', exact: true });
      // The walkthrough's own page may take the focus as it loads, and the key with it.
      const opened = () => existsSync(join(project, 'unified-qg-sample'));
      await expect.poll(() => opened() || button.press('Enter'), { interval: 2000 }).toBe(true);
      await item('yes-no.jsonl').waitFor();
      await expect.poll(() => workbench.editorText()).toContain('Panama Canal');
      expect(existsSync(join(project, 'unified-qg-sample/facts.jsonl'))).toBe(true);
      await workbench.screenshot('walkthrough');
    });
  },
);
