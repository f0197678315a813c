import { execFileSync } from 'node:child_process';
import { chromium, firefox } from 'playwright-core';
import { loadImage } from '../../src/image/image-file.ts';

export const launchBrowser = () => chromium.launch(browserOptions());

/**
 * The system's own Firefox, driven by WebDriver BiDi. Playwright's profile turns its telemetry and updates off.
 * Playwright is held at 1.64, since later versions send a command that Firefox ESR 153 does not know.
 */
export const launchFirefox = () =>
  firefox.launch({ channel: 'moz-firefox', executablePath: pathOf('firefox-esr', 'firefox') });

/** The report and the studio are tested in each of these. */
export const BROWSERS = { Chromium: launchBrowser, Firefox: launchFirefox };

const pathOf = (...names) =>
  execFileSync('sh', ['-c', names.map((name) => `command -v ${name}`).join(' || ')])
    .toString()
    .trim();

export function browserOptions() {
  const executablePath = pathOf('chromium', 'google-chrome');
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
