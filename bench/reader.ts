// How many labels `click` finds, and whether a point ever lands outside the label's own box.
import { contains, grow } from '../src/core/geometry.ts';
import { locate } from '../src/scene/targets/locate.ts';
import { createReader } from '../src/reader/readers.ts';
import { boxesOf, capture, launchBrowser, openPage } from './lib/browser.ts';
import { knownScenes } from './lib/known-screens.ts';
import { THEMES, withNativeApp } from './lib/native.ts';
import { describeApp, renderApp } from './lib/pages.ts';
import { renderPlainPage } from './lib/plain-pages.ts';
import { median, Tally, viewOf } from './lib/tally.ts';

const WITH_TEXT = [
  'push button',
  'toggle button',
  'check box',
  'radio button',
  'menu',
  'menu item',
  'check menu item',
  'label',
  'page tab',
  'table column header',
];

export async function run({ folder }) {
  const [reader, tally, firstReads] = [createReader(), new Tally(), []];
  async function measure(set, frame, labels) {
    for (const [index, { text, box }] of labels.entries()) {
      const start = performance.now();
      const location = await locate(viewOf(frame, reader), { text });
      if (index === 0) firstReads.push(performance.now() - start);
      const wrong = location.kind === 'found' && !contains(grow(box, 1), location.point);
      tally.count(
        set,
        'found',
        location.kind === 'found' && !wrong,
        (wrong || location.kind !== 'found') &&
          `"${text}" at ${box.x},${box.y} is ${JSON.stringify(location.point ?? location)}`,
      );
      tally.count(set, 'outside the box', wrong);
    }
  }
  const once = (labels) =>
    labels.filter(({ text }) => labels.filter((other) => other.text.toLowerCase() === text.toLowerCase()).length === 1);

  for await (const { good, labels } of knownScenes(folder)) await measure('given folder', good[0], labels);

  const browser = await launchBrowser();
  for (let seed = 1101; seed <= 1124; seed++) {
    const page = await openPage(browser, { scale: seed % 6 === 0 ? 2 : 1 });
    await page.setContent(renderApp(describeApp(seed)));
    await measure('generated pages', await capture(page), once(await boxesOf(page, '.label')));
    await page.close();
  }
  for (let seed = 1; seed <= 16; seed++) {
    const page = await openPage(browser, { scale: seed % 8 === 0 ? 2 : 1 });
    await page.setContent(renderPlainPage(seed));
    await measure('unstyled pages', await capture(page), once(await boxesOf(page, '.label')));
    await page.close();
  }
  await browser.close();

  const screens = [
    [['mousepad'], 'alt+f'],
    [['mousepad', '--preferences']],
    [['gtk3-demo', '--run=builder']],
    [['gtk3-demo', '--run=sizegroup']],
  ];
  for (const theme of THEMES)
    for (const [command, keys] of screens)
      await withNativeApp(command, theme, async (app) => {
        if (keys) await app.press(keys);
        const frame = await app.frame();
        const labels = (await app.widgets()).filter(
          ({ role, text, box }) => WITH_TEXT.includes(role) && /\p{L}{2}/u.test(text) && box.width > 1.3 * box.height,
        );
        // An open menu covers what is under it, and gtk3-demo repeats its title in texts that it does not report.
        const visible = once(labels).filter(
          ({ role, text }) => (!keys || role.includes('menu')) && text !== 'Application Class',
        );
        await measure('GTK apps', frame, visible);
      });
  await reader.close();
  tally.print();
  console.log(`The first text on a new screen takes ${Math.round(median(firstReads))} ms (median).`);
}
