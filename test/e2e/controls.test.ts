// The scene, on pages whose DOM says where each control is.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { boxesOf, capture, launchBrowser, openPage } from '../../bench/lib/browser.ts';
import { viewOf } from '../../bench/lib/tally.ts';
import { centre, contains, grow } from '../../src/core/geometry.ts';
import { compareState, compareValue } from '../../src/engine/checks/control-state.ts';
import { encodePng, loadImage } from '../../src/image/image-file.ts';
import { adviceOnMiss, adviceOnTwins } from '../../src/scene/targets/advice.ts';
import { anchorFor } from '../../src/scene/targets/anchor.ts';
import { identify } from '../../src/scene/targets/identify.ts';
import { locate } from '../../src/scene/targets/locate.ts';
import { createReader } from '../../src/reader/readers.ts';
import { makeProject } from '../support/project.ts';

const reader = createReader();
let browser;
beforeAll(async () => void (browser = await launchBrowser()));
afterAll(() => Promise.all([browser.close(), reader.close()]));

async function show(body, { dark = false, scale = 1 } = {}) {
  const page = await openPage(browser, { scale });
  const [ink, ground, line, fill] = dark
    ? ['#e6e6e6', '#1e1f22', '#5c6066', '#313338']
    : ['#1f2328', '#fff', '#a9b1ba', '#eef0f3'];
  await page.setContent(`<style>:root { color-scheme: ${dark ? 'dark' : 'light'}; --line: ${line}; --fill: ${fill}; --ground: ${ground} }
    body { font: 15px "Liberation Sans"; margin: 30px 60px; color: ${ink}; background: ${ground} } p { margin: 0 0 24px }
    input[type=text], select, button { font: inherit; color: inherit; padding: 7px 10px; border: 1px solid ${line}; border-radius: 5px; background: ${ground} }
    td, th { padding: 8px 30px 8px 6px; border-bottom: 1px solid ${line}; text-align: left } table { border-collapse: collapse }</style>${body}`);
  const [frame, boxes] = [await capture(page), await boxesOf(page, '[data-id]')];
  await page.close();
  const view = viewOf(frame, reader);
  const idAt = (point) => boxes.find(({ box }) => contains(grow(box, 2), point))?.id ?? 'nothing';
  const find = async (target) => {
    const found = await locate(view, target);
    return { ...found, id: found.kind === 'found' ? idAt(found.point) : found.kind };
  };
  return { view, find, idAt, boxes };
}

const field = (id, style = '', more = '') => `<input type=text data-id="${id}" style="width:260px;${style}" ${more}>`;
const switchAt = (id, isOn) => `<span data-id="${id}" style="float:right;width:38px;height:22px;border-radius:11px;
  background:radial-gradient(circle at ${isOn ? 27 : 11}px, #fff 8px, ${isOn ? '#1a6fe0' : '#8b9096'} 9px)"></span>`;
const floating = (id, top) => `<p style="position:relative">${field(id, 'padding-top:24px', 'value=Lisbon')}
  <small style="position:absolute;left:9px;top:${top}px;padding:0 2px;color:#888;background:var(--ground)">${id}</small></p>`;

const FORM = `<div style="display:grid;grid-template-columns:460px 460px;gap:110px"><div>
  <p>Above<br>${field('Above')}</p>
  <p><span style="display:inline-block;width:150px">Beside:</span>${field('Beside')}</p>
  <p>${field('Placeholder', '', 'placeholder=Placeholder')}</p>
  ${floating('Floating', 5)}${floating('Notched', -8)}
  <p>Filled<br>${field('Filled', 'border:0;background:var(--fill)')}</p>
  <p>Underlined<br>${field('Underlined', 'border-width:0 0 1px;border-radius:0;padding-left:0')}</p>
  <p>${field('Bare', 'border:0', 'placeholder=Bare')}</p>
  <p>Remarks<br><textarea data-id=Remarks rows=4 cols=40></textarea></p></div><div>
  <p>Country <select data-id=Country><option>Portugal</select></p>
  <p><input type=checkbox data-id=Ticked checked> Ticked &nbsp; <input type=checkbox data-id=Clear> Clear</p>
  <p>Yes <input type=radio data-id=Yes checked> &nbsp; Never <input type=radio data-id=Never></p>
  <p style="height:36px;border-bottom:1px solid var(--line)">Location${switchAt('Location', true)}</p>
  <p style="height:36px;border-bottom:1px solid var(--line)">Camera${switchAt('Camera', false)}</p>
  <p><b>Helped</b><br><span style="color:#888">It has eight letters or more.<br>It is no name of a person.<br>It is new here.</span><br>${field('Helped')}</p>
  <p>Close: ${field('Close', 'padding-left:3px;border-color:var(--fill)', 'value=anonymous')}</p>
  <p style="display:flex;gap:8px">Story:<span>${[...'BIUSHP'].map((tool) => `<span style="display:inline-block;width:24px;text-align:center;border:1px solid var(--line);margin-right:-1px">${tool}</span>`).join('')}
  <br><textarea data-id=Story rows=5 cols=40></textarea></span></p>
  <h2>Heading</h2><p>Nothing here is a control.</p></div></div>`;

test.each([
  ['light', 1],
  ['dark', 1],
  ['light', 2],
  ['dark', 2],
])('a label names its control wherever it stands, %s at %ix', async (theme, scale) => {
  const { find } = await show(FORM, { dark: theme === 'dark', scale });
  const fields = 'Above Beside Placeholder Floating Notched Filled Underlined Bare Remarks Helped Close Story'.split(
    ' ',
  );
  const wanted = {
    ...Object.fromEntries(fields.map((label) => [label, `${label} field`])),
    ...{ Country: 'Country dropdown', Ticked: 'Ticked checkbox checked', Clear: 'Clear checkbox unchecked' },
    ...{ Yes: 'Yes radio checked', Never: 'Never radio unchecked' },
    ...{ Location: 'Location switch checked', Camera: 'Camera switch unchecked', Heading: 'missing' },
  };
  const got = {};
  for (const label of Object.keys(wanted)) {
    const { id, control } = await find({ label });
    got[label] = [id, control?.role, control?.state].filter(Boolean).join(' ');
  }
  expect(got).toEqual(wanted);
});

const GEAR = '<svg data-id=gear width=18 height=18><path d="M2 2h14v5h-9v9h-5z" fill="#555"/></svg>';
const TABLE = `<h2>Members &nbsp; &nbsp; ${GEAR}</h2><p>Phone</p><table><tr><th><th>Name<th>Phone<th></tr>${[
  'Olga',
  'Frank',
  'Quentin',
]
  .map(
    (
      name,
    ) => `<tr><td><input type=checkbox data-id="box ${name}"><td>${name}<td data-id="phone ${name}">${name === 'Frank' ? '' : '5550134'}
    <td><button data-id="edit ${name}">Edit</button>`,
  )
  .join('')}</table>
  <p style="margin-top:30px"><span data-id=before>Move</span> &nbsp; &nbsp; &nbsp; Page two &nbsp; &nbsp; &nbsp; <span data-id=after>Move</span></p><p>Edit</p>`;

test('roles, cells, sides and offsets each pick one thing, and what could be two is refused', async () => {
  const { find, view } = await show(TABLE);
  const cases = [
    [{ role: 'checkbox', row: 'Frank' }, 'box Frank'],
    [{ role: 'checkbox', leftOf: 'Quentin' }, 'box Quentin'],
    [{ role: 'checkbox', nth: 1 }, 'box Olga'],
    [{ role: 'icon', rightOf: 'Members' }, 'gear'],
    [{ role: 'button', text: 'Edit', nth: 3 }, 'edit Quentin'],
    [{ role: 'button', text: 'Edit', nth: 4 }, 'missing'],
    [{ row: 'Frank', column: 'Phone' }, 'phone Frank'],
    [{ text: '5550134', below: 'Phone' }, 'phone Olga'],
    [{ text: 'Move', leftOf: 'Page two' }, 'before'],
    [{ text: 'Move', rightOf: 'Page two' }, 'after'],
    [{ text: 'Move', above: 'Page two' }, 'missing'],
    [{ text: 'Olga', offset: { x: 0, y: 0 } }, 'nothing'],
    [{ role: 'checkbox' }, 'ambiguous'],
    [{ role: 'switch', row: 'Frank' }, 'missing'],
  ];
  for (const [target, id] of cases) expect((await find(target)).id, JSON.stringify(target)).toBe(id);
  const [plain, moved] = [await find({ text: 'Olga' }), await find({ text: 'Olga', offset: { x: 40, y: -7 } })];
  expect(moved.point).toEqual({ x: plain.point.x + 40, y: plain.point.y - 7 });
  const advice = await adviceOnTwins(view, (await find({ text: 'Move' })).points, () => false);
  expect(advice).toEqual([
    expect.stringContaining('{ text: Move, leftOf: Page two }'),
    expect.stringContaining('{ text: Move, rightOf: Page two }'),
  ]);
});

test("a sheet's own headings name its cells, also past a hidden column", async () => {
  const letters = [...'ABCEFGHIJK'];
  const rows = Array.from(
    { length: 14 },
    (_, at) =>
      `<tr><th>${at + 1}${letters.map((letter) => `<td data-id=${letter}${at + 1}>${letter === 'A' ? 14 - at : ''}`).join('')}`,
  );
  const { find } =
    await show(`<style>td, th { border: 1px solid #ccc; padding: 2px 4px; width: 70px; font: 13px "Liberation Sans" }
    th { text-align: center; background: #f2f2f2 }</style><table><tr><th>${letters.map((each) => `<th>${each}`).join('')}${rows.join('')}</table>`);
  for (const cell of ['A1', 'B3', 'E11', 'I8', 'J14'])
    expect((await find({ row: cell.slice(1), column: cell[0] })).id).toBe(cell);
  expect((await find({ row: '3', column: 'D' })).id).toBe('missing');
  expect((await find({ row: '15', column: 'B' })).id).toBe('missing');
});

test('of two controls with one label, that in the dialog in front is meant', async () => {
  const lines = '<p style="border-bottom:1px solid #999">A line of the page</p>'.repeat(9);
  const panel = (
    style,
  ) => `<p>Name ${field('page')}</p>${lines}<div style="padding:24px;width:420px;border:1px solid #777;background:#f4f4f4;${style}">
    <p>Rename this item</p><p>Name ${field('dialog')}</p><button>Cancel</button></div>`;
  expect((await (await show(panel('position:fixed;left:400px;top:150px'))).find({ label: 'Name' })).id).toBe('dialog');
  expect((await (await show(panel(''))).find({ label: 'Name' })).id).toBe('ambiguous');
});

test('a miss says what was read, and gives targets that work', async () => {
  const { view } = await show(
    `<p>Costumer<br>${field('a')}</p><p>Hidden word<br>${field('b')}</p><p>Amount<br>${field('c')}</p>`,
  );
  const advice = (await adviceOnMiss(view, { label: 'Customer' }, undefined, (text) => text.includes('Hidden'))).join(
    '\n',
  );
  expect(advice).toMatch(/^Closest: "Costumer" at .* write: \{ label: Costumer \}/);
  expect(advice).toMatch(/field at \(\d+, \d+\): \{ label: Amount \}/);
  expect(advice).not.toContain('Hidden');
});

test('every target that inspect gives selects its own thing in locate', async () => {
  const { view, idAt } = await show(`${TABLE}<p>Team ${field('team', '', 'value=Sales')}</p>`);
  const project = makeProject({ 'a.png': await encodePng(view.frame) });
  const items = JSON.parse((await project.cli('inspect', 'a.png', '--json', '--out', 'drawn.png')).stdout);
  const roles = items.map(({ role }) => role).filter((role) => role !== 'text');
  expect(roles).toEqual(['icon', ...Array(3).fill(['checkbox', 'button']).flat(), 'field']);
  expect(items.at(-1)).toMatchObject({ text: 'Team', state: 'enabled', value: 'Sales', target: { label: 'Team' } });
  expect(items.filter(({ target }) => target.at)).toEqual([]);
  const targets = items.flatMap(({ target }) => ['--target', JSON.stringify(target)]);
  const [text, ...found] = JSON.parse((await project.cli('locate', 'a.png', 'Olga', ...targets, '--json')).stdout);
  expect(text).toMatchObject({ text: 'Olga', found: true });
  items.forEach(({ box: [x, y, width, height] }, at) =>
    expect(contains(grow({ x, y, width, height }, 2), found[at]), found[at].target).toBe(true),
  );
  expect(idAt(found.at(-1))).toBe('team');
  expect((await loadImage(`${project.folder}/drawn.png`)).data).not.toEqual(view.frame.data);
  const bad = await project.cli('locate', 'a.png', '--target', '{ role: lever }');
  expect([bad.exitCode, bad.output]).toEqual([2, expect.stringContaining('one of field, checkbox')]);
});

test('a value is read apart from a label that stands close beside its faint border', async () => {
  const { view, find } = await show(
    `<p>Create a new ticket</p><p>All fields are optional</p><p style="background:#f4f4f0;padding:20px"><b>Reporter:</b>${field('r', 'border-color:#ddd;padding:2px;margin-left:4px', 'value=anonymous')}</p>`,
  );
  const found = await find({ label: 'Reporter' });
  const answers = await Promise.all(
    ['anonymous', 'Reporter: anonymous'].map((text) => compareValue(view, found, text)),
  );
  expect(
    answers.map(({ kind }) => kind === 'holds'),
    JSON.stringify(answers),
  ).toEqual([true, false]);
});

test('a text area on a panel, a list after icon buttons, and a group of disabled fields', async () => {
  const button = '<button style="width:36px;height:34px;padding:0;vertical-align:top">✎</button>';
  const off = (name) =>
    `<p><span style="color:#72777d">${name}</span><br>${field(name, 'background:#eaecf0;border-color:#c8ccd1', 'disabled')}</p>`;
  const { view, find } = await show(`<p>Title<br>${field('title')}</p>
    <div style="width:600px"><div data-id=text style="height:160px;border:1px solid #c8ccd1"></div>
    <div style="border:1px solid #c8ccd1;border-top:0;background:#eaecf0;padding:14px">Summary<br>${field('summary')}</div></div>
    <p style="margin-top:20px">Expiry</p><p style="margin-top:-18px">${button}${button} <select data-id=expiry style="width:200px"><option>One week</select></p>${off('Pages')}${off('Namespaces')}`);
  expect((await find({ role: 'field', above: 'Summary' })).id).toBe('text');
  expect((await find({ label: 'Expiry' })).id).toBe('expiry');
  const isEnabled = async (label) => compareState(view, await find({ label }), 'enabled').kind;
  expect([await isEnabled('Title'), await isEnabled('Pages')]).toEqual(['holds', 'fails']);
});

test('of links and buttons that stand side by side, a click is learnt as the one that it hit', async () => {
  const button = (text) =>
    `<button data-id=${text} style="padding:1px 6px;margin-right:2px;border-color:#ccc">${text}</button>`;
  const { view, find, boxes } =
    await show(`<p>Edit this page</p><p><a data-id=media>Media Manager</a><a data-id=map style="margin-left:11px">Sitemap</a></p>
    <p><a data-id=home>Home</a> | <a data-id=help>Help</a></p><p>${['Save', 'Preview', 'Cancel'].map(button).join('')}</p>`);
  const learnt = [];
  for (const { box } of boxes) {
    const { target } = await identify(view, centre(box), { shareOfValues: () => 0, isPrivate: () => false });
    learnt.push([target.text, (await find(target)).id]);
  }
  const texts = ['Media Manager', 'Sitemap', 'Home', 'Help', 'Save', 'Preview', 'Cancel'];
  expect(learnt).toEqual(boxes.map(({ id }, at) => [texts[at], id]));
});

test.each([
  [1, 2],
  [2, 1],
])('a blank place that was learnt at %ix is found at %ix', async (...scales) => {
  const page = `<h2>Sketch</h2><p>Draw below this line of text</p><div style="height:90px"></div>
    <div data-id=spot style="margin-left:300px;width:16px;height:16px"></div>`;
  const [learnt, replayed] = [await show(page, { scale: scales[0] }), await show(page, { scale: scales[1] })];
  const { target } = await identify(learnt.view, centre(learnt.boxes[0].box), {
    shareOfValues: () => 0,
    isPrivate: () => false,
  });
  expect(target).toHaveProperty('offset');
  expect([(await learnt.find(target)).id, (await replayed.find(target)).id]).toEqual(['spot', 'spot']);
});

test.each([
  [1, 2],
  [2, 1],
])('an icon with an arrow beside it that was learnt at %ix is found at %ix', async (...scales) => {
  const page = `<h2>Projects</h2><p>Nothing has been added yet</p><p style="margin:80px 500px"><svg data-id=add width=32 height=12>
    <path d="M0 6h12M6 0v12" stroke="#222" stroke-width="1.5"/><path d="M22 4h9l-4.5 5z" fill="#222"/></svg></p>`;
  const [learnt, replayed] = [await show(page, { scale: scales[0] }), await show(page, { scale: scales[1] })];
  const anchor = anchorFor(learnt.view.frame, { box: learnt.boxes[0].box, lines: [], whole: [] });
  const found = await locate(replayed.view, { image: 'add.png' }, anchor);
  expect(found.kind === 'found' && replayed.idAt(found.point)).toBe('add');
});

test('a placeholder whose anchor had the caret in it is found without one', async () => {
  const { view, find, idAt } = await show(
    `<h2>New issue</h2><p>Say what is wrong</p>${field('Title', '', 'placeholder=Title')}`,
  );
  const anchor = anchorFor(view.frame, (await find({ label: 'Title' })).match);
  const record = { ...anchor.record, contrast: 255, lines: [{ digest: 'with a caret', x: 0, y: 0 }] };
  const found = await locate(view, { label: 'Title' }, { ...anchor, record });
  expect(found.kind === 'found' && idAt(found.point)).toBe('Title');
});
