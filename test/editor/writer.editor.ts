// A language model as the writer, in a real workbench: one of the editor's, and a server.
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { Reviews } from '../../server/project/reviews/reviews';
import { fails, obliges, startChatServer } from '../writers/chat-server';
import { FACTS } from '../writers/replies';
import { describeInstalled } from './installed';

const KEY = 'sk-made-up-0123456789';
const INSTRUCTION = 'for <b>12-year-olds</b>';

const project = {
  files: { 'island.md': FACTS.join('\n\n') },
  settings: {
    'unifiedQg.check': false,
    'unifiedQg.count': 2,
    'unifiedQg.writerInstruction': INSTRUCTION,
    'unifiedQg.writer': 'editor',
    'unifiedQg.writerModel': 'from the workspace',
  },
  async prepare(_project: string, extensions: string) {
    const [from, to] = [join(__dirname, 'language-model'), join(extensions, 'language-model')];
    mkdirSync(to);
    cpSync(join(from, 'package.json'), join(to, 'package.json'));
    await build({
      entryPoints: [join(from, 'main.ts')],
      outdir: to,
      bundle: true,
      platform: 'node',
      external: ['vscode'],
    });
  },
};

describeInstalled('a writer', project, (editor) => {
  const saved = async () => (await new Reviews(editor.project).list()).reviews;
  const status = () => editor.workbench.page.locator('.statusbar-item', { hasText: 'Writer:' });
  const answer = async (prompt: string, text: string) => {
    await editor.workbench.asked(prompt);
    await editor.workbench.input.fill(text);
    await editor.workbench.input.press('Enter');
  };
  async function generate(question: string, choice: 'Send' | 'Cancel') {
    const { workbench } = editor;
    await workbench.openFile('island.md');
    await workbench.type('Unified QG: Generate Questions from File');
    await workbench.pick(/Generate 2 questions/);
    const dialog = workbench.page.getByRole('dialog').filter({ hasText: question });
    await dialog.getByRole('button', { name: choice }).click();
  }

  test("is not the workspace's to choose", async () => {
    const { workbench } = editor;
    await workbench.type('Unified QG: Choose Writer');
    await expect.poll(() => workbench.choice('in use').textContent()).toContain('The Local Model');
    await workbench.input.press('Escape');
    expect(await status().count()).toBe(0);
  });

  test("may be the editor's model, whose name and explanation the pages show", async () => {
    const { workbench } = editor;
    await workbench.type('Unified QG: Choose Writer');
    await workbench.pick('Island Keeper');
    await status().getByText('island/keeper-1').waitFor();
    await generate('Send passages to Island Keeper', 'Send');
    await expect.poll(saved).toHaveLength(2);
    const page = await workbench.frameOf('review');
    await page.locator('main[aria-busy=false]').waitFor();
    expect(await page.locator('article .writer').textContent()).toBe('Written by Island Keeper');
    expect(await page.locator('article .explanation').textContent()).toBe(INSTRUCTION);

    await page.locator('article h2').click();
    await workbench.page.keyboard.press('g');
    await page.locator('article h2', { hasText: 'Better:' }).waitFor();
    const statuses = async () => (await saved()).map((review) => review.status).sort();
    await expect.poll(statuses).toEqual(['pending', 'pending', 'rejected']);
    await workbench.screenshot('writer review');
    await workbench.page.keyboard.press('a');
    await expect.poll(statuses).toContain('accepted');
    expect(await workbench.violations(page)).toEqual([]);

    await workbench.type('Unified QG: Show Learned Tasks');
    const training = await workbench.frameOf('training');
    await expect
      .poll(() => training.locator('.keep-rates tbody tr > *').allTextContents())
      .toEqual(['Island Keeper', '50%few judged', '1', '0', '1', '1']);
    await workbench.screenshot('writer training');
    expect(await workbench.violations(training)).toEqual([]);
  });

  test('may be a server, which gets no passage without leave, and whose key is in no file', async () => {
    const { workbench } = editor;
    const { url, heard } = await startChatServer(obliges, fails(401, { message: `Bad ${KEY}` }));
    // This reaches the stand-in, by a name that the product does not take for loopback.
    const address = url.replace('127.0.0.1', '0.0.0.0');
    await workbench.type('Unified QG: Choose Writer');
    await workbench.pick('A Server…');
    await answer("The server's address", address);
    await answer('The key for', KEY);
    await workbench.pick('mock-7b');
    await status().getByText('mock-7b').waitFor();

    await generate(`Send passages to ${address}?`, 'Cancel');
    expect(heard).toEqual([]);
    await generate(`Send passages to ${address}?`, 'Send');
    await workbench.notification('refuses the key (401 Bad [key])').waitFor();
    expect(heard.map(({ headers }) => headers.authorization)).toEqual(
      Array(2).fill(`Bearer ${KEY}`),
    );
    expect((await saved()).at(-1)!.record.writer).toBe('mock-7b');

    const texts = () =>
      [editor.project, join(editor.home, 'data')]
        .flatMap((top) =>
          readdirSync(top, { recursive: true, encoding: 'utf8' }).map((name) => join(top, name)),
        )
        .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile())
        .map((path) => readFileSync(path, 'utf8'))
        .join();
    // The log has been written by then, and so have the settings.
    await expect.poll(() => texts().includes('401 Bad [key]')).toBe(true);
    expect([texts().includes(address), texts().includes(KEY)]).toEqual([true, false]);
  });
});
