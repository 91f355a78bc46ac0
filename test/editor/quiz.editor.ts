// From a chapter to a Moodle quiz with flan-t5-small, where only questions that pass are offered.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readDataset } from '../../server/datasets/read';
import { answerWords } from '../../server/metrics/answers';
import { locateModel } from '../../server/models/hub/locate';
import { Reviews } from '../../server/project/reviews/reviews';
import type { Example } from '../../server/records/example';
import { SMALL_MODEL } from '../../server/records/options';
import { silent } from '../../server/system/reporter';
import { docxOf } from '../datasets/files';
import { describeInstalled } from './installed';
import { ISLAND } from './island';

const CHAPTER = `# Skerry Island

## The coast

${ISLAND.lighthouse}

${ISLAND.ferry}

## The village

${ISLAND.trees}

${ISLAND.mill}

${ISLAND.bakery}
`;
const LEAFLET = `# The mill

Open daily.

${ISLAND.mill}

To book a tour, run the following:

\`\`\`
book --tour mill
\`\`\`
`;
const PATIENTLY = { timeout: 300_000 };

const project = {
  files: { 'chapter.md': CHAPTER, 'leaflet.md': LEAFLET },
  settings: {
    'unifiedQg.model': SMALL_MODEL,
    'unifiedQg.count': 6,
    'unifiedQg.formats': ['extractive', 'multichoice', 'boolean'],
  },
  async prepare(folder: string) {
    const body = ['Closed today.', ISLAND.bakery].map(
      (text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`,
    );
    writeFileSync(join(folder, 'handout.docx'), docxOf(body.join('')));
    await locateModel(SMALL_MODEL, { weights: true, reporter: silent });
  },
};

describeInstalled('a quiz', project, (editor) => {
  const saved = async () => (await new Reviews(editor.project).list()).reviews;
  const marks = () =>
    editor.workbench.page.locator('.markers-panel .monaco-list-row', { hasText: 'passed over' });

  async function generateFrom(name: string) {
    const { workbench } = editor;
    await workbench.type('Notifications: Clear All Notifications');
    await workbench.type('View: Close All Editors');
    await workbench.type('Unified QG: Generate Questions from File');
    await expect.poll(() => workbench.input.inputValue()).toContain(editor.project);
    await workbench.input.fill(join(editor.project, name));
    await workbench.choice(name).waitFor();
    // The dialog may spend an Enter on a listing that it has not finished.
    const offer = workbench.choice('Generate 6 questions');
    const chosen = async () => {
      await workbench.input.press('Enter');
      return offer.waitFor({ timeout: 15_000 }).then(() => true);
    };
    await expect.poll(chosen).toBe(true);
    await workbench.pick('Generate 6 questions');
  }

  async function showPassedOver() {
    const message = editor.workbench.notification(
      /Wrote \d+ questions?, and passed over \d+ passage/,
    );
    await message.waitFor(PATIENTLY);
    expect(await editor.workbench.notification('passed over').count()).toBe(1);
    await message.getByRole('button', { name: 'Show' }).click();
  }

  test('a chapter is asked about, accepted and exported, and the quiz opens again', async () => {
    const { workbench } = editor;
    await generateFrom('chapter.md');
    const page = await workbench.frameOf('review');
    await page.getByRole('listbox').getByRole('option').first().waitFor(PATIENTLY);
    await page.locator('main[aria-busy=false]').waitFor(PATIENTLY);
    const offered = await saved();
    expect(offered.length).toBeGreaterThan(1);
    for (const { record, check } of offered) {
      expect(check?.passed).toBe(true);
      expect(record.components?.Topic).toMatch(/^Skerry Island: The (coast|village)$/);
    }
    expect(await page.locator('.topic').innerText()).toContain('Skerry Island: The');
    await workbench.screenshot('quiz review');

    await page.getByRole('button', { name: `Accept ${offered.length} Passed` }).click();
    await expect.poll(() => new Reviews(editor.project).accepted()).toHaveLength(offered.length);
    await workbench.type('Unified QG: Export Dataset');
    for (const choice of [`${offered.length} accepted questions`, 'GIFT', 'One file']) {
      await workbench.pick(choice);
    }
    await expect.poll(() => workbench.input.inputValue()).toContain('questions-export.gift.txt');
    await workbench.input.press('Enter');
    await workbench.notification(`Wrote ${offered.length} rows`).waitFor();

    // A quiz shuffles its options, and takes a short answer with or without its article.
    const asked = ({ question, passage, answer = '', distractors }: Example) => ({
      question,
      passage,
      answer: answerWords(answer),
      distractors: distractors.toSorted(),
    });
    const quiz = [];
    for await (const row of readDataset(join(editor.project, 'questions-export.gift.txt'))) {
      quiz.push(asked(row));
    }
    expect(quiz).toEqual(offered.map(({ record }) => asked(record)));

    await workbench.type('View: Close All Editors');
    await workbench.openFile('questions-export.gift.txt');
    await workbench.type('Unified QG: Encode Dataset File');
    const inspector = await workbench.frameOf('inspector');
    await expect.poll(() => inspector.locator('article .target').count()).toBe(offered.length);
  });

  test('the review page says that the chapter has changed, and updates the set', async () => {
    const { workbench, project } = editor;
    const before = await saved();
    const { passage } = before[0]!.record;
    const affected = before.filter(({ record }) => record.passage === passage).length;
    const added = 'Ada Quill opened the museum at Brack in 1968 with 200 paintings.';
    writeFileSync(join(project, 'chapter.md'), CHAPTER.replace(passage, added));
    await workbench.type('View: Close All Editors');
    await workbench.type('Unified QG: Review Questions');
    const page = await workbench.frameOf('review');
    const note = page.locator('.drift');
    await note
      .getByText(new RegExp(`${affected} questions? \\w+ affected, and 1 new passage`))
      .waitFor();
    await note.getByRole('button', { name: 'Show Them' }).click();
    await expect.poll(() => page.getByRole('listbox').getByRole('option').count()).toBe(affected);
    await workbench.screenshot('documents changed');

    await note.getByRole('button', { name: 'Update' }).click();
    const dialog = workbench.page.locator('.monaco-dialog-box');
    await dialog.getByText(`Retire, as the passage is gone: ${affected} question`).waitFor();
    await workbench.screenshot('update');
    await dialog.getByRole('button', { name: 'Update' }).click();
    await page
      .getByText(`1 new question, 0 to review again, and ${affected} retired`)
      .waitFor(PATIENTLY);
    expect((await saved()).map(({ status, record }) => [status, record.passage])).toEqual([
      ...before.map(({ record }) => [
        record.passage === passage ? 'rejected' : 'accepted',
        record.passage,
      ]),
      ['pending', added],
    ]);
    expect(await note.count()).toBe(0);
  });

  test('passages that were passed over are marked, until their file is edited', async () => {
    const { workbench } = editor;
    await generateFrom('leaflet.md');
    await showPassedOver();
    for (const line of [3, 7])
      await marks()
        .filter({ hasText: `Ln ${line},` })
        .waitFor();
    await workbench.screenshot('passed over');

    await workbench.openFile('leaflet.md');
    await workbench.page.keyboard.type('x');
    await expect.poll(() => marks().count()).toBe(0);
    await workbench.type('File: Revert File');
  });

  test("a Word file's are in the log, and the next run replaces the marks", async () => {
    const { workbench } = editor;
    await generateFrom('leaflet.md');
    await showPassedOver();
    await marks().first().waitFor();

    await generateFrom('handout.docx');
    await expect.poll(() => marks().count()).toBe(0);
    await showPassedOver();
    const log = workbench.page.locator('.part.panel .view-line');
    await expect
      .poll(async () => (await log.allTextContents()).join().replaceAll('\u00a0', ' '))
      .toContain('Passed over "Closed today."');
  });
});
