import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { boxesOf, capture, launchBrowser, openPage } from '../../bench/lib/browser.ts';
import { ambientFor, describeApp, renderApp } from '../../bench/lib/pages.ts';
import { viewOf } from '../../bench/lib/tally.ts';
import { centre, contains } from '../../src/core/geometry.ts';
import { Comparer } from '../../src/baseline/compare.ts';
import { findText } from '../../src/scene/text/search.ts';
import { encodePng } from '../../src/image/image-file.ts';
import { identify } from '../../src/scene/targets/identify.ts';
import { locate } from '../../src/scene/targets/locate.ts';
import { createReader } from '../../src/reader/readers.ts';
import { makeProject } from '../support/project.ts';

const APP = describeApp(8);
const reader = createReader();
let browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => Promise.all([browser.close(), reader.close()]));

async function show(app, scale) {
  const page = await openPage(browser, { scale });
  await page.setContent(typeof app === 'string' ? app : renderApp(app));
  const shown = {
    ...viewOf(await capture(page), reader),
    boxes: Object.fromEntries((await boxesOf(page, '[data-id]')).map(({ id, box }) => [id, box])),
  };
  await page.close();
  return shown;
}
const visit = (number, more = {}) => show({ ...APP, ambient: ambientFor(number), ...more });
const withAmount = (amount) => ({ rows: APP.rows.with(0, { ...APP.rows[0], amount }) });

test('locate and compare answer from the command line', async () => {
  const shots = {
    a: await visit(1),
    b: await visit(2),
    c: await visit(3),
    same: await visit(4, {
      ambient: { ...ambientFor(4), advert: { ...ambientFor(4).advert, text: ambientFor(2).advert.text } },
    }),
    banner: await visit(4, { ambient: { ...ambientFor(4), advert: { hue: 0, text: 'Payment failed' } } }),
    fault: await visit(4, withAmount('$1.00')),
    dark: await visit(4, { dark: !APP.dark }),
  };
  const project = makeProject(
    Object.fromEntries(
      await Promise.all(Object.entries(shots).map(async ([name, { frame }]) => [name, await encodePng(frame)])),
    ),
  );
  const [found, twins, absent] = JSON.parse(
    (await project.cli('locate', 'a', APP.actions[0], 'Edit', 'Nowhere', '--json')).stdout,
  );
  expect(contains(shots.a.boxes[APP.actions[0]], found)).toBe(true);
  expect([found.found, twins.found, absent.found]).toEqual([true, false, false]);
  const judged = JSON.parse(
    (
      await project.cli(
        'compare',
        '--baseline',
        'a',
        '--baseline',
        'b',
        '--baseline',
        'c',
        'same',
        'fault',
        'banner',
        'dark',
        '--json',
      )
    ).stdout,
  );
  expect(judged).toMatchObject([
    { file: 'same', match: true },
    { match: false },
    { file: 'banner', match: false },
    { match: false, reason: expect.stringContaining('histogram') },
  ]);
});

test('what changes is learnt only between runs, never at the evidence, and not over most of the screen', async () => {
  const [first, second, third] = await Promise.all(
    ['$11.00', '$25.00', '$38.00'].map(async (amount) => (await visit(1, withAmount(amount))).frame),
  );
  const matches = async (frames, { runs = ['1', '2'], evidence = [], focus } = {}) => {
    const samples = frames.map((frame, index) => ({ frame, run: runs[index], evidence, animations: [] }));
    return (await new Comparer(samples, focus).compare(viewOf(third, reader))).kind === 'match';
  };
  const table = { x: 0, y: 60, width: 1120, height: 300 };
  expect(await matches([first, second])).toBe(true);
  expect(await matches([first, second], { runs: ['1', '1'] })).toBe(false);
  expect(await matches([first, second], { evidence: [table] })).toBe(false);
  expect(await matches([first, second], { focus: { within: table } })).toBe(false);
  expect(await matches([first, (await visit(1, { banner: 'Notice' })).frame])).toBe(false);
  expect(await matches([first], { focus: { ignore: [table] } })).toBe(true);
});

test('thin letters count in large text, and a blue link is the twin of a black heading', async () => {
  const view = await show(
    '<body style="font:15px Liberation Sans"><h1>Fill all bills</h1><p>Export</p><p style="color:#0d6efd">Export</p>',
    2,
  );
  expect(await findText(view, { text: 'Fill all bills' })).toHaveLength(1);
  expect(await locate(view, { text: 'Export' })).toMatchObject({ kind: 'ambiguous' });
});

test.each([
  ['#fff', '#000'],
  ['#222', '#fff'],
])('the number in a selected cell is read on %s, although its frame touches it', async (ground, ink) => {
  const cell = `width:56px;height:12px;line-height:12px;text-align:right;letter-spacing:0;border:3px solid #3584e4;padding:1px 0 0`;
  const view = await show(
    `<body style="margin:60px;font:13px 'DejaVu Sans';background:${ground};color:${ink}"><div style="${cell}">101</div>`,
  );
  const lines = await reader.readAll(view.frame, view.bounds, view.progress);
  expect(lines.map(({ text }) => text)).toContain('101');
});

test("a browser's default controls and tables are read, and each label gets its own control", async () => {
  const view =
    await show(`<h1>Login</h1>${['Go', 'Buy', 'OK', 'Log in', '7'].map((text) => `<button data-id="${text}">${text}</button>`).join(' ')}
    <table border=1><tr><th>Name<th><span data-id="Qty">Qty</span><th><span data-id="Status">Status</span>
    <tr><td><span data-id="Acme Labs">Acme Labs</span><td>12<td><span data-id="Closed">Closed</span><tr><td>Globex<td>4<td><span data-id="Open">Open</span></table>
    <p>Newsletter <input type=checkbox data-id="Newsletter"> Offers <input type=checkbox data-id="Offers"><p>Yes <input type=radio data-id="Yes"> No <input type=radio data-id="No">
    <p>Plan: <input type=radio data-id="Free"> Free <input type=radio data-id="Pro"> Pro<p>Size <select data-id="Size"><option>S</select>
    <p>Red <input type=radio data-id="Red"> Green <input type=radio data-id="Green"> Blue <input type=radio data-id="Blue">`);
  const targets = [
    ...['Go', 'Buy', 'OK', 'Log in', '7', 'Qty', 'Status', 'Acme Labs', 'Closed', 'Open'].map((text) => ({ text })),
    ...['Newsletter', 'Offers', 'Yes', 'No', 'Free', 'Pro', 'Size', 'Red', 'Green', 'Blue'].map((label) => ({ label })),
  ];
  const missed = [];
  for (const target of targets)
    if (!contains(view.boxes[target.text ?? target.label], (await locate(view, target)).point ?? { x: -1, y: -1 }))
      missed.push(target);
  expect(missed).toEqual([]);
  expect(await locate(view, { text: 'Closed', row: 'Acme', exact: true })).toMatchObject({ kind: 'missing' });
});

describe('a learnt target', () => {
  const ids = [APP.actions[0], `edit ${APP.rows[1].name}`, `bin ${APP.rows[1].name}`];
  let learnt;
  beforeAll(async () => {
    const view = await show(APP);
    learnt = await Promise.all(
      ids.map((id) => identify(view, centre(view.boxes[id]), { shareOfValues: () => 0, isPrivate: () => false })),
    );
  });
  const locateAll = (view) =>
    Promise.all(learnt.map(({ target, anchor }) => locate(view, target, { ...anchor, sameValues: true })));

  test.each([
    ['a banner and other rows', { banner: 'Notice', rows: APP.rows.toReversed() }],
    ['another theme and font', { dark: !APP.dark, font: 'DejaVu Sans' }],
  ])('is found after %s', async (_, change) => {
    const view = await show({ ...APP, ...change });
    expect((await locateAll(view)).map(({ point }, index) => point && contains(view.boxes[ids[index]], point))).toEqual(
      [true, true, true],
    );
  });

  test.each([
    [
      'disabled, or in a row that has gone',
      { rows: APP.rows.slice(0, 1), overlay: '<style>button{opacity:.5}</style>' },
    ],
    [
      'under a dialog with a button of its name',
      {
        overlay: `<div style="position:fixed;inset:0;background:#0008"><button class="filled" style="margin:300px 600px">${APP.actions[0]}</button></div>`,
      },
    ],
  ])('is not found when it is %s', async (_, change) => {
    expect((await locateAll(await show({ ...APP, ...change }))).map(({ kind }) => kind)).toEqual([
      'missing',
      'missing',
      'missing',
    ]);
  });
});

test.each(['13px DejaVu Sans Mono', '15px Liberation Mono', '12px Liberation Sans'])(
  'in %s, a word is no whole text beside a space, and a link of a close bar is one',
  async (font) => {
    const labels = ['Save as', 'Mail list', 'Delete all'];
    const links = ['Talk', 'Preferences', 'Watchlist'];
    const view =
      await show(`<body style="font:${font};margin:40px">${labels.map((text) => `<p style="margin:34px 0">${text}</p>`).join('')}
      <p style="font:12px Liberation Sans;display:flex;gap:9px"><b style="width:12px;height:17px;background:#555"></b>${links.map((text) => `<span>${text}</span>`).join('')}</p>`);
    const texts = [...labels, ...links, ...labels.map((text) => text.split(' ')[0])];
    const kinds = await Promise.all(texts.map(async (text) => (await locate(view, { text })).kind));
    expect(texts.filter((_, at) => kinds[at] === 'found')).toEqual([...labels, ...links]);
  },
);

test('a value is found right of a caption that it runs into, also under a heading of the same name', async () => {
  const view = await show(
    '<body style="font:13px DejaVu Sans;margin:40px"><p>Username</p><p>olga</p><p style="margin-top:90px"><b>Username</b> quentin</p>',
  );
  const counts = ['quentin', 'olga'].map(async (text) => (await findText(view, { text, rightOf: 'Username' })).length);
  expect(await Promise.all(counts)).toEqual([1, 0]);
});
