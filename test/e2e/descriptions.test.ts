// What learning writes for a click, and whether that finds the same control on a page with other data.
import { expect, test } from 'vitest';
import { centre } from '../../src/core/geometry.ts';
import { TOGGLES } from '../../src/scene/controls/control.ts';
import { identify } from '../../src/scene/targets/identify.ts';
import { locate } from '../../src/scene/targets/locate.ts';
import { icon, show } from '../support/shown-page.ts';

/** The description of the element with this id, for a goal whose variable is `value`. `place` gives the point in its box. */
async function describe(page, id, value = 'Heron', place = centre) {
  const { view, boxes } = await show(page);
  const clues = {
    shareOfValues: (text) => (text.includes(value) ? value.length / text.length : 0),
    isPrivate: () => false,
    mustOutlastData: true,
  };
  return (await identify(view, place(boxes.find((each) => each.id === id).box), clues))?.target;
}

const table = (names) =>
  `<h1>Birds</h1><table><tr><th>Name<th>Seen<th>${names
    .map(
      (name, row) =>
        `<tr><td>${name}<td data-id="seen-${name}">${12 + row} May 2026<td><button>Release</button>
        <button data-id="edit-${name}" style="padding:8px 2px 8px 8px">${icon('pencil', `pencil-${name}`)}</button>`,
    )
    .join('')}</table>`;
const BIRDS = table(['Falcon', 'Heron', 'Osprey']);

test("a click at the edge of an icon's button is on that icon, and not on the button beside it", async () => {
  const atEdge = (box) => ({ x: box.x + 2, y: centre(box).y });
  expect(await describe(BIRDS, 'edit-Heron', 'Heron', atEdge)).toMatchObject({ icon: 'edit', row: 'Heron' });
});

test("a cell is named by its column and its row's value, and not by what it holds", async () => {
  const target = await describe(BIRDS, 'seen-Heron');
  expect(target).toEqual({ row: 'Heron', keyColumn: 'Name', column: 'Seen' });
  const { idOf } = await show(table(['Kite', 'Wren', 'Avocet', 'Heron']));
  expect(await idOf(target)).toBe('seen-Heron');
});

test('a control in a row that no variable names has no description, not even a count', async () => {
  expect(await describe(BIRDS, 'edit-Osprey')).toBeUndefined();
});

const cards = (names) =>
  `<h1>Projects</h1><div style="display:flex;gap:20px">${names
    .map(
      (name) => `<div style="width:280px;height:110px;padding:16px;border:1px solid #bbb;border-radius:6px">
      <div style="display:flex;gap:8px"><div style="width:33px;height:33px;border-radius:50%;background:#39f"></div>
      <div style="flex:1;font-size:18px">${name}<div style="font-size:13px">No traces yet.</div></div>${icon('bin', name)}</div></div>`,
    )
    .join('')}</div>`;

test('a control on one of several cards in a row is within its card, whose name stands beside an avatar', async () => {
  const target = await describe(cards(['billing', 'helpdesk', 'shipping']), 'helpdesk', 'helpdesk');
  expect(target).toEqual({ icon: 'delete', within: 'helpdesk' });
  const { idOf } = await show(cards(['helpdesk', 'payroll', 'billing']));
  expect(await idOf(target)).toBe('helpdesk');
});

test("a field with a twin is named by its own group's title, and not by the next group's", async () => {
  const group = (title, id) =>
    `<fieldset style="width:420px;margin-bottom:6px"><legend>${title}</legend><p>Upload <input type="text"></p><p style="margin-bottom:0">Download <input type="text" data-id="${id}"></p></fieldset>`;
  const target = await describe(group('Global limits', 'global') + group('Night limits', 'night'), 'global');
  expect(target).toMatchObject({ label: 'Download' });
  expect(Object.values(target)).toContain('Global limits');
});

test.each([
  ['has a label', '<p>Colour <input type="text" placeholder="Pick any shade" data-id="it"></p>', { label: 'Colour' }],
  [
    'has a heading',
    '<h1>Paints</h1><input type="text" placeholder="Pick any shade" data-id="it">',
    { role: 'field', below: 'Paints' },
  ],
  [
    'has a twin and no label',
    '<h1>Paints</h1><input type="text" placeholder="Maker"> <input type="text" placeholder="Shade" data-id="it">',
    { role: 'field', nth: 2 },
  ],
])('a field that %s is not named by its placeholder', async (_, page, target) => {
  expect(await describe(page, 'it')).toEqual(target);
});

test('the arrow of a sorted column does not take a long name out of it', async () => {
  const cell = 'border:1px solid #bbb;padding:3px 6px';
  const page = `<table><tr><th style="${cell};width:117px;font-weight:400">Name<span style="float:right;font-size:11px">▼</span><th style="${cell}">Size
    ${['Maps', 'Winter Lectures 1'].map((name) => `<tr><td style="border:0;padding:3px 0 3px 14px"><span data-id="${name}">${name}</span><td style="border:0">4 M`).join('')}</table>`;
  const { idOf } = await show(page);
  expect(await idOf({ text: 'Winter Lectures 1', column: 'Name' })).toBe('Winter Lectures 1');
  expect(await idOf({ text: 'Winter Lectures 1', column: 'Size' })).toBe('missing');
});

test.each([false, true])(
  "the square icon between a row's checkbox and its name is no checkbox (ticked: %s)",
  async (isTicked) => {
    const row = (name) =>
      `<div style="display:flex;gap:6px;align-items:center;height:22px"><input type="checkbox" data-id="${name}" style="margin:0" ${isTicked ? 'checked' : ''}>
    <svg width="17" height="17" style="margin:0"><rect width="17" height="17" rx="2" fill="#e72"/><path d="M4 9l3 4 6-9" fill="none" stroke="#fff" stroke-width="2"/></svg>${name}</div>`;
    const { view, idOf } = await show(['Town Courier', 'Science Weekly', 'Kitchen Notes'].map(row).join(''));
    expect(await idOf({ label: 'Town Courier' })).toBe('Town Courier');
    const { control } = await locate(view, { label: 'Town Courier' }, undefined, TOGGLES);
    expect(control.state).toBe(isTicked ? 'checked' : 'unchecked');
  },
);

test("a value that the layout joins to the next column's number is named without that", async () => {
  const page = `<h1>Torrents</h1>${['Maps 2.5 M', 'Field Recordings 4.0 M'].map((text) => `<p><span data-id="${text}">${text}</span></p>`).join('')}`;
  expect(await describe(page, 'Field Recordings 4.0 M', 'Field Recordings')).toEqual({
    text: 'Field Recordings',
    exact: false,
  });
});

test.each([
  ['a grey theme with light text', 'body, button { background: #444 !important; color: #eee }', 'found'],
  ['a backdrop', 'html::after { content: ""; position: fixed; inset: 0; background: #0007 }', 'missing'],
])('a control that was learnt in a light theme is looked for under %s', async (_, style, kind) => {
  const page = `${table(['Falcon', 'Heron', 'Osprey'])}<p><button data-id="it">Export all</button></p>`;
  const learnt = await show(page);
  const clues = { shareOfValues: () => 0, isPrivate: () => false };
  const { target, anchor } = await identify(learnt.view, centre(learnt.boxes.at(-1).box), clues);
  const { view } = await show(`${page}<style>${style}</style>`);
  expect((await locate(view, target, anchor)).kind).toBe(kind);
});
