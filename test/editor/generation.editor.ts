// Each way to generate, in a real workbench with flan-t5-small, from the keyboard alone.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jsonLines } from '../../harness/tasks';
import { locateModel } from '../../server/models/hub/locate';
import { Reviews } from '../../server/project/reviews/reviews';
import { SMALL_MODEL } from '../../server/records/options';
import { silent } from '../../server/system/reporter';
import { describeInstalled } from './installed';
import { ISLAND } from './island';

const PARAGRAPHS = [ISLAND.lighthouse, ISLAND.ferry, ISLAND.trees];
const SET = '$(bug) <b>quiz</b> [x](command:workbench.action.quit)';
const SONG = 'Ada Park recorded the song "Low Tide" in 1998.';
/** 150 paragraphs of 36 words. */
const chapter = (name: string) =>
  Array.from(
    { length: 150 },
    (_, at) =>
      `${name} sold ${at + 20} boats to the harbour of Port ${at} in ${1700 + at}. The boats were ` +
      `made of larch, and each one carried ${at + 2} sailors. The harbour master paid for them in silver and salt herring.`,
  ).join('\n\n');
const PATIENTLY = { timeout: 300_000 };

const project = {
  files: {
    'notes.md': `# Notes\n\n${PARAGRAPHS.join('\n\n')}\n\n\`\`\`\n${PARAGRAPHS[0]}\n\`\`\`\n`,
    'other.md': `# Skerry Island\n\n${PARAGRAPHS.join('\n\n')}`,
    'rows.jsonl': jsonLines([
      { passage: SONG, answer: '1998', question: '' },
      { passage: PARAGRAPHS[1], answer: 'Inverlea', question: '' },
    ]),
    'volumes/one.txt': chapter('Ada Park'),
    'volumes/two.txt': chapter('Ben Cole'),
  },
  settings: {
    'unifiedQg.model': SMALL_MODEL,
    'unifiedQg.count': 2,
    'unifiedQg.wordsPerQuestion': 36,
    // The counts below must not depend on how many of the small model's drafts pass.
    'unifiedQg.showFailed': true,
  },
  prepare: async () => void (await locateModel(SMALL_MODEL, { weights: true, reporter: silent })),
};

describeInstalled('generation', project, (editor) => {
  const press = async (...keys: string[]) => {
    for (const key of keys) await editor.workbench.page.keyboard.press(key);
  };
  const answer = async (prompt: string, text: string) => {
    await editor.workbench.asked(prompt);
    await editor.workbench.input.fill(text);
    await editor.workbench.input.press('Enter');
  };
  const saved = async () => (await new Reviews(editor.project).list()).reviews;
  const lenses = () => editor.workbench.page.locator('.codelens-decoration a:visible');

  /** Opens a file in the first group, with the cursor at a line and column. */
  async function goTo(name: string, place: string) {
    const { workbench } = editor;
    await workbench.type('View: Focus First Editor Group');
    await press('F1');
    await workbench.input.fill(`${name}:${place}`);
    await workbench.pick(name);
    await workbench.page.locator(`.monaco-editor.focused[data-uri$="/${name}"]`).waitFor();
  }

  /** The questions that `start` adds, once the job has ended. */
  async function added(count: number, start: () => Promise<void>) {
    const before = (await saved()).length;
    await start();
    await expect
      .poll(async () => (await saved()).length, PATIENTLY)
      .toBeGreaterThanOrEqual(before + count);
    await (await editor.workbench.frameOf('review')).locator('main[aria-busy=false]').waitFor();
    const reviews = (await saved()).slice(before);
    expect(reviews).toHaveLength(count);
    return reviews.map(({ set, record }) => ({ set, ...record }));
  }

  /** Presses some keys over and over, until what has the focus says `text`. */
  async function reach(text: string, focused: string, keys: string[]) {
    const step = async () => {
      await press(...keys);
      return (await editor.workbench.page.locator(focused).allTextContents()).join();
    };
    await expect.poll(step, { interval: 50 }).toContain(text);
  }

  async function takeAction(title: string) {
    const row = editor.workbench.page.locator('.action-widget .monaco-list-row.focused');
    // The editor drops a request for actions if another extension wakes up meanwhile.
    const offered = async () => {
      await press('Control+.');
      return row.textContent({ timeout: 3000 });
    };
    await expect.poll(offered).toContain(title);
    await press('Enter');
  }

  test('a paragraph, by its code action, after which the document has lenses', async () => {
    const { workbench } = editor;
    await workbench.type('Unified QG: Choose Question Formats');
    await workbench.asked('Which formats?');
    await workbench.input.press('Escape');
    await goTo('notes.md', '5:9');
    expect(await lenses().count()).toBe(0);
    const records = await added(2, () => takeAction('Generate Questions from Paragraph'));
    expect(records.map(({ passage }) => passage)).toEqual([PARAGRAPHS[1], PARAGRAPHS[1]]);
    await expect
      .poll(() => lenses().allTextContents())
      .toEqual(Array(3).fill('Generate Questions'));
    await workbench.screenshot('generation lenses');
  });

  test('a paragraph, by its lens', async () => {
    await goTo('notes.md', '7:1');
    const records = await added(2, async () => {
      await editor.workbench.type('Show CodeLens Commands for Current Line');
      await editor.workbench.pick('Generate Questions');
    });
    expect(records.map(({ source }) => source!.line)).toEqual([7, 7]);
  });

  test('a few selected words', async () => {
    await goTo('notes.md', '3:1');
    await press('Control+Shift+ArrowRight', 'Control+Shift+ArrowRight');
    expect(
      await added(1, () => editor.workbench.type('Unified QG: Generate Questions from Selection')),
    ).toMatchObject([
      {
        passage: PARAGRAPHS[0],
        answer: 'Margaret Holt',
        answerStart: 0,
        components: { Topic: 'Notes' },
      },
    ]);
  });

  test('a file, in mixed formats, into a new set whose name stays text', async () => {
    const { workbench } = editor;
    await goTo('other.md', '1:1');
    await workbench.type('Unified QG: Generate Questions from File');
    await workbench.choice(/Generate 3 questions.*3 passages, 108 words/).waitFor();
    expect(await lenses().count()).toBe(0);

    await workbench.pick('Set…');
    await workbench.pick('New Set…');
    await answer('Name the set', SET);
    const row = workbench.choice(/Set….*quiz/);
    expect((await row.textContent())!.replaceAll('\u200b', '')).toContain(SET);
    expect(await row.locator('.codicon-bug, b').count()).toBe(0);

    await workbench.pick('Formats…');
    await workbench.asked('Which formats?');
    await workbench.input.fill('yes/no');
    await workbench.choice('Extractive').waitFor({ state: 'hidden' });
    await press('ArrowDown', 'Space', 'Enter');
    await workbench.choice('extractive, yes/no').waitFor();
    await workbench.pick('Number…');
    await answer('How many questions?', '2');
    await workbench.choice('Generate 2 questions').waitFor();
    await workbench.screenshot('generation file');

    const records = await added(2, () => workbench.input.press('Enter'));
    expect(records.map(({ set, format }) => [set, format]).sort()).toEqual([
      [SET, 'boolean'],
      [SET, 'extractive'],
    ]);
  });

  test('Top Up, to a target and for a rejected question', async () => {
    const { workbench } = editor;
    await workbench.type('Unified QG: Top Up Set');
    const notice = workbench.notification('no rejected question');
    expect((await notice.textContent())!.replaceAll('\u200b', '')).toContain(SET);
    expect(await notice.locator('.notification-list-item-message a').count()).toBe(0);

    const inSet = (await saved()).filter(({ set }) => set === SET).map(({ record }) => record);
    const { id } = inSet.find(({ format }) => format === 'boolean')!;
    await new Reviews(editor.project).decide({ id, status: 'rejected' }, 'a colleague');
    await workbench.type('Unified QG: Set Question Targets');
    await workbench.pick('Extractive');
    await answer('How many extractive questions?', '2');
    await workbench.choice('target 2').waitFor();
    await workbench.screenshot('generation targets');

    const records = await added(2, () => workbench.pick('Top Up with 2 questions'));
    expect(records.map(({ format }) => format).sort()).toEqual(['boolean', 'extractive']);
    const bare = PARAGRAPHS.filter((text) => !inSet.some(({ passage }) => passage === text));
    expect(records.filter(({ passage }) => bare.includes(passage))).not.toEqual([]);
    for (const { components } of records) expect(components).toEqual({ Topic: 'Skerry Island' });
  });

  test('an empty question is completed, as valid JSON', async () => {
    const { workbench } = editor;
    await goTo('rows.jsonl', '1:1');
    await press('End', 'ArrowLeft', 'ArrowLeft', 'x', 'Backspace');
    await workbench.page.locator('.ghost-text-decoration').first().waitFor();
    await workbench.screenshot('generation completion');
    await press('Tab', 'Control+s');
    const firstRow = () =>
      JSON.parse(readFileSync(join(editor.project, 'rows.jsonl'), 'utf8').split('\n')[0]!);
    await expect.poll(() => firstRow().question).toContain('"Low Tide"');
  });

  test('a row, by its code action', async () => {
    await goTo('rows.jsonl', '2:1');
    expect(await added(1, () => takeAction('Generate Questions from Row'))).toMatchObject([
      { answer: 'Inverlea', source: { file: 'rows.jsonl', line: 2 } },
    ]);
  });

  test("a folder, from the explorer's menu: it streams in, and Cancel keeps what came", async () => {
    const { workbench } = editor;
    const { page } = workbench;
    const before = (await saved()).length;
    await workbench.type('Notifications: Clear All Notifications');
    // A menu that opens before the extension has loaded lacks its items.
    await page.locator('.activitybar a.action-label[aria-label^="Unified QG"]').waitFor();
    await workbench.type('File: Focus on Files Explorer');
    await reach('volumes', '.explorer-folders-view .monaco-list:focus .monaco-list-row.focused', [
      'End',
      'ArrowUp',
      'ArrowUp',
      'ArrowUp',
    ]);
    await press('Shift+F10');
    await page.locator('.monaco-menu').waitFor();
    await reach('Generate Questions from Folder', '.monaco-menu .action-item.focused', [
      'ArrowDown',
    ]);
    await press('Enter');
    await workbench.pick(/Generate 300 questions.*300 passages.* in 2 documents/);

    const progress = workbench.notification(/Generating from volumes.* of 300.* left/);
    await progress.waitFor(PATIENTLY);
    await workbench.screenshot('generation progress');
    await workbench.type('Notifications: Accept Notification Primary Action');
    await (await workbench.frameOf('review')).locator('main[aria-busy=false]').waitFor();
    const kept = (await saved()).length - before;
    expect(kept).toBeGreaterThan(0);
    expect(kept).toBeLessThan(200);
  });
});
