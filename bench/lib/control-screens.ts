// Screens full of controls that this project did not draw. The DOM or the accessibility tree says what each is.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { encodePng } from '../../src/image/image-file.ts';
import { capture, launchBrowser } from './browser.ts';
import { formIn, KIT_PACKAGES, KITS } from './kits.ts';
import { withNativeApp } from './native.ts';
import { PEERS } from './peers.ts';
import { signIn, WEB } from './real-screens.ts';
import { withWebApp } from './web-apps.ts';

const VIEWPORT = { width: 1280, height: 800 };
const LOOKS = [
  ['light', 1],
  ['dark', 1],
  ['light', 2],
];
const PAGES = {
  django: ['/admin/auth/user/2/change/', '/admin/auth/user/add/'],
  gitea: ['/repo/create', '/user/settings', '/-/admin/users/1/edit', '/org/create', '/user/settings/hooks/gitea/new'],
};
/** A window is its command, its theme, and the keys that lead to each of its screens. */
const WINDOWS = [
  [['mousepad', '--preferences'], 'Adwaita', ['', 'right', 'right']],
  [['mousepad', '--preferences'], 'Adwaita:dark', ['', 'right', 'right']],
  [['geany'], 'Adwaita', ['ctrl+alt+p', 'down', 'down down']],
  [['geany'], 'Adwaita:dark', ['ctrl+h']],
  [['keepassxc'], 'Adwaita', ['ctrl+,']],
];
const NATIVE_ROLES = {
  'check box': 'checkbox',
  'radio button': 'radio',
  'combo box': 'dropdown',
  'spin button': 'field',
  text: 'field',
};

const TAKE = { kits: fromKits, web: fromWebApps, native: fromWindows };
export const CONTROL_SETS = Object.keys(TAKE);

/** The folder of a set, in the form of any other that the benchmark is given. It is taken once. */
export async function controlScreensOf(set) {
  const [folder, manifest] = [join(PEERS, 'controls', set), []];
  if (existsSync(join(folder, 'manifest.json'))) return folder;
  mkdirSync(folder, { recursive: true });
  await TAKE[set](async (name, frame, controls) => {
    const file = `${manifest.length + 1}-${name}.png`;
    const isAlone = ({ label }) => controls.filter((other) => other.label === label).length === 1;
    writeFileSync(join(folder, file), await encodePng(frame));
    manifest.push({ file, controls: controls.filter((each) => each.label && isAlone(each)) });
  });
  writeFileSync(join(folder, 'manifest.json'), JSON.stringify(manifest));
  return folder;
}

async function fromKits(keep) {
  const folder = join(PEERS, 'kits');
  await execa('npm', ['install', '--prefix', folder, '--no-audit', '--no-fund', '--ignore-scripts', ...KIT_PACKAGES]);
  const browser = await launchBrowser();
  for (const [name, kit] of Object.entries(KITS))
    for (const [theme, scale] of LOOKS.filter(([each]) => kit.dark || each === 'light')) {
      const { html, truths } = formIn(kit, join(folder, 'node_modules'), theme === 'dark');
      const page = await browser.newPage({ viewport: VIEWPORT, deviceScaleFactor: scale, offline: true });
      writeFileSync(join(folder, 'form.html'), html);
      await page.goto(pathToFileURL(join(folder, 'form.html')).href);
      await page.waitForTimeout(1200);
      const controls = [];
      for (const element of await page.$$('[data-control]')) {
        const { x, y, width, height } = await element.boundingBox();
        const box = [x, y, width, height].map((each) => Math.round(each * scale));
        if (y + height <= VIEWPORT.height)
          controls.push({ ...truths[await element.getAttribute('data-control')], box });
      }
      await keep(`${name}-${theme}-${scale}x`, await capture(page), controls);
      await page.close();
    }
  await browser.close();
}

async function fromWebApps(keep) {
  const browser = await launchBrowser();
  for (const [app, paths] of Object.entries(PAGES))
    await withWebApp(app, async (url) => {
      for (const [colorScheme, deviceScaleFactor] of LOOKS) {
        const page = await browser.newPage({ viewport: VIEWPORT, colorScheme, deviceScaleFactor });
        await signIn(page, url, WEB[app].login);
        for (const path of paths) {
          await page.goto(url + path);
          await page.waitForTimeout(1000);
          await page.evaluate('globalThis.__name = (fn) => fn');
          await keep(
            `${app}-${colorScheme}-${deviceScaleFactor}x`,
            await capture(page),
            await page.evaluate(controlsInPage),
          );
        }
        await page.close();
      }
    });
  await browser.close();
}

function controlsInPage() {
  return [...document.querySelectorAll('label')].flatMap((label) => {
    const input = label.control ?? label.parentElement.querySelector(':scope > input, :scope > .dropdown');
    const element = input?.closest('.dropdown') ?? input;
    if (!element?.checkVisibility() || !label.checkVisibility() || input.type === 'file' || input.multiple) return [];
    const { x, y, width, height } = element.getBoundingClientRect();
    if (y + Math.min(height, 40) > innerHeight || input.matches('[hidden], [type=hidden]:not(.dropdown *)')) return [];
    const isToggle = ['checkbox', 'radio'].includes(input.type);
    return {
      label: label.innerText.trim().split('\n')[0].replace(/[:*]$/, ''),
      kind: isToggle ? input.type : element.matches('select, .dropdown') ? 'dropdown' : 'field',
      box: [x, y, width, height].map((each) => Math.round(each * devicePixelRatio)),
      ...(isToggle && { checked: input.checked }),
      disabled: !!input.disabled,
    };
  });
}

async function fromWindows(keep) {
  for (const [command, theme, screens] of WINDOWS)
    await withNativeApp(
      command,
      theme,
      async (window) => {
        for (const keys of screens) {
          await window.tool('sleep', 3);
          for (const key of keys.split(' ').filter(Boolean)) await window.press(key);
          await window.tool('sleep', 3);
          const [frame, all] = [await window.frame(), await window.widgets()];
          const controls = all
            .slice(all.findLastIndex(({ role }) => role === 'dialog') + 1)
            // Qt calls a toolbar's toggle buttons checkboxes, and they show no text.
            .filter(({ role, box }) => NATIVE_ROLES[role] && box.x >= 0 && box.width > 1.5 * box.height)
            .map(({ role, text, label, checked, enabled, box }) => {
              const isToggle = ['checkbox', 'radio'].includes(NATIVE_ROLES[role]);
              return {
                label: (isToggle ? text : label).replace(/:$/, ''),
                kind: NATIVE_ROLES[role],
                box: Object.values(box),
                ...(isToggle && { checked }),
                disabled: !enabled,
              };
            });
          await keep(command[0], frame, controls);
        }
      },
      { QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1' },
    );
}
