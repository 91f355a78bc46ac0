// The packaged extension in a real workbench, with real flan-t5-small weights.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { locateModel } from '../../server/models/hub/locate';
import { Reviews } from '../../server/project/reviews/reviews';
import { replayRows } from '../../server/project/tasks/learned';
import { SMALL_MODEL } from '../../server/records/options';
import { silent } from '../../server/system/reporter';
import { describeInstalled } from './installed';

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

const PROJECT = {
  files: {
    'notes.md': NOTES,
    'rows.jsonl': ROWS.join('\n'),
    'odd.csv': 'alpha,beta,gamma\nWho sang?,Ada sang at dawn.,Ada\n',
  },
  settings: {
    'unifiedQg.model': SMALL_MODEL,
    'unifiedQg.device': 'auto',
    'unifiedQg.count': 4,
    'unifiedQg.formats': ['extractive', 'abstractive'],
    // Three questions are needed, however few of the small model's drafts pass.
    'unifiedQg.showFailed': true,
  },
  async prepare() {
    await locateModel(SMALL_MODEL, { weights: true, reporter: silent });
    // A machine with no GPU. Each worker would otherwise spend seconds timing the software adapter.
    return { VK_ICD_FILENAMES: '/nowhere' };
  },
};

describeInstalled('the installed extension', PROJECT, (editor) => {
  test('selects, generates, reviews, trains, shows the replay set and exports', async () => {
    const { workbench, project } = editor;
    const { keyboard } = workbench.page;
    const saved = async () => (await new Reviews(project).list()).reviews;
    await workbench.openFile('notes.md');
    await keyboard.press('ControlOrMeta+A');
    await workbench.type('Unified QG: Generate Questions from Selection');
    const review = await workbench.frameOf('review');
    await review.locator('[role=option]').nth(2).waitFor({ timeout: 300_000 });
    await review.locator('main[aria-busy=false]').waitFor({ timeout: 300_000 });
    const { question: suggested, source } = (await saved())[0]!.record;
    expect(suggested).toMatch(/\w+ \w+/);
    expect(source).toMatchObject({ file: 'notes.md', line: 3 });

    await review.locator('[role=listbox]').focus();
    for (const key of ['a', 'r', 'e']) await keyboard.press(key);
    await review.locator('textarea:focus').fill(MARKUP);
    await keyboard.press('Enter');
    await expect
      .poll(async () => (await saved()).slice(0, 3).map(({ status }) => status))
      .toEqual(['accepted', 'rejected', 'accepted']);

    await workbench.type('Unified QG: Train Next Task');
    const offer = workbench.choice(`Train ${SMALL_MODEL}`);
    expect(await offer.innerText()).toMatch(/2 rows\s+About \d+ .* GB of memory/);
    await workbench.pick('Rename the Task');
    await workbench.asked('Name the task');
    await workbench.input.fill('lighthouse');
    await workbench.input.press('Enter');
    await workbench.pick(`Train ${SMALL_MODEL}`);
    const training = await workbench.frameOf('training');
    await training
      .getByRole('heading', { name: 'Task 1: lighthouse' })
      .waitFor({ timeout: 400_000 });
    await workbench.screenshot('trained');

    await workbench.type('Unified QG: Inspect Replay Set');
    const replay = await workbench.frameOf('replay');
    await replay.locator('main[aria-busy=false] .token').first().waitFor({ timeout: 300_000 });
    expect(await replay.locator('article h2').first().innerText()).toBe(`${MARKUP} ∎`);
    expect(await replay.locator('.attempt').first().innerText()).toMatch(/\w+ \w+/);
    await workbench.screenshot('replay');
    const kept = await replayRows(project);
    expect(kept.map(({ question }) => question)).toEqual([MARKUP, suggested]);

    await workbench.type('Unified QG: Export Dataset');
    for (const choice of ['2 accepted questions', 'JSON Lines', 'One file'])
      await workbench.pick(choice);
    await expect.poll(() => workbench.input.inputValue()).toContain('questions-export.jsonl');
    await workbench.input.press('Enter');
    await workbench.notification('Wrote 2 rows').waitFor();
    const lines = readFileSync(join(project, 'questions-export.jsonl'), 'utf8').trim().split('\n');
    expect(lines.map((line) => JSON.parse(line))).toMatchObject([
      { question: suggested, origin: 'model' },
      { question: MARKUP, origin: 'edited' },
    ]);
  });

  test('inspects a dataset', async () => {
    const { workbench } = editor;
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
    const { workbench, project } = editor;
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
