// Named icons, layers, groups and chosen items, on pages whose DOM says where each thing is.
import { expect, test } from 'vitest';
import { centre, contains, grow } from '../../src/core/geometry.ts';
import { compareState } from '../../src/engine/checks/control-state.ts';
import { withReportedDialog } from '../../src/engine/screen/reported-dialog.ts';
import { wheelPointIn } from '../../src/scene/controls/panes.ts';
import { identify } from '../../src/scene/targets/identify.ts';
import { inventoryOf } from '../../src/scene/targets/inventory.ts';
import { locate } from '../../src/scene/targets/locate.ts';
import { objectionToAbsence } from '../../src/scene/text/search.ts';
import { clients, editAndDelete, icon, show, STYLE } from '../support/shown-page.ts';
import { runTwins } from '../support/twins.ts';

test.each([1, 2])('an icon is found by its meaning and its row, and never by a neighbour, at %ix', async (scale) => {
  const { idOf } = await show(clients(editAndDelete), scale);
  const cases = [
    [{ icon: 'delete', row: 'Globex' }, 'delete Globex'],
    [{ icon: 'Trash', row: 'Acme' }, 'delete Acme'],
    [{ icon: 'edit', row: 'Initech' }, 'edit Initech'],
    [{ icon: 'edit', nth: 2 }, 'edit Globex'],
    [{ icon: 'delete' }, 'ambiguous'],
    [{ role: 'icon', row: 'Acme' }, 'ambiguous'],
    [{ icon: 'copy', row: 'Acme' }, 'missing'],
    [{ icon: 'constructor', row: 'Acme' }, 'missing'],
    [{ icon: 'delete', row: 'Hooli' }, 'missing'],
  ];
  for (const [target, id] of cases) expect(await idOf(target), JSON.stringify(target)).toBe(id);
});

test('an icon is named on a pale disc and at the corner of a card', async () => {
  const onDisc = (shape, id) =>
    `<span style="display: inline-block; padding: 9px 3px 9px 9px; border-radius: 50%; background: #f1f1f1">${icon(shape, id)}</span> `;
  const discs = await show(clients((name) => onDisc('pencil', `edit ${name}`) + onDisc('flask', `test ${name}`)));
  expect(await discs.idOf({ icon: 'edit', row: 'Globex' })).toBe('edit Globex');
  expect(await discs.idOf({ icon: 'delete', row: 'Globex' })).toBe('missing');
  const card = (name) =>
    `<div style="width: 600px; margin: 14px 0; padding: 6px 6px 14px 16px; background: #dfdfe3; border-radius: 5px">
    <div style="text-align: right">${icon('cross', `close ${name}`)}</div>${name}</div>`;
  const cards = await show(`<h2>Stops</h2>${['Sandbank', 'Lighthouse', 'Market'].map(card).join('')}`);
  expect(await cards.idOf({ icon: 'close', within: 'Lighthouse' })).toBe('close Lighthouse');
});

test('"within" an entry of a ruled list means that entry, and never the next one', async () => {
  const entry = (name, actions) =>
    `<div style="padding: 8px; border-bottom: 1px solid #ccc">${name}<br><small>Updated yesterday</small><div style="text-align: right; height: 20px">${actions}</div></div>`;
  const entries = ['Acme', 'Hooli', 'Globex'].map((name) => entry(name, name === 'Hooli' ? '' : editAndDelete(name)));
  const { idOf } = await show(
    `<div style="width: 320px; padding: 12px; border: 1px solid #999">${entries.join('')}</div>`,
  );
  expect(await idOf({ icon: 'delete', within: 'Globex' })).toBe('delete Globex');
  expect(await idOf({ icon: 'delete', within: 'Hooli' })).toBe('ambiguous');
});

test("a tree's arrow is an icon, and a letter is none", async () => {
  const arrow = (id) => `<svg data-id="${id}" width=6 height=10><path d="M0 0l6 5l-6 5z" fill=#333 /></svg>`;
  const { idOf } = await show(
    `<p>${arrow('Projects')}Projects<p>${arrow('Recipes')}Recipes<p>V belts and chains<p>D rings and hooks`,
  );
  expect(await idOf({ role: 'icon', row: 'Recipes' })).toBe('Recipes');
  expect(await idOf({ icon: 'down' })).toBe('missing');
  expect(await idOf({ icon: 'forward', row: 'D rings and hooks' })).toBe('missing');
});

test('an icon that ends a caption is no part of it, and a sign is', async () => {
  const plus = icon('plus', '', 'style="margin: 0 0 0 4px"');
  const { idOf } = await show(
    `<p><button data-id=new>Create Policy${plus}</button><p><button data-id=c>Learn C++</button>`,
  );
  expect(await idOf({ text: 'Create Policy' })).toBe('new');
  expect(await idOf({ text: 'Learn C' })).toBe('missing');
});

test('icons side by side are no word that could be a missing text', async () => {
  const { view } = await show(clients(editAndDelete));
  expect(await objectionToAbsence(view, { text: 'Hooli' })).toBeUndefined();
  expect(await objectionToAbsence(view, { text: 'Acme' })).toMatchObject({ kind: 'fails' });
});

test('inspect and learning write the names of icons', async () => {
  const { view, boxes } = await show(clients(editAndDelete));
  const listed = (await inventoryOf(view)).filter(({ role }) => role === 'icon').map(({ target }) => target);
  const wanted = boxes.map(({ id }) => ({ icon: id.split(' ')[0], row: id.split(' ')[1] }));
  expect(listed).toEqual(wanted);
  const clues = { shareOfValues: (text) => Number(text === 'Globex'), isPrivate: () => false };
  expect((await identify(view, centre(boxes[3].box), clues)).target).toEqual({
    icon: 'delete',
    row: 'Globex',
    keyColumn: 'Name',
  });
});

test('what is behind a modal dialog is no target, no label and no landmark', async () => {
  const page = `${clients(editAndDelete)}<p>Name <input type=text data-id="page name"><p>Branch <input type=text data-id=branch>
    <p><button data-id="page save">Save</button> <button data-id=export>Export</button>`;
  const dialog = `<div style="position:fixed;inset:0;background:#0007"></div>
    <div style="position:fixed;left:520px;top:90px;width:400px;padding:24px;border-radius:8px;background:#fff"><h3>Rename the client</h3>
    <p>Name <input type=text data-id="dialog name"><p><button data-id="dialog save">Save</button> <button>Cancel</button></div>`;
  const targets = [
    { text: 'Save' },
    { label: 'Name' },
    { text: 'Export' },
    { label: 'Branch' },
    { icon: 'edit', row: 'Acme' },
  ];
  const idsOn = async ({ idOf }) => {
    const ids = [];
    for (const target of targets) ids.push(await idOf(target));
    return ids;
  };
  const covered = await show(page + dialog);
  expect(await idsOn(covered)).toEqual(['dialog save', 'dialog name', 'dimmed', 'dimmed', 'dimmed']);
  expect((await inventoryOf(covered.view)).map(({ text }) => text)).not.toContain('Export');
  expect(await idsOn(await show(page))).toEqual(['page save', 'page name', 'export', 'branch', 'edit Acme']);
});

test.each([
  [
    'on its border',
    (title, body) => `<fieldset style="margin-bottom:24px;width:420px"><legend>${title}</legend>${body}</fieldset>`,
  ],
  [
    'above it',
    (title, body) =>
      `<b>${title}</b><div style="margin:5px 0 24px;padding:4px 16px;width:420px;border:1px solid #bbb">${body}</div>`,
  ],
  [
    'inside it',
    (title, body) =>
      `<div style="margin-bottom:24px;padding:16px;width:420px;border:1px solid #bbb;border-radius:8px"><b>${title}</b>${body}</div>`,
  ],
])('"within" names a group by a title %s', async (_, group) => {
  const limits = (id) =>
    `<p>Upload: <input type=text data-id="${id} up"><p>Download: <input type=text data-id="${id} down">`;
  const { idOf } = await show(group('Global limits', limits('global')) + group('Alternative limits', limits('other')));
  expect(await idOf({ label: 'Upload', within: 'Global limits' })).toBe('global up');
  expect(await idOf({ label: 'Download', within: 'Alternative limits' })).toBe('other down');
  expect(await idOf({ label: 'Upload' })).toBe('ambiguous');
});

test('a text between two controls is the field with a colon and the checkbox without', async () => {
  const pair = (text, second) => `<p><input type=checkbox data-id="box ${text}"> ${text} ${second}</p>`;
  const { idOf } = await show(
    `<h2>Limits</h2>${pair('Notes:', '<input type=text data-id=notes>')}${pair('Wrap lines at', '<input type=text size=4>')}`,
  );
  expect([await idOf({ label: 'Notes' }), await idOf({ label: 'Wrap lines at' })]).toEqual([
    'notes',
    'box Wrap lines at',
  ]);
});

const tabs = (chosen) =>
  `<div style="display:flex;border-bottom:1px solid #ccc">${['General', 'Billing', 'Members']
    .map(
      (name) =>
        `<div data-id="tab ${name}" onclick="choose?.(this)" style="padding:10px 16px;color:${name === chosen ? '#1a6fe0;border-bottom:2px solid' : '#444'}">${name}</div>`,
    )
    .join('')}</div>`;

test('tabs, menu items and sliders have their roles, and the chosen tab or row is told from the others', async () => {
  const { view, idOf } = await show(`<h2>Settings</h2>${tabs('Billing')}<p>Volume <input type=range data-id=slider></p>
    ${clients(() => 'None').replace('<tr><td>Globex', '<tr style="background:#cfe2ff"><td>Globex')}
    <div style="position:fixed;left:760px;top:200px;width:170px;padding:4px 0;border:1px solid #ccc;border-radius:6px;box-shadow:0 4px 14px #0003;background:#fff">
    ${['Rename', 'Duplicate', 'Members', 'Archive'].map((name) => `<div data-id="item ${name}" style="padding:7px 14px">${name}</div>`).join('')}</div>`);
  expect(await idOf({ text: 'Members', role: 'tab' })).toBe('tab Members');
  expect(await idOf({ text: 'Members', role: 'menuitem' })).toBe('item Members');
  expect(await idOf({ label: 'Volume', role: 'slider' })).toBe('slider');
  const answers = [];
  for (const text of ['General', 'Billing', 'Acme', 'Globex'])
    answers.push(compareState(view, await locate(view, { text }), 'selected').kind);
  expect(answers).toEqual(['fails', 'holds', 'fails', 'holds']);
});

test('a run finds icons by shape and by tooltip, and checks what is selected', () => {
  const action = (shape, title, name) =>
    `<span title="${title}" onclick="record('${title} ${name}'); $('status').textContent = '${title} done'">${icon(shape, '')}</span>`;
  const page = (actions) => `${STYLE}${clients(actions)}<p id=status></p>`;
  return runTwins({
    'by shape': [
      (bad) =>
        page(
          (name) => action('pencil', 'Edit', name) + (bad && name === 'Globex' ? '' : action('bin', 'Removal', name)),
        ),
      [{ click: { icon: 'delete', row: 'Globex' }, appears: 'Removal done', autoScroll: false }],
      /No icon there has the shape of "delete". The tooltips there say "Edit"/,
      { stores: ['Removal Globex'] },
    ],
    'by tooltip': [
      (bad) => page((name) => action('anchor', 'Moor', name) + action('flask', bad ? 'Analyse all' : 'Analyse', name)),
      [{ click: { icon: 'Analyse', row: 'Initech' }, appears: 'Analyse done', autoScroll: false }],
      /The tooltips there say "Moor", "Analyse all"/,
      { stores: ['Analyse Initech'] },
    ],
    selected: [
      (bad) => `<h2>Settings</h2><div id=bar>${tabs('General')}</div><p>Change how the team works.</p>
        <script>const choose = () => { if (!${bad}) $('bar').innerHTML = ${JSON.stringify(tabs('Members'))}; };</script>`,
      [{ click: 'Members', selected: 'Members' }],
      /is not the chosen one/,
    ],
  });
});

test('a field with no label is named by the button after it, and one with a label is not', async () => {
  const { idOf } = await show(`<h2>Users</h2><p><input type=text data-id=query> <button>Search</button>
    <p>Coupon <input type=text data-id=coupon> <button>Apply</button>`);
  expect([await idOf({ label: 'Search' }), await idOf({ label: 'Coupon' })]).toEqual(['query', 'coupon']);
  expect(await idOf({ label: 'Apply' })).toBe('missing');
});

test('the window that the guest reports in front decides between two equal texts', async () => {
  const { view, boxes, idOf } = await show(
    '<h2>Results</h2><p><button data-id=back>Close</button><p style="margin:200px 500px"><button data-id=front>Close</button>',
  );
  const screen = { x: 0, y: 0, width: view.frame.width, height: view.frame.height };
  const front = grow(boxes[1].box, 90);
  const reporting = (windows) => ({
    services: { desktop: { guest: { foreground: async () => ({ windows }) } } },
    scope: {},
  });
  expect(await idOf({ text: 'Close' })).toBe('ambiguous');
  const found = await locate(await withReportedDialog(reporting([front, screen]), view), { text: 'Close' });
  expect(contains(boxes[1].box, found.point)).toBe(true);
  // A window that stands alone, beside another or over a smaller one is no dialog.
  for (const windows of [[front], [front, grow(boxes[0].box, 100)], [screen, front]])
    expect(await withReportedDialog(reporting(windows), view)).toBeUndefined();
});

test('no label binds from the bars that the guest reports of a browser to its page', async () => {
  const { view } = await show(
    '<p style=margin:0>Invoices<br><input type=text style=margin-top:12px><p>All of this year are listed here.',
  );
  const { kind, box } = await locate(view, { label: 'Invoices' });
  expect(kind).toBe('found');
  const window = { x: 0, y: 0, width: view.frame.width, height: view.frame.height };
  const frame = { ...view.frame, browser: { window, bars: { ...window, height: box.y - 4 } } };
  expect((await locate({ ...view, frame }, { label: 'Invoices' })).kind).toBe('missing');
});

test('a field that holds a button is still a field', async () => {
  const { idOf } =
    await show(`<h2>New variable</h2>Value<div data-id=editor style="margin:6px 0 16px;width:470px;height:56px;border:1px solid #a9b1ba;border-radius:5px;text-align:right">
    <button data-id=format style=margin:10px>Format</button></div>Tags<br><input type=text data-id=tags style=width:450px;margin-top:6px>`);
  const targets = [{ label: 'Value' }, { text: 'Format' }, { label: 'Tags' }];
  expect(await Promise.all(targets.map(idOf))).toEqual(['editor', 'format', 'tags']);
});

test('a label names its field across many lines of help, and a focus ring hides no checkbox', async () => {
  const help = Array.from({ length: 5 }, (_, at) => `It must differ from the last ${at + 2} that you had.<br>`).join(
    '',
  );
  const { idOf } =
    await show(`<h2>Account</h2><p><b>Password</b><br><span style=color:#666>${help}</span><input type=text data-id=password>
    <p><span style="padding:9px 6px;border:1px solid #bbb;border-radius:3px"><input type=checkbox checked data-id=trim> Trim spaces</span>`);
  expect([await idOf({ label: 'Password' }), await idOf({ label: 'Trim spaces' })]).toEqual(['password', 'trim']);
  expect(await idOf({ label: 'Account' })).toBe('missing');
});

test('an icon that is drawn grey is not called enabled, and its dark twin is', async () => {
  const answers = [];
  for (const colour of ['#222', '#999']) {
    const { view } = await show(clients((name) => editAndDelete(name).replaceAll('#444', colour)));
    answers.push(compareState(view, await locate(view, { icon: 'delete', row: 'Acme' }), 'enabled').kind === 'holds');
  }
  expect(answers).toEqual([true, false]);
});

test('the wheel keeps off a list that is known only by its arrow, and otherwise turns in the middle', async () => {
  const shifts = [];
  for (const shape of ['plus', 'chevron']) {
    const { view, boxes } = await show(clients((name) => icon(shape, name)));
    const pane = grow(boxes[1].box, 200, 60);
    shifts.push(Math.abs(wheelPointIn(view.frame, pane).x - centre(pane).x));
  }
  expect(shifts.map((shift) => shift > 12)).toEqual([false, true]);
});
