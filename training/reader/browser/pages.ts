// tsx pages.ts FOLDER has Chromium draw each page that reader.write_pages has put there.
import { existsSync, readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { browserOptions } from '../../../bench/lib/browser.ts';
import { saveScreen } from './screen.ts';

const WAYS = [
  { scale: 1, flags: ['--font-render-hinting=slight', '--enable-lcd-text'] },
  { scale: 1, flags: ['--font-render-hinting=none', '--disable-lcd-text', '--enable-font-subpixel-positioning'] },
  { scale: 1, flags: ['--font-render-hinting=full', '--disable-lcd-text'] },
  { scale: 2, flags: ['--font-render-hinting=none', '--disable-lcd-text'] },
];

const folder = resolve(process.argv[2]!);
const pages = readdirSync(folder).filter((name) => name.endsWith('.html'));
for (const [way, { scale, flags }] of WAYS.entries()) {
  const options = browserOptions();
  const browser = await chromium.launch({ ...options, args: [...options.args, ...flags] });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, deviceScaleFactor: scale });
  for (const name of pages.filter((each) => parseInt(each) % WAYS.length === way)) {
    const path = resolve(folder, `${parseInt(name)}`);
    if (existsSync(`${path}.json`)) continue;
    await page.goto(pathToFileURL(`${path}.html`).href);
    await page.evaluate('document.fonts.ready');
    await page.$$eval('section > *', hideOverflowing);
    await saveScreen(page, path, true);
  }
  await browser.close();
}

/** The DOM would list the characters of an item that its panel cuts off. */
function hideOverflowing(items: (HTMLElement | SVGElement)[]): void {
  for (const item of items) {
    const own = item.getBoundingClientRect();
    const panel = item.parentElement!.getBoundingClientRect();
    if (own.right > panel.right || own.bottom > panel.bottom) item.style.visibility = 'hidden';
  }
}
