import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import { loadImage } from '../../src/image/image-file.ts';

export const launchBrowser = () => chromium.launch(browserOptions());

export function browserOptions() {
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium || command -v google-chrome'])
    .toString()
    .trim();
  const args = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];
  return { executablePath, args };
}

export async function openPage(browser, { width = 1280, height = 800, scale = 1 } = {}) {
  const page = await browser.newPage({ viewport: { width, height }, deviceScaleFactor: scale });
  // tsx wraps named functions in a helper that the page does not have.
  await page.evaluate('globalThis.__name = (fn) => fn');
  return page;
}

export async function capture(page) {
  return loadImage(await page.screenshot({ caret: 'initial' }));
}

/** Each element's text and its box in screen pixels, for those that are wholly on screen. */
export function boxesOf(page, selector) {
  return page.$$eval(selector, (elements) =>
    elements
      .map((element) => ({ element, box: element.getBoundingClientRect() }))
      .filter(({ box }) => box.width > 0 && box.top >= 0 && box.bottom < innerHeight - 26 && box.right <= innerWidth)
      .map(({ element, box }) => ({
        id: element.dataset.id,
        text: element.textContent.trim(),
        box: Object.fromEntries(
          ['x', 'y', 'width', 'height'].map((key) => [key, Math.round(box[key] * devicePixelRatio)]),
        ),
      })),
  );
}
