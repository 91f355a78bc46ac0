// The reader commands on flan-t5-small, and Compare Strategies on a tiny model, from the keyboard alone.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jsonLines } from '../../harness/tasks';
import { writeTinyModel } from '../../harness/tiny-model';
import { locateModel } from '../../server/models/hub/locate';
import { readTunedReader } from '../../server/project/model/trained-readers';
import { SMALL_MODEL } from '../../server/records/options';
import { silent } from '../../server/system/reporter';
import { ODD_NAME, planFiles } from '../support/plan';
import { describeInstalled } from './installed';

const passage = 'Margaret Holt built the lighthouse in 1874. A storm broke its lens in 1931.';
const LINK = '[x](command:workbench.action.quit)';
const project = {
  files: {
    ...planFiles(),
    'notes.md': passage,
    'rows.jsonl': jsonLines([
      { passage, question: 'Who was it that built the lighthouse?', answer: 'Margaret Holt' },
      { passage, question: `When did a storm break the lens? ${LINK}`, answer: '1874' },
    ]),
  },
  settings: { 'unifiedQg.model': SMALL_MODEL },
  async prepare(folder: string) {
    await locateModel(SMALL_MODEL, { weights: true, reporter: silent });
    await writeTinyModel(join(folder, 'tiny'));
  },
};

describeInstalled('the readers and experiments', project, (editor) => {
  test('answers a question, and shows where', async () => {
    const { workbench } = editor;
    await workbench.openFile('notes.md');
    await workbench.type('Answer a Question from Selection');
    await workbench.asked('answers from that text alone');
    await workbench.input.fill('Who built the lighthouse?');
    await workbench.input.press('Enter');
    await workbench.notification('The reader answers: Margaret Holt').waitFor();
    await workbench.page.keyboard.press('Control+Shift+A');
    await workbench.page.locator('.statusbar').getByText('(13 selected)').waitFor();
  });

  test('makes a Problem of a row with the wrong answer', async () => {
    const { workbench } = editor;
    await workbench.openFile('rows.jsonl');
    await workbench.type('Check Questions in Dataset');
    await workbench.notification('1 of 2 questions passed the check').waitFor();
    const problem = workbench.page.locator('.markers-panel .marker-message-line', {
      hasText: LINK,
    });
    await expect
      .poll(() => problem.allTextContents())
      .toEqual([expect.stringMatching(/reader answers "1931"\..* The row answers "1874".*Ln 2/)]);
    expect(await problem.locator('a[href^="command:"], a[data-href^="command:"]').count()).toBe(0);
    await workbench.screenshot('check dataset');
  });

  test('augments the dataset into a new file', async () => {
    const { workbench } = editor;
    await workbench.openFile('rows.jsonl');
    await workbench.type('Augment Dataset');
    await workbench.pick('Checked by the reader');
    await workbench.asked('Save the augmented dataset');
    await expect.poll(() => workbench.input.inputValue()).toMatch(/rows\.augmented\.jsonl$/);
    await workbench.input.press('Enter');
    await workbench.notification('Added 2 new questions to 2 rows').waitFor();
    const lines = readFileSync(join(editor.project, 'rows.augmented.jsonl'), 'utf8')
      .trim()
      .split('\n');
    expect(lines.map((line) => JSON.parse(line).origin)).toEqual([
      undefined,
      undefined,
      'model',
      'model',
    ]);
  });

  test('trains the T5 reader', async () => {
    const { workbench } = editor;
    await workbench.type('Unified QG: Train Reader');
    await workbench.pick('T5 reader');
    await workbench.notification('The T5 reader learned 4 rows').waitFor();
    expect(await readTunedReader(editor.project, 'seq2seq')).toMatchObject({ base: SMALL_MODEL });
  });

  test("runs an experiment's plan, and shows its report with names as text", async () => {
    const { workbench } = editor;
    await workbench.openFile('tiny.plan.json');
    await workbench.type('Compare Strategies');
    await workbench.webview.getByRole('heading', { name: 'M_seen' }).waitFor({ timeout: 120_000 });
    expect(await workbench.webview.getByRole('cell', { name: ODD_NAME }).count()).toBe(3);
    expect(await workbench.webview.locator('a[href]').count()).toBe(0);
    await workbench.screenshot('experiment');
  });
});
