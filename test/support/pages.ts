import { expect, onTestFinished } from 'vitest';
import { BROWSERS } from '../../bench/lib/browser.ts';
import { addressesOf } from '../../bench/lib/viewer.ts';

export const SOON = { timeout: 60_000 };
export const BROWSER_NAMES = Object.keys(BROWSERS);

async function browserNamed(name) {
  const browser = await BROWSERS[name]();
  onTestFinished(() => browser.close());
  return browser;
}

/** A page, and ways to work it. An error of its script fails the test. */
async function tabOn(browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1500, height: 850 }, ...options });
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  onTestFinished(() => expect(errors).toEqual([]));
  page.setDefaultTimeout(SOON.timeout);
  await page.goto(url);
  const button = (name, within = page) => within.getByRole('button', { name, exact: true });
  return {
    page,
    button,
    press: (name, within) => button(name, within).click(),
    tab: (name) => page.getByRole('tab', { name }).click(),
    shows: (selector, text) =>
      expect.poll(async () => (await page.locator(selector).allInnerTexts()).join('\n'), SOON).toMatch(text),
    /** The widths of the pictures that match, once they have all loaded. */
    async widthsOf(selector) {
      const widths = () => page.locator(selector).evaluateAll((images) => images.map((image) => image.naturalWidth));
      await expect.poll(async () => Math.min(...(await widths()), (await widths()).length), SOON).toBeGreaterThan(0);
      return widths();
    },
  };
}

export const openReport = async (path, name, options) => tabOn(await browserNamed(name), `file://${path}`, options);

/** Starts the studio, or `deskhand record` with `args`. Each tab can also point at a place of the desktop. */
export async function openStudio(project, name = 'Chromium', args = ['studio']) {
  const child = project.start(...args, '--json');
  const { studio } = await addressesOf(child);
  const browser = await browserNamed(name);
  async function newTab() {
    const tab = await tabOn(browser, studio);
    const canvas = tab.page.locator('.screen canvas[width="1280"]');
    async function onDesktop([x, y]) {
      await canvas.waitFor();
      const box = await canvas.boundingBox();
      return [box.x + (x * box.width) / 1280, box.y + (y * box.width) / 1280];
    }
    const clickDesktop = async (place) => tab.page.mouse.click(...(await onDesktop(place)), { delay: 40 });
    /** A row's buttons show under the pointer. */
    async function pressInRow(row, label) {
      await row.hover();
      await tab.press(label, row);
    }
    const runTest = (test, verb = 'Run') =>
      pressInRow(tab.page.locator('.tree-row.test', { hasText: test }), `${verb} ${test}`);
    return { ...tab, canvas, onDesktop, clickDesktop, pressInRow, runTest };
  }
  return { child, url: new URL(studio), newTab };
}
