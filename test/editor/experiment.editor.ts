// Compare Strategies, in a real workbench with a tiny model, from the keyboard alone.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ODD_NAME, planFiles } from '../support/plan';
import { writeTinyModel } from '../support/tiny-model';
import { describeInstalled } from './installed';

const project = {
  files: planFiles(),
  settings: { 'unifiedQg.device': 'cpu' },
  prepare: async (folder: string) => void (await writeTinyModel(join(folder, 'tiny'))),
};

describeInstalled('an experiment', project, (editor) => {
  test('runs from its plan, and shows its report with names as text', async () => {
    const { workbench } = editor;
    await workbench.openFile('tiny.plan.json');
    await workbench.type('Compare Strategies');
    await workbench.webview.getByRole('heading', { name: 'M_seen' }).waitFor({ timeout: 120_000 });
    expect(await workbench.webview.getByRole('cell', { name: ODD_NAME }).count()).toBe(3);
    expect(await workbench.webview.locator('a[href]').count()).toBe(0);
    await workbench.screenshot('experiment');
  });
});
