// Pages in a headless browser, whose DOM says where each thing is.
import { afterAll, beforeAll } from 'vitest';
import { boxesOf, capture, launchBrowser, openPage } from '../../bench/lib/browser.ts';
import { viewOf } from '../../bench/lib/tally.ts';
import { contains, grow } from '../../src/core/geometry.ts';
import { createReader } from '../../src/reader/readers.ts';
import { locate } from '../../src/scene/targets/locate.ts';

const reader = createReader();
let browser;
beforeAll(async () => void (browser = await launchBrowser()));
afterAll(() => Promise.all([browser.close(), reader.close()]));

export const STYLE = `<style>body { font: 15px "Liberation Sans"; margin: 30px 60px } table { border-collapse: collapse }
  td, th { padding: 9px 40px 9px 6px; border-bottom: 1px solid #ccc; text-align: left } svg { margin-right: 6px; vertical-align: middle }
  input[type=text], button { font: inherit; padding: 7px 10px; border: 1px solid #a9b1ba; border-radius: 5px; background: #fff }</style>`;

export async function show(body, scale = 1) {
  const page = await openPage(browser, { scale });
  await page.setContent(STYLE + body);
  const view = viewOf(await capture(page), reader);
  const boxes = await boxesOf(page, '[data-id]');
  await page.close();
  const idOf = async (target) => {
    const found = await locate(view, target);
    if (found.kind !== 'found') return found.dimmed ? 'dimmed' : found.kind;
    return boxes.findLast(({ box }) => contains(grow(box, 2), found.point))?.id ?? 'nothing';
  };
  return { view, boxes, idOf };
}

const SHAPES = {
  pencil: 'M3 21l1.500-5.500L16 4a2 2 0 0 1 3 0l1 1a2 2 0 0 1 0 3L8.500 19.500zM14 6l4 4',
  bin: 'M3 6h18M9 6V3h6v3M5.500 6l1 15h11l1-15M10 10v7M14 10v7',
  cross: 'M5 5l14 14M19 5L5 19',
  chevron: 'M5 8l7 8 7-8',
  plus: 'M12 3v18M3 12h18',
  flask: 'M9 3h6M10 3v6l-6 12h16L14 9V3M7 15h10',
  anchor: 'M12 7v14M4 13a8 8 0 0 0 16 0M8 11h8M12 3a2 2 0 1 0 .010 0',
};
export const icon = (shape, id, more = '') =>
  `<svg data-id="${id}" ${more} width=18 height=18 viewBox="0 0 24 24"><path d="${SHAPES[shape]}" fill=none stroke=#444 stroke-width=2 stroke-linejoin=round /></svg>`;
export const clients = (actions, names = ['Acme', 'Globex', 'Initech']) =>
  `<h2>Clients</h2><table><tr><th>Name<th>City<th>Actions${names.map((name) => `<tr><td>${name}<td>Lisbon<td>${actions(name)}`).join('')}</table>`;
export const editAndDelete = (name) => icon('pencil', `edit ${name}`) + icon('bin', `delete ${name}`);
