// How often `extract` gives the value that is on screen, refuses, or gives another.
import { grow } from '../src/core/geometry.ts';
import { readingAt } from '../src/scene/text/value-places.ts';
import { isConfirmed, valueIn } from '../src/scene/text/values.ts';
import { createReader } from '../src/reader/readers.ts';
import { capture, launchBrowser, openPage } from './lib/browser.ts';
import { styleFor } from './lib/fonts.ts';
import { describeApp } from './lib/pages.ts';
import { seeded } from './lib/random.ts';
import { Tally, viewOf } from './lib/tally.ts';

const NAMES = 'Alder Birch Cedar Hazel Juniper Larch Maple Rowan Walnut Willow Poplar Spruce'.split(' ');

const UNSEEN_FONTS = ['fira-sans', 'ubuntu', 'jetbrains-mono', 'source-sans-3', 'commissioner', 'literata'];

export async function run() {
  return [await measure('In fonts of the training'), await measure('In unseen fonts', UNSEEN_FONTS)];
}

async function measure(heading, fonts) {
  const [reader, tally, browser] = [createReader(), new Tally(), await launchBrowser()];
  const page = await openPage(browser);
  for (let seed = 1301; seed <= 1324; seed++) {
    const [{ font, size }, { int, pick }] = [describeApp(seed), seeded(seed)];
    const prefix = pick(['SO', 'INV', 'PO', 'REF']);
    const rows = NAMES.map((name) => ({ name, id: `${prefix}-${int(10_000, 99_999)}`, cents: int(100, 9_999_999) }));
    const cells = ({ name, id, cents }) =>
      [name, id, (cents / 100).toLocaleString('en-US', { style: 'currency', currency: 'USD' })].join('<td>');
    await page.setContent(
      `<body style="color-scheme:${seed % 3 ? 'light' : 'dark'};background:Canvas;color:CanvasText"><table cellpadding=12 width=800 style="font:${size}px '${font}';text-align:left">
      <tr><th>Customer<th>Number<th>Total${rows.map((row) => `<tr><td>${cells(row)}`).join('')}</table>`,
    );
    const unseen = fonts?.[seed % fonts.length];
    if (unseen) await page.addStyleTag({ content: await styleFor(unseen) });
    await page.evaluate('document.fonts.ready');
    const view = viewOf(await capture(page), reader);
    for (const { name, id, cents } of rows)
      for (const [kind, wanted, place] of [
        ['amount', cents / 100, { type: 'number', column: 'Total' }],
        ['identifier', id, { type: 'id', column: 'Number' }],
        ['identifier, with like', id, { type: 'id', like: `${prefix}-12345`, column: 'Number' }],
      ]) {
        const reading = await readingAt(view, { ...place, row: name });
        const found = typeof reading === 'string' ? reading : valueIn(reading.text, place.type, place.like);
        const isSure =
          typeof found !== 'string' &&
          (await isConfirmed({ ...view, bounds: grow(reading.box, 2) }, found, place.type, place.like));
        const detail = `${unseen ?? font} ${size}: ${wanted} as ${found.value ?? found}`;
        tally.count(kind, 'Right', isSure && found.value === wanted);
        tally.count(kind, 'Refused', !isSure, !isSure && detail);
        tally.count(
          kind,
          'Wrong',
          isSure && found.value !== wanted,
          isSure && found.value !== wanted && `WRONG ${detail}`,
        );
      }
  }
  await Promise.all([reader.close(), browser.close()]);
  return tally.table(heading);
}
