// tsx draw.ts styled|plain|kits|libraries COUNT adds made-up pages to the corpus. The last two have other people's controls.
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
import { LIBRARIES, LIBRARY_PACKAGES } from './libraries.ts';
import { pageOf } from './page.ts';
import { plainPageOf } from './plain.ts';

const PAGES_PER_TAB = 10;
const SCALES = [1, 1, 1, 2, 1, 1, 1.25, 1, 2];
const MOUNT_MS = 150;
const greys = (isDark, ground, ink, muted, pale, border, rule) => {
  const step = (levels) => `hsl(0 0% ${isDark ? 12 + levels : 100 - levels}%)`;
  return { isDark, step, ground, surface: ground, well: ground, ink, muted, pale, border, rule, wash: step(9) };
};
const KIT_COLOURS = {
  light: greys(false, '#fff', '#222', '#666', '#aaa', '#ccc', '#e4e4e4'),
  dark: greys(true, '#1f1f1f', '#eee', '#aaa', '#666', '#555', '#383838'),
};
const KINDS = {
  styled: { app: 'made', seed: 0 },
  plain: { app: 'made-plain', seed: -1e6 },
  kits: { app: 'made-with-kits', seed: 1e6, kits: Object.values(KITS), folder: 'kits', packages: KIT_PACKAGES },
  libraries: {
    app: 'made-with-libraries',
    seed: 2e6,
    kits: LIBRARIES,
    folder: 'libraries',
    packages: LIBRARY_PACKAGES,
  },
};

const [kind, count] = process.argv.slice(2);
const { app, seed, kits, folder, packages } = KINDS[kind];
if (kits)
  await installed(`${folder}/node_modules/vue`, [
    ...['npm', 'install', '--prefix', folder, '--ignore-scripts', '--legacy-peer-deps'],
    ...packages,
  ]);
const icons = [];
for (const family of FAMILIES.trained)
  icons.push(
    ...(await iconsOf(family)).filter(({ name }, at) => (meaningOf(name) ?? 'other') !== 'other' || at % 40 === 0),
  );

const browser = await launchBrowser();
for (let start = 0; start < Number(count); start += PAGES_PER_TAB) {
  if (existsSync(join(CORPUS, app, `${start + PAGES_PER_TAB - 1}.json`))) continue;
  const turn = start / PAGES_PER_TAB;
  const random = seeded(seed + start);
  const kit = kits?.[turn % kits.length];
  const isDark = !!(kit?.dark ?? kit?.writer) && random.next() < 0.4;
  const viewport = { width: random.pick([900, 1024, 1280]), height: random.pick([640, 720, 800]) };
  const page = await browser.newPage({ viewport, deviceScaleFactor: SCALES[turn % SCALES.length], offline: true });
  const files = (kit?.files ?? []).map((file) => pathToFileURL(peer(`${folder}/node_modules/${file}`)).href);
  const head = files.map((url) =>
    url.endsWith('.css') ? `<link rel=stylesheet href="${url}">` : `<script src="${url}"></script>`,
  );
  const shell = peer(`page-${kind}.html`);
  const still = '<style>*,::before,::after{transition:none!important;animation:none!important}</style>';
  writeFileSync(
    shell,
    `<!doctype html><html ${(isDark && kit.dark) || ''}><meta charset=utf-8><body>${head.join('')}${still}`,
  );
  await page.goto(pathToFileURL(shell).href);
  await page.evaluate(`globalThis.__name = (fn) => fn; document.head.append(...document.body.children)`);
  const session = await page.context().newCDPSession(page);
  for (let number = start; number < start + PAGES_PER_TAB; number++) {
    const colours = KIT_COLOURS[isDark ? 'dark' : 'light'];
    const writer = kit && { ...(kit.writer?.(random, isDark) ?? kit), colours };
    const html = (kind === 'plain' ? plainPageOf : pageOf)(random, viewport, icons, writer);
    await page.evaluate((content) => void (document.body.innerHTML = `<main>${content}</main>`), html);
    if (kit?.files.some((file) => file.endsWith('.js'))) {
      await page.evaluate(`void (${(kit.writer ? kit.start(isDark) : kit.start) ?? 0})`);
      await page.waitForTimeout(MOUNT_MS);
    }
    const truth = await page.evaluate(truthOfPage);
    const clip = { x: 0, y: 0, ...viewport, scale: truth.scale };
    const { data } = await session.send('Page.captureScreenshot', { optimizeForSpeed: true, clip });
    saveScreen(app, `${number}`, Buffer.from(data, 'base64'), { ...truth, isComplete: !kit });
  }
  await page.close();
}
await browser.close();
