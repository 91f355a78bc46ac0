// The review page of the installed extension. The tests follow one another, as an author's day does.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Frame } from 'playwright-core';
import { expect, test } from 'vitest';
import { writeTinyModel } from '../../harness/tiny-model';
import { readProse } from '../../server/datasets/documents';
import { locateModel } from '../../server/models/hub/locate';
import { Reviews } from '../../server/project/reviews/reviews';
import { changeSet } from '../../server/project/reviews/sets';
import type { Check } from '../../server/records/check';
import { SMALL_MODEL } from '../../server/records/options';
import type { Question } from '../../server/records/question';
import { silent } from '../../server/system/reporter';
import { scratch } from '../support/scratch';
import { describeInstalled } from './installed';

const HOSTILE = '<img src=x onerror=alert(1)> [Who](command:workbench.action.quit) $(bug) ```';
const NOTES = `# The lighthouse

The lighthouse on Skerry Point was built in 1874 by Margaret Holt. Its lamp burned
paraffin until 1931, when **electricity** reached the island. A storm in 1931 broke
the lens.

Three keepers lived in the cottage below the tower, and a boat brought their
supplies from Port Ellen.
`;

const TOPIC = { Topic: 'The lighthouse' };

const checked = (predicted: string, more: Partial<Check> = {}): Check => ({
  passed: true,
  reader: 'seq2seq',
  predicted,
  agrees: true,
  ...more,
});

async function seed(project: string) {
  const [tower, keepers] = await readProse(join(project, 'notes.md'));
  const reviews = new Reviews(project);
  const add = async (
    { text, topic, source }: NonNullable<typeof tower>,
    question: string,
    answer: string,
    more: Partial<Question> = {},
    set = 'default',
  ) => {
    const span = text.includes(answer) && { answerStart: text.lastIndexOf(answer) };
    const row = { id: '', format: 'extractive' as const, passage: text, distractors: [], source };
    const components = topic === undefined ? undefined : { Topic: topic };
    const scored = { score: -1, truncated: false, check: checked(answer) };
    const suggestion = { ...row, components, question, answer, ...span, ...scored, ...more };
    return (await reviews.suggest(suggestion, 'one', set))!.record.id;
  };
  await add(tower!, 'When did a storm break the lens?', '1931');
  await add(tower!, 'What did the lamp do?', 'paraffin', {
    check: checked('burned paraffin until 1931', { passed: false, agrees: false, fault: 'wrong' }),
  });
  await add(tower!, 'Who made it?', 'Margaret Holt', {
    format: 'multichoice',
    distractors: ['Skerry Point', 'Port Ellen'],
    alternatives: [
      { question: 'Who built the lighthouse?', score: -2, check: checked('Margaret Holt') },
      {
        question: 'Who was Holt?',
        score: -3,
        check: checked('', { passed: false, givesAway: true }),
      },
    ],
  });
  await add(keepers!, 'How many keepers?', 'Three');
  await add(keepers!, 'Did a train bring supplies?', 'no', {
    format: 'boolean',
    check: checked('no', { passed: false, relabelled: true }),
  });
  await add(keepers!, 'Where did the supplies come from?', 'Port Ellen', {
    check: checked('the mainland port', { agrees: false }),
  });
  await add(keepers!, 'Where did the keepers live?', 'the cottage');
  const id = await add(keepers!, 'What brought the supplies?', 'a boat');
  const hostile = { text: `See ${HOSTILE} now.`, topic: HOSTILE };
  const options = { check: checked(HOSTILE), alternatives: [{ question: HOSTILE, score: -2 }] };
  await add(hostile, `${HOSTILE}?`, HOSTILE, options, HOSTILE);
  await add(keepers!, HOSTILE, 'tower', {}, HOSTILE);
  await changeSet(project, 'default', { targets: { extractive: 8, multichoice: 2 } });

  // Two colleagues who did not know of each other's decisions.
  const clones = [scratch(), scratch()];
  for (const clone of clones) cpSync(project, clone, { recursive: true });
  await new Reviews(clones[0]!).decide({ id, status: 'accepted' }, 'two');
  await new Reviews(clones[1]!).decide({ id, status: 'rejected' }, 'three');
  for (const clone of clones) {
    const logs = '.uqg/reviews';
    cpSync(join(clone, logs), join(project, logs), { recursive: true, force: false });
  }
}

const model = scratch();
const project = {
  files: { 'notes.md': NOTES },
  settings: { 'unifiedQg.model': model, 'unifiedQg.check': false },
  async prepare(folder: string) {
    await writeTinyModel(model);
    // The tiny model borrows the small one's starter.
    await locateModel(SMALL_MODEL, { weights: true, reporter: silent });
    await seed(folder);
  },
};

describeInstalled('the review page', project, (editor) => {
  let frame: Frame;
  const press = async (...keys: string[]) => {
    for (const key of keys) await editor.workbench.page.keyboard.press(key);
  };
  const type = (text: string) => editor.workbench.page.keyboard.type(text);
  const shows = (selector: string, text: string | RegExp) =>
    frame.locator(selector).filter({ hasText: text }).first().waitFor();
  const at = (question: string) => shows('article h2', question);
  const saved = async () => (await new Reviews(editor.project).list()).reviews;
  const statuses = (expected: string) =>
    expect
      .poll(async () => (await saved()).map(({ status }) => status[0]).join(''))
      .toMatch(new RegExp(`^${expected}`));
  const open = async () => {
    const notes = editor.workbench.page.locator('.monaco-editor[data-uri$="/notes.md"]');
    if (!(await notes.isVisible())) await editor.workbench.openFile('notes.md');
    await editor.workbench.type('Unified QG: Review Questions');
    frame = await editor.workbench.frameOf('review');
    await frame.locator('[role=listbox]:focus').waitFor();
  };
  const marks = () =>
    editor.workbench.page
      .locator('.view-line [class*="ced-"]')
      .evaluateAll((all) => all.map((mark) => getComputedStyle(mark, '::after').content))
      .then((labels) => labels.filter((label) => label !== 'none'));

  test('accepts what passed in one step, and undoes steps after a restart', async () => {
    const { workbench } = editor;
    await open();
    await press('r', 'Shift+A');
    await statuses('rpaapaadpp');
    await at('What did the lamp do?');
    const counts = ['"1 accepted, 1 to review"', '"3 accepted, 3 to review"'];
    await expect.poll(marks).toEqual(counts);

    await Promise.all([
      workbench.page.waitForEvent('load'),
      workbench.type('Developer: Reload Window'),
    ]);
    await expect.poll(marks).toEqual(counts);
    // The page comes back by itself. A command to show it would move the focus as the key is pressed.
    frame = await workbench.frameOf('review');
    await at('What did the lamp do?');
    await frame.getByRole('listbox').press('u');
    await statuses('rppppppdpp');
    await press('u');
    await at('When did a storm break the lens?');
    await statuses('pppppppdpp');
  });

  test("gives the reasons for a doubt, and takes the reader's answer with one key", async () => {
    const lamp = async () => (await saved())[1]!;
    await open();
    await press('Home', 'j');
    await at('What did the lamp do?');
    await shows('.topic', TOPIC.Topic);
    await shows('.finding', 'The judge doubts that the passage gives this answer.');
    await editor.workbench.screenshot('review doubt');
    expect(await editor.workbench.violations(frame)).toEqual([]);

    const button = frame.getByRole('button', { name: 'Take Its Answer' });
    for (const take of [() => press('t'), () => button.click()]) {
      await take();
      await shows('article mark', /^burned paraffin until 1931$/);
      await shows('.finding', 'Not checked since the edit.');
      expect(await button.count()).toBe(0);
      expect(await lamp()).toMatchObject({
        status: 'pending',
        record: { answer: 'burned paraffin until 1931', origin: 'edited', components: TOPIC },
      });
      await frame.getByRole('listbox').focus();
      await press('u');
      await shows('article mark', /^paraffin$/);
      expect((await lamp()).record).toMatchObject({ answer: 'paraffin', origin: 'model' });
    }
    await press('?');
    await shows('.help', "Take the reader's answer");
    await press('Escape');
  });

  test('accepts, rejects, skips, rewords and edits with single keys', async () => {
    await open();
    await press('Home');
    await at('When did a storm break the lens?');
    const before = await frame
      .locator('mark')
      .evaluate((mark) => mark.previousSibling!.textContent);
    expect(before).toMatch(/A storm in $/);

    await press('a');
    await shows('.finding', 'disagrees: it answers “burned paraffin until 1931”');
    await press('r', '2');
    await at('Who built the lighthouse?');
    await press('a', 'e', 'ControlOrMeta+A', 'Backspace', 'Enter');
    await shows('[role=alert]', 'The question is empty');
    await editor.workbench.screenshot('review edit');
    expect(await editor.workbench.violations(frame)).toEqual([]);
    // Every one of these letters is a command outside a field.
    await type('are guests, sir, a crew?');
    await press('Enter');
    await shows('.finding', 'Relabelled');
    await press('s');
    await at('Where did the supplies come from?');
    // The reader worded this one otherwise, and it passed: there is no doubt to show.
    expect(await frame.locator('dd.finding').allInnerTexts()).toEqual([
      expect.stringMatching(/^Passed\.\s*$/),
    ]);

    await statuses('araapppdpp');
    const [, , reworded, edited] = await saved();
    expect(reworded!.record).toMatchObject({
      question: 'Who built the lighthouse?',
      origin: 'model',
    });
    expect(edited).toMatchObject({
      record: { question: 'are guests, sir, a crew?', origin: 'edited' },
      suggestion: { question: 'How many keepers?' },
    });
    await shows('.target', 'Extractive 2/8');
    await press('u');
    await at('How many keepers?');
  });

  test('searches, filters and settles a dispute', async () => {
    await press('/');
    await type('brought what');
    await press('Enter');
    await expect.poll(() => frame.getByRole('listbox').getByRole('option').count()).toBe(1);
    await at('What brought the supplies?');
    await shows('.dispute', /two: Accepted.*three: Rejected/);
    await editor.workbench.screenshot('review dispute');
    await press('a');
    await statuses('arappppapp');

    await press('/', 'Backspace', 'Tab', 'Tab');
    await type('Rel');
    await press('Escape');
    await at('Did a train bring supplies?');
    await shows('.filter[aria-pressed=true]', 'To review 1');
    await press('/', 'Tab', 'Tab', 'Home', 'Escape');
    await shows('.filter[aria-pressed=true]', 'To review 4');
  });

  test('asks about selected words, regenerates, and takes a question by hand', async () => {
    await press('Home');
    await at('How many keepers?');
    await press('i');
    await shows('.encoded', 'Answer: Three Passage: Three keepers lived');
    await press('i', 'v', ...Array<string>(4).fill('ArrowRight'), 'Shift+ArrowRight');
    await shows('.picked', '“the cottage”');
    await editor.workbench.screenshot('review words');
    await press('Enter');
    await shows('article mark', 'the cottage');
    await frame.locator('main[aria-busy=false]').waitFor();
    await shows('.said', '2 of 5');

    await press('g');
    await statuses('arappppapprp$');
    const [first, second] = (await saved()).slice(-2).map(({ record }) => record);
    expect(second).toMatchObject({ answer: 'the cottage', answerStart: 23, source: first!.source });
    for (const record of [first, second]) expect(record!.components).toEqual(TOPIC);
    expect(second!.question).not.toBe(first!.question);

    await shows('.said', '3 of 6');
    await press('v', 'ArrowLeft', 'ArrowLeft', 'w');
    await type('What did they do there?');
    await press('Enter');
    await shows('article .facts', 'Written by hand');
    expect((await saved()).at(-1)).toMatchObject({
      status: 'accepted',
      record: {
        question: 'What did they do there?',
        answer: 'lived',
        origin: 'human',
        components: TOPIC,
      },
    });
  });

  test('jumps to the source, and notices that it has changed', async () => {
    const { workbench } = editor;
    await open();
    await press('/');
    await type('how many');
    await press('Enter');
    await at('How many keepers?');
    await press('o');
    await workbench.page
      .locator('.statusbar')
      .getByText(/Ln 7, Col 1 \(\d+ selected/)
      .waitFor();
    await press('ArrowLeft');
    await type('Long ago, ');
    await press('Delete');
    await type('t');
    await expect.poll(async () => (await marks()).join()).toContain('passage changed');

    await workbench.type("Unified QG: Review This Passage's Questions");
    await shows('header', 'One passage');
    await shows('.changed ins', 'Long ago, three');
    await workbench.screenshot('review changed');
    await press('c', 'Tab');
    await type('three');
    await press('Enter');
    await expect
      .poll(async () => (await saved())[3]!.record)
      .toMatchObject({ answer: 'three', answerStart: 10, format: 'extractive' });
  });

  test("shows an author's markup as text, under a strict policy", async () => {
    const { page } = editor.workbench;
    await frame.getByRole('button', { name: 'One passage' }).click();
    await frame.getByLabel('Set', { exact: true }).selectOption(HOSTILE);
    await expect.poll(() => frame.locator('article h2').innerText()).toBe(`${HOSTILE}?`);
    for (const part of ['mark', 'dd.answer', 'dd.finding', '.topic', '.wordings', '.rows']) {
      expect(await frame.locator(part).innerText()).toContain(HOSTILE);
    }
    expect(await frame.locator('main img, main a').count()).toBe(0);
    const policy = frame.locator('meta[http-equiv=Content-Security-Policy]');
    expect(await policy.getAttribute('content')).toMatch(/^default-src 'none';(?!.*unsafe)/);

    await page.locator('.view-line', { hasText: 'Port' }).hover({ position: { x: 40, y: 8 } });
    const hover = page.locator('.monaco-hover', { hasText: 'Unified QG' });
    await expect
      .poll(async () => (await hover.innerText()).replaceAll('\u00a0', ' '))
      .toContain(HOSTILE);
    await editor.workbench.screenshot('review hover');
    expect(await hover.locator('.hover-contents').locator('a, img').allInnerTexts()).toEqual([
      'Review',
    ]);
    await hover.getByText('Review', { exact: true }).click();
    await shows('header', 'One passage');
    await editor.workbench.type('File: Save All Files');
  });

  test('exports the accepted questions with their origin and reviewer', async () => {
    const { workbench } = editor;
    const accepted = await new Reviews(editor.project).accepted();
    await workbench.type('Unified QG: Export Dataset');
    for (const choice of [`${accepted.length} accepted question`, 'JSON Lines', 'One file']) {
      await workbench.pick(choice);
    }
    await expect.poll(() => workbench.input.inputValue()).toContain('questions-export.jsonl');
    await press('Enter');
    await workbench.notification(`Wrote ${accepted.length} row`).waitFor();
    const text = readFileSync(join(editor.project, 'questions-export.jsonl'), 'utf8');
    expect(
      text
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toEqual(accepted.map((record) => ({ ...record, reviewer: expect.stringMatching(/./) })));
  });

  test('passes axe in every theme and at three widths', async () => {
    const { workbench } = editor;
    await open();
    await frame.getByLabel('Set', { exact: true }).selectOption('default');
    if (await frame.getByText('One passage').isVisible())
      await frame.getByText('One passage').click();
    await frame.getByRole('button', { name: /^All/ }).click();
    await frame.getByRole('listbox').getByRole('option').nth(2).click();
    await shows('.wordings', 'Who was Holt?');
    expect(await workbench.audit(frame, 'review')).toEqual([]);

    await workbench.type('View: Toggle Maximize Editor Group');
    await workbench.until(frame, 'innerWidth > 880');
    await workbench.screenshot('review wide');
    expect(await workbench.violations(frame)).toEqual([]);
  });
});
