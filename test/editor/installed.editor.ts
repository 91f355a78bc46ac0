// The packaged extension in a real workbench, with real flan-t5-small weights.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { packVsix } from '../../scripts/vsix';
import { locateModel } from '../../server/models/hub/locate';
import { SMALL_MODEL } from '../../server/options';
import { replayRows } from '../../server/project/learned';
import { Reviews } from '../../server/project/reviews';
import { silent } from '../../server/reporter';
import { scratch } from '../support/scratch';
import { CodeServer } from './code-server';
import { findPrograms } from './programs';
import { Workbench } from './workbench';

const NOTES = `# The lighthouse

The lighthouse on Skerry Point was built in 1874 by Margaret Holt. Its lamp burned
paraffin until 1931, when **electricity** reached the island. Three keepers lived in
the cottage below the tower, and a boat brought their supplies from Port Ellen.
`;
const MARKUP = '<img src=x> [Who](command:workbench.action.quit) built the lighthouse?';

const row = (fields: object) =>
  JSON.stringify({ format: 'extractive', distractors: [], ...fields });
const BRIDGE = {
  passage: 'The bridge opened in 1931.',
  answer: '1931',
  question: 'When did it open?',
};
const ROWS = [
  row({ ...BRIDGE, split: 'train' }),
  '{"passage": "broken',
  row({
    passage: 'Dvořák wrote <b>nine</b> symphonies.',
    answer: 'nine',
    question: 'How many did he write?',
  }),
  row({
    passage: `${'The tide came in. '.repeat(200)}It left a whale.`,
    answer: 'a whale',
    question: 'What did it leave?',
  }),
  row({ ...BRIDGE, format: 'multichoice', distractors: ['1874', '1902'], split: 'test' }),
  ...Array.from({ length: 30 }, (_, n) =>
    row({ passage: `Pier ${n} is old.`, answer: `Pier ${n}`, question: 'What is old?' }),
  ),
];

const programs = findPrograms('The tests of the installed extension');

describe.runIf(programs)('the installed extension', () => {
  let editor: CodeServer;
  let workbench: Workbench;
  let project: string;

  beforeAll(async () => {
    project = scratch();
    mkdirSync(join(project, '.vscode'));
    const settings = {
      'unifiedQg.model': SMALL_MODEL,
      'unifiedQg.count': 4,
      'unifiedQg.formats': ['extractive', 'multichoice'],
    };
    writeFileSync(join(project, '.vscode/settings.json'), JSON.stringify(settings));
    writeFileSync(join(project, 'notes.md'), NOTES);
    writeFileSync(join(project, 'rows.jsonl'), ROWS.join('\n'));
    writeFileSync(join(project, 'odd.csv'), 'alpha,beta,gamma\nWho sang?,Ada sang at dawn.,Ada\n');
    await locateModel(SMALL_MODEL, { weights: true, reporter: silent });

    editor = new CodeServer(programs!, scratch());
    await editor.install(await packVsix(scratch()));
    const { page, host } = await editor.start();
    workbench = new Workbench(page);
    await workbench.openFolder(host, project);
  });
  afterAll(() => editor?.stop());
  beforeEach(({ onTestFailed, task }) =>
    onTestFailed(() => workbench.screenshot(`failed ${task.name}`)),
  );

  test('selects, generates, reviews, trains and shows the replay set', async () => {
    const { page, webview } = workbench;
    await workbench.openFile('notes.md');
    await workbench.run('Unified QG: Generate Questions from Selection');
    await workbench.notification('Nothing is selected').waitFor();

    await workbench.openFile('notes.md');
    await page.keyboard.press('ControlOrMeta+A');
    await workbench.run('Unified QG: Generate Questions from Selection');
    const cards = webview.getByRole('article');
    await cards.nth(3).waitFor({ timeout: 300_000 });
    await webview.locator('main[aria-busy=false]').waitFor();
    const [first, second, third] = [cards.nth(0), cards.nth(1), cards.nth(2)];
    const suggested = await first.getByRole('heading').innerText();
    expect(suggested).toMatch(/\w+ \w+/);
    expect(await first.locator('.answer').innerText()).toContain(
      await first.locator('mark').innerText(),
    );

    await first.getByRole('button', { name: 'Accept' }).click();
    await second.getByRole('button', { name: 'Edit' }).click();
    await second.getByLabel('Question').fill(' ');
    await second.getByRole('button', { name: 'Save and Accept' }).click();
    await second.getByText('The question is empty').waitFor();
    await workbench.screenshot('edit');
    await second.getByLabel('Question').fill(MARKUP);
    await second.getByLabel('Question').press('Enter');
    expect(await second.getByRole('heading').innerText()).toBe(MARKUP);
    await third.getByRole('button', { name: 'Reject' }).click();
    await third.getByText('Rejected').waitFor();
    await workbench.screenshot('review');

    const { reviews } = await new Reviews(project).list();
    expect(reviews.map(({ status }) => status)).toEqual([
      'accepted',
      'accepted',
      'rejected',
      'pending',
    ]);
    expect(reviews[0]!.record.source).toMatchObject({ file: 'notes.md', line: 3 });

    await webview.getByRole('button', { name: 'Train Next Task' }).click();
    await workbench.choice('2 accepted questions').click();
    await workbench.asked('Name the task');
    await workbench.input.fill('lighthouse');
    await workbench.input.press('Enter');
    const offer = workbench.choice(`Train ${SMALL_MODEL}`);
    expect(await offer.innerText()).toMatch(/About \d+ .* GB of memory/);
    await workbench.screenshot('estimate');
    await offer.click();
    await workbench
      .notification('Training "lighthouse"')
      .getByRole('button', { name: 'Cancel' })
      .waitFor();
    await expect
      .poll(() => workbench.editorText(), { timeout: 400_000 })
      .toContain('Task 1: lighthouse');
    await workbench.screenshot('trained');

    await workbench.run('Unified QG: Inspect Replay Set');
    await expect.poll(() => workbench.editorText()).toContain('Replay set of lighthouse: 2 rows');
    expect(await workbench.editorText()).toContain('<img src=x>');
    await workbench.screenshot('replay');
    const kept = await replayRows(project);
    expect(kept.map(({ question }) => question).sort()).toEqual([MARKUP, suggested].sort());
  });

  test('inspects a dataset', async () => {
    const { page, webview } = workbench;
    await workbench.run('View: Close All Editors');
    await workbench.openFile('rows.jsonl');
    await workbench.run('Unified QG: Encode Dataset File');
    const rows = webview.getByRole('article');
    await webview.locator('.summary[aria-busy=false]').waitFor();
    await expect.poll(() => rows.count()).toBe(25);
    const counts = [
      'All rows 34',
      'Multiple choice 1',
      'Cut 1',
      'With unseen characters 1',
      'Passage in train and test 2',
    ];
    expect(await webview.locator('.filter').allInnerTexts()).toEqual(
      expect.arrayContaining(counts),
    );
    expect(await rows.first().locator('.part.answer').innerText()).toBe('Answer: 1931');
    expect(await rows.first().locator('.target').innerText()).toBe(BRIDGE.question);
    expect(await rows.nth(1).locator('.part.passage').innerText()).toContain('<b>nine</b>');
    expect(await rows.nth(1).locator('.token.unknown').allInnerTexts()).toContain('ř');
    await workbench.screenshot('inspector');

    await webview.getByRole('button', { name: 'Next' }).click();
    await expect.poll(() => rows.count()).toBe(9);
    await webview.getByRole('button', { name: 'Cut 1' }).click();
    await rows.getByText('characters before the window').waitFor();
    const border = () =>
      rows
        .locator('.token')
        .first()
        .evaluate((token) => getComputedStyle(token).borderTopStyle);
    expect(await border()).toBe('none');
    await webview.getByLabel('Token boundaries').check();
    await expect.poll(border).toBe('solid');

    await rows.getByRole('button', { name: 'rows.jsonl:4' }).click();
    await page.locator('.statusbar').getByText('Ln 4, Col 1').waitFor();
    await webview.getByRole('button', { name: 'Show Problems' }).click();
    await page.locator('.markers-panel .monaco-list-row', { hasText: 'Ln 2, Col 1' }).waitFor();
    await page
      .locator('.view-line')
      .first()
      .hover({ position: { x: 60, y: 8 } });
    await page.locator('.monaco-hover', { hasText: /Answer:\s1931/ }).waitFor();
    await workbench.screenshot('boundaries');
  });

  test('asks for unknown columns once, and exports with them', async () => {
    const { webview } = workbench;
    await workbench.run('View: Close All Editors');
    await workbench.openFile('odd.csv');
    await workbench.run('Unified QG: Encode Dataset File');
    for (const [part, column] of Object.entries({
      passage: 'beta',
      question: 'alpha',
      answer: 'gamma',
    })) {
      await workbench.asked(`Which column holds the ${part}?`);
      await workbench.choice(column).click();
    }
    expect(await webview.locator('.part.passage').innerText()).toBe('Passage: Ada sang at dawn.');

    await workbench.openFile('odd.csv');
    await workbench.run('Unified QG: Export Dataset');
    for (const choice of ['the open file', 'JSON Lines', 'One file'])
      await workbench.choice(choice).click();
    await expect.poll(() => workbench.input.inputValue()).toContain('odd-export.jsonl');
    await workbench.input.press('Enter');
    await workbench.notification('Wrote 1 row to odd-export.jsonl').waitFor();
    const exported = JSON.parse(readFileSync(join(project, 'odd-export.jsonl'), 'utf8'));
    expect(exported).toMatchObject({
      passage: 'Ada sang at dawn.',
      question: 'Who sang?',
      answer: 'Ada',
    });
  });
});
