import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import type { Frame, FrameLocator, Locator, Page } from 'playwright-core';
import { ROOT } from '../../scripts/bundles';

/** Each theme's name in the picker, and the class that it gives the workbench. */
const THEMES = {
  dark: ['Dark Modern', 'vs-dark'],
  'high-contrast': ['Dark High Contrast', 'hc-black'],
  light: ['Light Modern', 'vs'],
} as const;
export type Theme = keyof typeof THEMES;

/** What an author does in the workbench, by keyboard and mouse. */
export class Workbench {
  constructor(readonly page: Page) {}

  async openFolder(host: string, folder: string): Promise<void> {
    await this.page.goto(`http://${host}/?folder=${encodeURIComponent(folder)}`);
    await this.page.locator('.activitybar a.action-label[aria-label^="Unified QG"]').waitFor();
    await this.page.locator('[role=treeitem]').first().waitFor();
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
        await this.choice(title).click({ timeout: 5000 });
        return;
      } catch (error) {
        if (tries === 12) throw error;
        await this.page.keyboard.press('Escape');
      }
    }
  }

  /** Runs a command from the palette by keyboard alone, and leaves the focus where it is. */
  async type(title: string): Promise<void> {
    const { keyboard } = this.page;
    for (let tries = 1; ; tries++) {
      try {
        await keyboard.press('F1');
        await this.input.fill(`>${title}`, { timeout: 5000 });
        await this.pick(title, 5000);
        return;
      } catch (error) {
        if (tries === 12) throw error;
        await keyboard.press('Escape');
      }
    }
  }

  /** Takes a row of the open picker with the arrow keys and Enter. */
  async pick(text: string | RegExp, timeout?: number): Promise<void> {
    await this.choice(text).waitFor({ timeout });
    // "Close Editor" is also a part of "Close Editor Group".
    const exactly =
      typeof text === 'string' ? new RegExp(`^${text.replace(/\W/g, '\\$&')}$`) : text;
    const whole = this.page
      .locator('.quick-input-list .monaco-list-row')
      .filter({ has: this.page.locator('.label-name', { hasText: exactly }) })
      .first();
    const row = (await whole.count()) > 0 ? whole : this.choice(text);
    for (let moves = 0; !(await row.getAttribute('class', { timeout }))?.includes('focused');) {
      if (++moves > 30) throw new Error(`The arrow keys do not reach ${text}.`);
      await this.input.press('ArrowDown', { timeout });
    }
    await this.input.press('Enter', { timeout });
  }

  /**
   * Gives a path to the open file dialog, which then lists `nearby`. The dialog may spend an Enter
   * on a listing that it has not finished, and stay open.
   */
  async choosePath(path: string, nearby: string): Promise<void> {
    const ok = this.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' });
    for (let tries = 1; ; tries++) {
      await this.input.fill(path);
      await this.choice(nearby).waitFor();
      await this.input.press('Enter');
      try {
        await ok.waitFor({ state: 'hidden', timeout: 10_000 });
        return;
      } catch (error) {
        if (tries === 3) throw error;
      }
    }
  }

  async setTheme(theme: Theme): Promise<void> {
    const [name, mark] = THEMES[theme];
    await this.type('Preferences: Color Theme');
    await this.asked('Select Color Theme');
    await this.input.fill(name);
    await this.pick(name);
    await this.page.locator(`.monaco-workbench.${mark}`).waitFor();
    await this.input.waitFor({ state: 'hidden' });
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

  /** The frame of the extension's page with this name, whatever else is open. */
  async frameOf(name: string): Promise<Frame> {
    for (const deadline = Date.now() + 60_000; Date.now() < deadline;) {
      for (const frame of this.page.frames()) {
        const main = frame.locator(`body[data-page="${name}"] main`);
        if (await main.count().catch(() => 0)) return frame;
      }
      await this.page.waitForTimeout(50);
    }
    throw new Error(`The ${name} page did not open.`);
  }

  /** Waits for an expression to hold in a page, whose policy forbids `waitForFunction` its eval. */
  async until(frame: Frame, expression: string): Promise<void> {
    await frame.evaluate(`new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error('Never held: ' + ${JSON.stringify(expression)})), 60000);
      const look = () => ((${expression}) ? resolve() : requestAnimationFrame(look));
      look();
    })`);
  }

  /** What axe finds serious or critical in a page, a line for each element. */
  async violations(frame: Frame): Promise<string[]> {
    await frame.evaluate(axe.source);
    const { violations } = await frame.evaluate<axe.AxeResults>('axe.run({ iframes: false })');
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.map(({ target, failureSummary }) => `${id} at ${target.join()}: ${failureSummary}`),
      );
  }

  /** Takes a picture of a page in each theme and in a narrow window. Returns what axe found. */
  async audit(frame: Frame, name: string): Promise<string[]> {
    const found: string[] = [];
    const look = async (label: string): Promise<void> => {
      await this.screenshot(`${name} ${label}`);
      found.push(...(await this.violations(frame)).map((line) => `${label}: ${line}`));
    };
    for (const theme of Object.keys(THEMES) as Theme[]) {
      await this.setTheme(theme);
      await frame.locator(`body.vscode-${theme}`).waitFor();
      await look(theme);
    }
    const size = this.page.viewportSize()!;
    const width = await frame.evaluate<number>('innerWidth');
    await this.page.setViewportSize({ ...size, width: 900 });
    await this.until(frame, `innerWidth < ${width}`);
    await look('narrow');
    await this.page.setViewportSize(size);
    return found;
  }

  /** The lines in view in the active editor. */
  async editorText(): Promise<string> {
    const lines = this.page.locator('.editor-group-container.active .view-line');
    return (await lines.allTextContents()).join('\n').replaceAll('\u00a0', ' ');
  }

  /** With UQG_SCREENSHOTS set, leaves a picture for a person to look at. */
  async screenshot(name: string): Promise<void> {
    if (process.env.UQG_SCREENSHOTS) await this.saveScreenshot(name);
  }

  async saveScreenshot(name: string): Promise<void> {
    const folder = join(ROOT, '.cache/screenshots');
    mkdirSync(folder, { recursive: true });
    await this.page.screenshot({ path: join(folder, `${name.replace(/\W+/g, '-')}.png`) });
  }
}
