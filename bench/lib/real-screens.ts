// Screens of apps that this project did not draw. Each app's DOM or accessibility tree says what is on them.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { encodePng } from '../../src/image/image-file.ts';
import { capture, launchBrowser } from './browser.ts';
import { styleFor } from './fonts.ts';
import { withNativeApp } from './native.ts';
import { PEERS } from './peers.ts';
import { USER, withWebApp } from './web-apps.ts';

const SCREENS = join(PEERS, 'screens');
const WITH_TEXT = ['check box', 'radio button', 'menu', 'label', 'page tab', 'table column header'];
const MAX_LABEL_CHARACTERS = 45;

const MEDIAWIKI_PAGES = ['SpecialPages', 'RecentChanges', 'CreateAccount', 'Statistics', 'Log', 'NewPages', 'AllPages'];
const MEDIAWIKI_LANGUAGES = ['en', 'ru', 'el', 'pl', 'uk', 'vi', 'el', 'tr', 'bg', 'cs', 'en', 'ru', 'el', 'de'];
const TIDDLYWIKI_TIDDLERS = ['$:/ControlPanel', '$:/core/ui/ControlPanel/Settings', '$:/Manager', '$:/TagManager'];
const TIDDLYWIKI_LANGUAGES = ['en-GB', 'ru-RU', 'el-GR', 'pl-PL', 'de-DE', 'cs-CZ', 'fr-FR', 'ru-RU', 'el-GR', 'en-GB'];

/**
 * A page is its path, the browser's language, the theme, the scale, and what to click there. An app with `fonts` is
 * drawn in those, in turn. The reader was trained on none of them.
 */
export const WEB = {
  django: {
    login: ['/admin/login/', '#id_username', '#id_password'],
    pages: [
      ['/admin/auth/user/', 'en', 'light', 1],
      ['/admin/auth/user/2/change/', 'de', 'dark', 1],
      ['/admin/auth/user/add/', 'fr', 'dark', 2],
      ['/admin/auth/user/', 'ja', 'light', 1],
      ['/admin/auth/user/2/change/', 'zh-CN', 'dark', 1],
    ],
  },
  gitea: {
    login: ['/user/login', '#user_name', '#password'],
    pages: [
      ['/repo/create', 'en', 'dark', 1],
      ['/-/admin/config', 'en', 'light', 1],
      ['/user/settings', 'es', 'light', 2],
      ['/user/settings/account', 'ja', 'dark', 1],
    ],
  },
  jupyter: {
    loadMs: 15_000,
    pages: [
      ['/lab', 'en', 'light', 1],
      ['/lab', 'en', 'light', 2, 'text=Settings'],
    ],
  },
  'node-red': {
    loadMs: 15_000,
    pages: [
      ['/', 'en', 'light', 1],
      ['/', 'de', 'light', 2, '#red-ui-header-button-sidemenu'],
      ['/', 'ja', 'light', 1, '#red-ui-header-button-sidemenu'],
      ['/', 'zh-CN', 'light', 2, '#red-ui-header-button-sidemenu'],
    ],
  },
  mediawiki: {
    fonts: ['fira-sans', 'ubuntu', 'jetbrains-mono'],
    pages: MEDIAWIKI_LANGUAGES.map((language, turn) => [
      `/index.php?title=Special:${MEDIAWIKI_PAGES[turn % MEDIAWIKI_PAGES.length]}&uselang=${language}`,
      language,
      'light',
      turn % 5 === 4 ? 2 : 1,
    ]),
  },
  tiddlywiki: {
    fonts: ['source-sans-3', 'commissioner', 'literata'],
    prepare: (page, language) =>
      page.evaluate((text) => $tw.wiki.addTiddler({ title: '$:/language', text }), `$:/languages/${language}`),
    pages: TIDDLYWIKI_LANGUAGES.map((language, turn) => [
      `/#${encodeURIComponent(TIDDLYWIKI_TIDDLERS[turn % TIDDLYWIKI_TIDDLERS.length])}`,
      language,
      'light',
      turn % 5 === 4 ? 2 : 1,
    ]),
  },
};
/** A window is its command, language, theme and scale. */
const NATIVE = {
  gtk: [
    [['gtk3-widget-factory'], 'en', 'Adwaita:dark', 1],
    [['mousepad', '--preferences'], 'pt_BR', 'HighContrast', 1],
    [['mousepad', '--preferences'], 'ja', 'Adwaita', 1],
  ],
  geany: [
    [['geany'], 'en', 'Adwaita:dark', 1, 'ctrl+alt+p'],
    [['geany'], 'de', 'Adwaita', 1, 'ctrl+alt+p'],
    [['geany'], 'zh_CN', 'Adwaita:dark', 1, 'ctrl+alt+p'],
    [['geany'], 'ja', 'Adwaita', 1, 'ctrl+alt+p'],
    [['geany'], 'ru', 'Adwaita', 1, 'ctrl+alt+p'],
    [['geany'], 'el', 'Adwaita:dark', 1, 'ctrl+alt+p'],
  ],
  galculator: [
    [['galculator'], 'en', 'Adwaita', 1],
    [['galculator'], 'ru', 'Adwaita:dark', 1, 'alt+v'],
  ],
  gnumeric: [
    [['gnumeric'], 'en', 'Adwaita:dark', 1, 'ctrl+1'],
    [['gnumeric'], 'ru', 'Adwaita', 1, 'ctrl+1'],
    [['gnumeric'], 'el', 'Adwaita', 1, 'ctrl+f'],
    [['gnumeric'], 'cs', 'HighContrast', 1, 'ctrl+h'],
  ],
};
export const SETS = {
  trained: ['django', 'gitea'],
  tuning: ['gtk', 'jupyter', 'node-red', 'geany', 'mediawiki'],
  // A third of the screens. They are measured only when named, and nothing may be tuned on them.
  final: ['tiddlywiki', 'galculator', 'gnumeric'],
};

/** The folder of an app's screens, in the form of any other that the benchmark is given. They are taken once. */
export async function screensOf(app) {
  const folder = join(SCREENS, app);
  if (existsSync(join(folder, 'manifest.json'))) return folder;
  mkdirSync(folder, { recursive: true });
  const manifest = [];
  const keep = async (name, frame, texts) => {
    const file = `${manifest.length + 1}-${name}.png`;
    writeFileSync(join(folder, file), await encodePng(frame));
    manifest.push({ file, labels: labelsAmong(texts), texts: texts.map(({ text }) => text) });
  };
  await (WEB[app] ? takeFromWeb(app, keep) : takeFromDesktop(app, keep));
  writeFileSync(join(folder, 'manifest.json'), JSON.stringify(manifest));
  return folder;
}

export const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, 'manifest.json'), 'utf8'));

/** Those that are wholly visible, and no part of any other text. */
function labelsAmong(texts) {
  const isInOther = (own) =>
    texts.some((other) => other !== own && other.text.toLowerCase().includes(own.text.toLowerCase()));
  return texts
    .filter(({ text, box }) => box && text.length <= MAX_LABEL_CHARACTERS && /^[\p{L}\p{N}]{2}/u.test(text))
    .filter((each) => !isInOther(each))
    .map(({ text, box }) => ({ text, box: [box.x, box.y, box.width, box.height].map(Math.round) }));
}

export async function signIn(page, url, [path, name, password]) {
  await page.goto(url + path);
  await page.fill(name, USER.name);
  await page.fill(password, USER.password);
  await Promise.all([page.waitForNavigation(), page.press(password, 'Enter')]);
}

function takeFromWeb(app, keep) {
  return withWebApp(app, async (url) => {
    const browser = await launchBrowser();
    const { login, fonts, prepare, pages, loadMs = 1500 } = WEB[app];
    for (const [turn, [path, locale, colorScheme, deviceScaleFactor, opens]] of pages.entries()) {
      const page = await browser.newPage({
        viewport: { width: 1280, height: 800 },
        locale,
        colorScheme,
        deviceScaleFactor,
      });
      if (login) await signIn(page, url, login);
      await page.goto(
        `${url}${path}${app === 'gitea' ? `?lang=${{ en: 'en-US', es: 'es-ES', ja: 'ja-JP' }[locale]}` : ''}`,
      );
      await prepare?.(page, locale);
      if (fonts) await page.addStyleTag({ content: await styleFor(fonts[turn % fonts.length]) });
      await page.waitForTimeout(loadMs);
      if (opens) await page.click(opens).then(() => page.waitForTimeout(1500));
      await page.evaluate('globalThis.__name = (fn) => fn');
      // A text that changes while the picture is taken may not be in it.
      const before = await page.evaluate(textsInPage);
      const frame = await capture(page);
      const after = await page.evaluate(textsInPage);
      const hasStayed = (text) => before.some((each) => isDeepStrictEqual(each, text));
      const texts = after.map((text) => (hasStayed(text) ? text : { text: text.text }));
      await keep(`${locale}-${colorScheme}-${deviceScaleFactor}x`, frame, [
        ...texts,
        ...before.filter(({ text }) => !after.some((each) => each.text === text)).map(({ text }) => ({ text })),
      ]);
      await page.close();
    }
    await browser.close();
  });
}

/** Every text of the page. Only one that stands on a single line, uncovered and uncut, has a box. */
function textsInPage() {
  const [texts, walker] = [[], document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT)];
  for (let node; (node = walker.nextNode());) {
    const [owner, range] = [node.parentElement, document.createRange()];
    range.selectNodeContents(node);
    const [rectangles, written] = [range.getClientRects(), node.data.replace(/\s+/g, ' ').trim()];
    const text = getComputedStyle(owner).textTransform === 'uppercase' ? written.toUpperCase() : written;
    if (!text || !owner.checkVisibility({ opacityProperty: true, visibilityProperty: true })) continue;
    const { x, y, width, height } = range.getBoundingClientRect();
    const isOwn = (element) =>
      element && (owner.contains(element) || (element.contains(owner) && owner.closest('svg')));
    const spots = [x + 2, x + width - 2].flatMap((left) =>
      [y + 0.25 * height, y + 0.8 * height].map((top) => [left, top]),
    );
    const shows = spots.map((spot) => isOwn(document.elementFromPoint(...spot)));
    const box = Object.fromEntries(
      Object.entries({ x, y, width, height }).map(([key, value]) => [key, value * devicePixelRatio]),
    );
    const isWhole =
      rectangles.length === 1 && shows.every(Boolean) && getComputedStyle(owner).textTransform !== 'capitalize';
    if (y < innerHeight) texts.push({ text, box: isWhole ? box : undefined });
  }
  for (const field of document.querySelectorAll('input, textarea, option'))
    texts.push(...[field.value, field.placeholder, field.label].filter(Boolean).map((text) => ({ text })));
  return texts;
}

async function takeFromDesktop(app, keep) {
  for (const [command, language, theme, scale, keys] of NATIVE[app]) {
    const env = { LANG: 'en_US.UTF-8', LANGUAGE: language, GDK_SCALE: `${scale}` };
    await withNativeApp(
      command,
      theme,
      async (window) => {
        await window.tool('sleep', 3);
        if (keys) await window.press(keys).then(() => window.tool('sleep', 4));
        const [frame, all] = [await window.frame(), await window.widgets()];
        // A dialog is listed after the window that it covers.
        const front = all.findLastIndex(({ role }) => role === 'dialog');
        const texts = all.map(({ role, text, box }, at) => ({
          text,
          box: at > front && WITH_TEXT.includes(role) && !text.includes('\n') && box.x >= 0 ? box : undefined,
        }));
        await keep(
          `${command[0]}-${language}`,
          frame,
          texts.filter(({ text }) => text),
        );
      },
      env,
    );
  }
}
