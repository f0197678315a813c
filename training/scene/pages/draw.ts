// tsx draw.ts styled|plain COUNT adds made-up pages to the corpus. Every fifth styled one has the controls of a kit.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { truthOfPage } from '../../../bench/corpus/dom-truth.ts';
import { CORPUS, saveScreen } from '../../../bench/corpus/truth.ts';
import { FAMILIES, iconsOf } from '../../../bench/icons/families.ts';
import { meaningOf } from '../../../bench/icons/meanings.ts';
import { launchBrowser } from '../../../bench/lib/browser.ts';
import { KIT_PACKAGES, KITS } from '../../../bench/lib/kits.ts';
import { installed, peer } from '../../../bench/lib/peers.ts';
import { seeded } from '../../../bench/lib/random.ts';
import { pageOf } from './page.ts';
import { plainPageOf } from './plain.ts';

const PAGES_PER_TAB = 10;
const SCALES = [1, 1, 1, 2, 1, 1, 1.25, 1, 2];
const greys = (isDark, ground, ink, muted, pale, border, rule) => {
  const step = (levels) => `hsl(0 0% ${isDark ? 12 + levels : 100 - levels}%)`;
  return { isDark, step, ground, surface: ground, well: ground, ink, muted, pale, border, rule, wash: step(9) };
};
const KIT_COLOURS = {
  light: greys(false, '#fff', '#222', '#666', '#aaa', '#ccc', '#e4e4e4'),
  dark: greys(true, '#1f1f1f', '#eee', '#aaa', '#666', '#555', '#383838'),
};

const isPlain = process.argv[2] === 'plain';
const count = Number(process.argv[3]);
await installed('kits/node_modules/bootstrap', [
  'npm',
  'install',
  '--prefix',
  'kits',
  '--ignore-scripts',
  ...KIT_PACKAGES,
]);
const icons = [];
for (const family of FAMILIES.trained)
  icons.push(
    ...(await iconsOf(family)).filter(({ name }, at) => (meaningOf(name) ?? 'other') !== 'other' || at % 40 === 0),
  );

const browser = await launchBrowser();
for (let start = 0; start < count; start += PAGES_PER_TAB) {
  const turn = start / PAGES_PER_TAB;
  const random = seeded(isPlain ? -1 - start : start);
  const kits = Object.values(KITS);
  const kit = !isPlain && turn % 5 === 4 ? kits[Math.floor(turn / 5) % kits.length] : undefined;
  const app = isPlain ? 'made-plain' : kit ? 'made-with-kits' : 'made';
  if (existsSync(join(CORPUS, app, `${start + PAGES_PER_TAB - 1}.json`))) continue;
  const isDark = !!kit?.dark && random.next() < 0.4;
  const viewport = { width: random.pick([900, 1024, 1280]), height: random.pick([640, 720, 800]) };
  const page = await browser.newPage({ viewport, deviceScaleFactor: SCALES[turn % SCALES.length], offline: true });
  const files = (kit?.files ?? []).map((file) => pathToFileURL(peer(`kits/node_modules/${file}`)).href);
  const head = files.map((url) =>
    url.endsWith('.css') ? `<link rel=stylesheet href="${url}">` : `<script src="${url}"></script>`,
  );
  const shell = peer(`kits/page-${process.pid}.html`);
  const still = '<style>*,::before,::after{transition:none!important;animation:none!important}</style>';
  writeFileSync(
    shell,
    `<!doctype html><html ${isDark ? kit.dark : ''}><meta charset=utf-8>${head.join('')}${still}<body>`,
  );
  await page.goto(pathToFileURL(shell).href);
  await page.evaluate('globalThis.__name = (fn) => fn');
  const session = await page.context().newCDPSession(page);
  for (let number = start; number < start + PAGES_PER_TAB; number++) {
    const html = (isPlain ? plainPageOf : pageOf)(
      random,
      viewport,
      icons,
      kit && { ...kit, colours: KIT_COLOURS[isDark ? 'dark' : 'light'] },
    );
    await page.evaluate((content) => void (document.body.innerHTML = `<main>${content}</main>`), html);
    if (kit?.files.some((file) => file.endsWith('.js')))
      await page.evaluate(`void (${kit.start ?? 0})`).then(() => page.waitForTimeout(300));
    const truth = await page.evaluate(truthOfPage);
    const clip = { x: 0, y: 0, ...viewport, scale: truth.scale };
    const { data } = await session.send('Page.captureScreenshot', { optimizeForSpeed: true, clip });
    saveScreen(app, `${number}`, Buffer.from(data, 'base64'), { ...truth, isComplete: !kit });
  }
  await page.close();
}
await browser.close();
