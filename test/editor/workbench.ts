import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { FrameLocator, Locator, Page } from 'playwright-core';
import { ROOT } from '../../scripts/bundles';

/** What an author does in the workbench, by keyboard and mouse. */
export class Workbench {
  constructor(readonly page: Page) {}

  async openFolder(host: string, folder: string): Promise<void> {
    await this.page.goto(`http://${host}/?folder=${encodeURIComponent(folder)}`);
    await this.page.getByRole('treeitem').first().waitFor();
  }

  async openFile(name: string): Promise<void> {
    await this.page.getByRole('treeitem', { name, exact: true }).dblclick();
    await this.page
      .locator(`.editor-group-container.active .monaco-editor[data-uri$="/${name}"] .view-line`)
      .first()
      .waitFor();
  }

  /** Runs a command from the palette. An extension's commands appear there seconds after the workbench. */
  async run(title: string): Promise<void> {
    for (let tries = 1; ; tries++) {
      await this.page.locator('.statusbar').click({ position: { x: 700, y: 10 } });
      await this.page.keyboard.press('F1');
      await this.input.fill(`>${title}`);
      try {
        return await this.choice(title).click({ timeout: 5000 });
      } catch (error) {
        if (tries === 12) throw error;
        await this.page.keyboard.press('Escape');
      }
    }
  }

  get input(): Locator {
    return this.page.locator('.quick-input-widget .quick-input-box input');
  }

  /** Waits for the picker or input box that says `text`. */
  async asked(text: string): Promise<void> {
    const widget = this.page.locator('.quick-input-widget');
    await widget.getByPlaceholder(text).or(widget.getByText(text)).first().waitFor();
  }

  choice(text: string | RegExp): Locator {
    return this.page
      .locator('.quick-input-list .monaco-list-row')
      .filter({ hasText: text })
      .first();
  }

  notification(text: string | RegExp): Locator {
    return this.page
      .locator('.notifications-toasts .notification-list-item')
      .filter({ hasText: text });
  }

  /** The one page of the extension that is open. */
  get webview(): FrameLocator {
    return this.page.frameLocator('iframe.webview.ready').frameLocator('iframe#active-frame');
  }

  /** The lines in view in the active editor. */
  async editorText(): Promise<string> {
    const lines = this.page.locator('.editor-group-container.active .view-line');
    return (await lines.allTextContents()).join('\n').replaceAll('\u00a0', ' ');
  }

  /** Leaves a picture in .cache/screenshots, for a person to look at. */
  async screenshot(name: string): Promise<void> {
    const folder = join(ROOT, '.cache/screenshots');
    mkdirSync(folder, { recursive: true });
    await this.page.screenshot({ path: join(folder, `${name.replace(/\W+/g, '-')}.png`) });
  }
}
