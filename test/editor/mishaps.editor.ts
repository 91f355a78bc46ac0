// Quick fingers, reloads, renamed files and edited datasets: none may cost the author anything.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Frame } from 'playwright-core';
import { expect, test } from 'vitest';
import { writeTinyModel } from '../../harness/tiny-model';
import { readProse } from '../../server/datasets/documents';
import { locateModel } from '../../server/models/hub/locate';
import { Reviews } from '../../server/project/reviews/reviews';
import { SMALL_MODEL } from '../../server/records/options';
import { silent } from '../../server/system/reporter';
import { suggestion } from '../project/questions';
import { textUnder } from '../support/learning';
import { scratch } from '../support/scratch';
import { describeInstalled } from './installed';
import { ISLAND } from './island';

const { lighthouse, ferry, trees } = ISLAND;
const impossible = (id: string) => ({ id, question: 'Who?', answers: [], is_impossible: true });
const answered = { id: 'ok', question: 'When?', answers: [{ text: '1874' }] };
const model = await writeTinyModel(scratch());

const project = {
  files: {
    'notes.md': [lighthouse, ferry, trees].join('\n\n'),
    'squad.json': JSON.stringify({
      data: [
        {
          paragraphs: [
            { context: lighthouse, qas: [impossible('q1'), answered, impossible('q2')] },
          ],
        },
      ],
    }),
    'quiz.csv':
      'text,Frage,Lösung,"Falsch, eins","Falsch, zwei"\nNo passage.,Wann?,1974,1975,1976\n',
  },
  settings: { 'unifiedQg.model': model, 'unifiedQg.check': false },
  async prepare(folder: string) {
    await locateModel(SMALL_MODEL, { weights: true, reporter: silent });
    const reviews = new Reviews(folder);
    const outside = {
      text: 'The secret was 1931.',
      source: { file: join(scratch(), 'secret.md') },
    };
    for (const [at, { text, source }] of [
      ...(await readProse(join(folder, 'notes.md'))),
      outside,
    ].entries()) {
      const { 0: answer, index: answerStart } = /\d+/.exec(text)!;
      const question = `Question ${at + 1}?`;
      await reviews.suggest(
        suggestion({ passage: text, source, answer, answerStart, question }),
        'one',
      );
    }
  },
};

describeInstalled('mishaps', project, (editor) => {
  let frame: Frame;
  const press = async (...keys: string[]) => {
    for (const key of keys) await editor.workbench.page.keyboard.press(key);
  };
  const shows = (selector: string, text: string | RegExp) =>
    frame.locator(selector).filter({ hasText: text }).first().waitFor();
  const saved = async () => (await new Reviews(editor.project).list()).reviews;
  const statuses = () => saved().then((all) => all.map(({ status }) => status[0]).join(''));
  const choose = async (question: string) => {
    await frame.getByRole('listbox').getByText(question).click();
    await shows('article h2', question);
  };
  const agree = (button: string) =>
    editor.workbench.page
      .locator('.monaco-dialog-box')
      .getByRole('button', { name: button })
      .click();

  test('keys that follow an undo at once decide the questions that it brings back', async () => {
    await editor.workbench.type('Unified QG: Review Questions');
    frame = await editor.workbench.frameOf('review');
    await shows('article h2', 'Question 1?');
    // In one go, so that no reply can come between two of them.
    await frame.evaluate(`(async () => {
      for (const key of 'rauuar') {
        document.body.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
        await Promise.resolve().then().then();
      }
    })()`);
    await expect.poll(statuses).toBe('arpp');
    await shows('.said', 'Rejected: Question 2?');
  });

  test('a reload keeps the page and its half-typed edit', async () => {
    const { workbench } = editor;
    await choose('Question 3?');
    await press('e');
    await workbench.page.keyboard.type(' And half a th');
    await Promise.all([
      workbench.page.waitForEvent('load'),
      workbench.type('Developer: Reload Window'),
    ]);
    frame = await workbench.frameOf('review');
    const field = frame.getByRole('textbox', { name: 'Question' });
    expect(await field.inputValue()).toBe('Question 3? And half a th');
    await field.press('Escape');
    await shows('article h2', 'Question 3?');
    await frame.getByRole('button', { name: /^All/ }).click();
  });

  test('G leaves no gap, and Top Up cannot be clicked while questions are written', async () => {
    await choose('Question 3?');
    await press('g');
    await frame.locator('button:disabled', { hasText: 'Top Up' }).waitFor();
    await expect.poll(statuses).toBe('arrpp');
    await shows('.filter', 'Rejected 2');
    // The tally is sent before the sets are.
    await editor.workbench.page.waitForTimeout(1500);
    await shows('button:enabled', 'Top Up 1');
  });

  test('a source is followed when it is renamed here, and located when it is moved elsewhere', async () => {
    const { workbench, project } = editor;
    const files = async () => (await saved())[0]!.record.source!.file;
    await workbench.page
      .getByRole('treeitem', { name: 'notes.md' })
      .click({ modifiers: ['ControlOrMeta'] });
    await press('F2');
    const name = workbench.page.locator('.explorer-folders-view input');
    await name.fill('chapter.md');
    await name.press('Enter');
    await expect.poll(files).toBe('chapter.md');

    renameSync(join(project, 'chapter.md'), join(project, 'moved.md'));
    await choose('Question 1?');
    await frame.getByRole('button', { name: 'Locate' }).click();
    await expect.poll(() => workbench.input.inputValue()).toContain(project);
    await workbench.choosePath(join(project, 'moved.md'), 'moved.md');
    await expect.poll(files).toBe('moved.md');
  });

  test('a changed passage shows what changed, and a deleted one opens no other', async () => {
    const { workbench, project } = editor;
    writeFileSync(
      join(project, 'moved.md'),
      [lighthouse.replace('1874', '1875'), trees].join('\n\n'),
    );
    await choose('Question 2?');
    await shows('.changed', 'no longer in its source');
    await press('o');
    const toast = workbench.notification('no longer in moved.md');
    await toast.waitFor();
    expect(await workbench.page.locator('.tab', { hasText: 'moved.md' }).count()).toBe(0);
    const [covering, button] = [
      await toast.boundingBox(),
      await frame.getByRole('button', { name: 'Undo' }).boundingBox(),
    ];
    expect(button!.y + button!.height).toBeLessThan(covering!.y - 200);

    await choose('Question 1?');
    await shows('.changed del', /^1874$/);
    await shows('.changed ins', /^1875$/);
    await workbench.screenshot('review difference');
    await press('c');
    await expect.poll(() => frame.getByLabel('Answer', { exact: true }).inputValue()).toBe('');
    await press('Escape');
  });

  test('a question from outside the project is shared on request', async () => {
    const logs = () => textUnder(join(editor.project, '.uqg/reviews'));
    await choose('Question 4?');
    expect(logs()).not.toContain('secret');
    await editor.workbench.screenshot('review not shared');
    await frame.getByRole('button', { name: 'Not shared' }).click();
    await agree('Share');
    await expect.poll(logs).toContain('The secret was');
  });

  test('a set is renamed, a source forgotten, and the set deleted', async () => {
    const { workbench, project } = editor;
    await workbench.type('Unified QG: Rename Set');
    await workbench.asked('Name the set');
    await workbench.input.fill('exam');
    await workbench.input.press('Enter');
    await expect.poll(() => frame.getByLabel('Set', { exact: true }).inputValue()).toBe('exam');

    await workbench.type('Unified QG: Forget Source');
    await workbench.pick('moved.md');
    await agree('Delete');
    await workbench.notification('Deleted 4 questions').waitFor();
    await shows('.filter', 'All 1');
    await expect.poll(() => frame.getByRole('listbox').getByRole('option').count()).toBe(1);
    await workbench.type('Unified QG: Delete Set');
    await agree('Delete');
    await shows('.empty', 'No questions yet');
    expect(textUnder(join(project, '.uqg'))).not.toMatch(/secret|lighthouse/);
  });

  test('each skipped row of a one-line file is a Problem, which goes when that row is edited', async () => {
    const { workbench, project } = editor;
    await workbench.type('View: Close All Editors');
    await workbench.openFile('squad.json');
    await workbench.type('Unified QG: Encode Dataset File');
    await workbench.frameOf('inspector');
    await workbench.type('Problems: Focus on Problems View');
    const problems = workbench.page.locator('.markers-panel .marker-message-line');
    const columnOf = (id: string) =>
      readFileSync(join(project, 'squad.json'), 'utf8').indexOf(`{"id":"${id}"`) + 1;
    const listed = (id: string, shift = 0) =>
      expect.stringMatching(new RegExp(`"${id}".*Ln 1, Col ${columnOf(id) + shift}\\]`));
    await expect.poll(() => problems.allTextContents()).toEqual([listed('q1'), listed('q2')]);

    await problems.first().click();
    await workbench.page.locator('.statusbar').getByText('(1 selected)').waitFor();
    await workbench.type('View: Focus First Editor Group');
    await workbench.page.locator('.monaco-editor.focused[data-uri$="/squad.json"]').waitFor();
    await press('ArrowRight');
    await workbench.page.keyboard.type('  ');
    await expect.poll(() => problems.allTextContents()).toEqual([listed('q2', 2)]);
    await workbench.type('File: Revert File');
    await workbench.type('View: Close All Editors');
  });

  test('columns are chosen once, though their names have commas and one part is None', async () => {
    const { workbench } = editor;
    await workbench.openFile('quiz.csv');
    await workbench.type('Unified QG: Choose Dataset Columns');
    for (const [part, column] of [
      ['passage', 'None'],
      ['question', 'Frage'],
      ['answer', 'Lösung'],
    ]) {
      await workbench.asked(`holds the ${part}`);
      await workbench.pick(new RegExp(column!));
    }
    await workbench.asked('hold options');
    for (const column of ['Falsch, eins', 'Falsch, zwei']) await workbench.choice(column).click();
    await workbench.input.press('Enter');
    await workbench.pick('Only the wrong options');
    await workbench.notification('are remembered').waitFor();
    await workbench.type('Unified QG: Encode Dataset File');
    const row = await (await workbench.frameOf('inspector')).getByRole('article').innerText();
    expect(row).toMatch(/Distractor: 1975.*Distractor: 1976/s);
    expect(row).not.toContain('No passage');
  });
});
