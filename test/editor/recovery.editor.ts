// What an author sees of a fresh clone, a stopped task and a dying server.
import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeTinyModel } from '../../harness/tiny-model';
import { Reviews } from '../../server/project/reviews/reviews';
import { learnedTasks } from '../../server/project/tasks/learned';
import { suggestion } from '../project/questions';
import { learn, stopAt, weightsOf } from '../support/learning';
import { scratch } from '../support/scratch';
import { describeInstalled } from './installed';
import { queueDataset } from './queue';

const model = await writeTinyModel(scratch());

async function prepare(project: string) {
  const colleague = scratch();
  const reviews = new Reviews(colleague);
  const { id } = (await reviews.suggest(suggestion(), 'one'))!.record;
  await reviews.decide({ id, status: 'accepted' }, 'one');
  cpSync(join(colleague, '.uqg/reviews'), join(project, '.uqg/reviews'), { recursive: true });
  await expect(learn(project, 'bridge', { model }, stopAt(4))).rejects.toThrow('stopped');
}

const PATIENTLY = { timeout: 60_000 };

describeInstalled(
  'recovery',
  {
    files: { 'notes.md': '', 'bridge.jsonl': '' },
    settings: { 'unifiedQg.model': model },
    prepare,
  },
  (editor) => {
    const item = (text: string | RegExp) =>
      editor.workbench.page.locator('.sidebar').getByRole('treeitem').filter({ hasText: text });

    test('a clone says that it uses the base model, and its stopped task is resumed', async () => {
      const { workbench, project } = editor;
      await workbench.type('View: Show Unified QG');
      const notice = workbench.notification(/uses the base model.*1 accepted question/);
      await item(/bridge.*unfinished, resumes from step 3/).waitFor();
      await notice.waitFor();
      await workbench.screenshot('unfinished');
      await notice.getByRole('button', { name: 'Train' }).click();
      const dialog = workbench.page.locator('.monaco-dialog-box', { hasText: 'half learned' });
      await dialog.getByRole('button', { name: 'Resume' }).click();
      await workbench.notification('Learned "bridge"').waitFor();

      const unbroken = scratch();
      await learn(unbroken, 'bridge', { model });
      expect(await weightsOf(project)).toBe(await weightsOf(unbroken));
    });

    test('a model is exported, rolled back and imported', async () => {
      const { workbench, project } = editor;
      const folder = join(scratch(), 'carried');
      mkdirSync(join(folder, '../neighbour'));
      await workbench.frameOf('training');
      await workbench.type('View: Close All Editors');
      await workbench.type('Unified QG: Export Model');
      await workbench.pick('To go on learning elsewhere');
      await expect.poll(() => workbench.input.inputValue()).toContain('exported-model');
      await workbench.choosePath(folder, 'neighbour');
      await workbench.notification('Exported the model').waitFor();

      await workbench.type('Unified QG: Roll Back Task');
      await workbench.pick('bridge');
      await workbench.page
        .locator('.monaco-dialog-box')
        .getByRole('button', { name: 'Roll Back' })
        .click();
      await expect.poll(() => learnedTasks(project), PATIENTLY).toEqual([]);

      // Another dataset is queued under the name of the task that is coming.
      await queueDataset(editor, 'bridge.jsonl');
      await item('bridge.jsonl').waitFor();

      await workbench.type('Unified QG: Import Model');
      await expect.poll(() => workbench.input.inputValue()).toContain(project);
      await workbench.choosePath(`${folder}/`, 'continuable');
      await workbench.notification('with 1 new task').waitFor();
      await item(/bridge-2.*bridge\.jsonl/).waitFor();
    });

    test('a dead server restarts, but not for ever', async () => {
      const { workbench } = editor;
      await item('Replay set').waitFor();
      for (const said of [/SIGKILL.*restarts by itself/, /restarts by itself/, /stays down/]) {
        await expect.poll(() => editor.processes('server.js').length, PATIENTLY).toBe(1);
        await workbench.page.waitForTimeout(2000);
        await workbench.type('Notifications: Clear All Notifications');
        process.kill(editor.processes('server.js')[0]!, 'SIGKILL');
        await workbench.notification(said).waitFor();
      }
      await item('cannot be read').first().waitFor();
      expect(editor.processes('server.js')).toEqual([]);
      await workbench.type('Unified QG: Restart Server');
      await item('Replay set').waitFor();
    });

    test('closing the window leaves no process', async () => {
      expect(editor.processes('server.js')).toHaveLength(1);
      await editor.workbench.page.goto('about:blank');
      await expect.poll(() => editor.processes(), PATIENTLY).toEqual([]);
    });
  },
);
