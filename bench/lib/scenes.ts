// Baselines, and frames that must or must not match them. The truth is the edit that made each frame.
import { capture, launchBrowser, openPage } from './browser.ts';
import { THEMES, withNativeApp } from './native.ts';
import { ambientFor, describeApp, renderApp } from './pages.ts';

const nextDigit = (text, index) =>
  text.replace(new RegExp(`(?<=^(\\D*\\d){${index}}\\D*)\\d`), (digit) => (digit === '8' ? 0 : 8));
const withRow = (app, index, change) => ({
  ...app,
  rows: app.rows.map((row, at) => (at === index ? { ...row, ...change(row) } : row)),
});
const styled = (css) => (app) => ({ ...app, overlay: `<style>${css}</style>` });
const over = (style, text) => (app) => ({
  ...app,
  overlay: `<div style="position:fixed;z-index:5;${style}">${text}</div>`,
});

const FAULTS = {
  'digit of an amount': (app) => withRow(app, 1, ({ amount }) => ({ amount: nextDigit(amount, 3) })),
  'digit of a number': (app) => withRow(app, 4, ({ number }) => ({ number: nextDigit(number, 0) })),
  'decimal comma': (app) => withRow(app, 2, ({ amount }) => ({ amount: amount.replace('.', ',') })),
  'minus sign': (app) => withRow(app, 0, ({ amount }) => ({ amount: `-${amount}` })),
  'trailing 1': (app) => withRow(app, 3, ({ amount }) => ({ amount: `${amount}1` })),
  'trailing l': (app) => ({
    ...app,
    fields: app.fields.with(1, { ...app.fields[1], value: `${app.fields[1].value}l` }),
  }),
  'letters swapped': (app) => withRow(app, 5, ({ name }) => ({ name: name.replace(/^(.)(.)(.)/, '$2$1$3') })),
  badge: (app) => withRow(app, 2, ({ state }) => ({ state: state === 'Paid' ? 'Void' : 'Paid' })),
  'row lost': (app) => ({ ...app, rows: app.rows.slice(0, -1) }),
  'rows swapped': (app) => ({ ...app, rows: [app.rows[1], app.rows[0], ...app.rows.slice(2)] }),
  checkbox: (app) => ({
    ...app,
    options: app.options.with(0, { ...app.options[0], checked: !app.options[0].checked }),
  }),
  'field emptied': (app) => ({ ...app, fields: app.fields.with(0, { ...app.fields[0], value: '' }) }),
  'button dimmed': styled('button:first-of-type{opacity:.6}'),
  'amount in red': styled('tr:nth-child(3) .amount{color:#d22}'),
  'red border': styled('.field:first-child input{border-color:#d22}'),
  'icon lost': styled('[data-id=bell]{visibility:hidden}'),
  'unread dot': over('left:1050px;top:120px;width:7px;height:7px;border-radius:4px;background:#e22', ''),
  toast: over('left:500px;top:60px;padding:10px;background:#b42318;color:#fff', 'Could not save'),
  'inline error': over('left:300px;top:690px;font-size:12px;color:#d22', 'Required'),
  dialog: over(
    'inset:0;background:#0004',
    '<p style="margin:300px 500px;padding:40px;background:#fff;color:#000">Session expired</p>',
  ),
  unloaded: styled('section{visibility:hidden}'),
  'time stamp turned into a red error': (app) => ({
    ...app,
    ambient: { ...app.ambient, stamp: '<span style="color:#d22">Refresh failed</span>' },
  }),
  'clock gone': (app) => ({ ...app, ambient: { ...app.ambient, clock: '' } }),
  'moved window with a changed digit': (app) => ({ ...FAULTS['digit of an amount'](app), offset: { x: 13, y: 21 } }),
};

const ARROW = '<svg width="14" height="21"><path d="M1 1v16l4-4 3 7 2.5-1-3-7H13z" fill="#000" stroke="#fff"/></svg>';
const SAME = {
  'other clock, stamp and advert': (app) => app,
  again: (app) => app,
  pointer: over('left:700px;top:640px', ARROW),
  caret: (app) => ({ ...app, overlay: '<script>document.querySelector(".field input").focus()</script>' }),
  'colour shift': styled('html{filter:brightness(1.025)}'),
};

export async function* webScenes(seeds, size = {}) {
  const browser = await launchBrowser();
  for (const seed of seeds) {
    const page = await openPage(browser, { scale: seed % 11 === 0 ? 2 : 1, ...size });
    let visit = 0;
    const frameOf = async (change) => {
      await page.setContent(renderApp(change({ ...describeApp(seed), ambient: ambientFor(100 * seed + visit++) })));
      return capture(page);
    };
    const good = [];
    for (let index = 0; index < 3; index++) good.push(await frameOf((app) => app));
    const cases = [];
    for (const [same, changes] of [
      [true, SAME],
      [false, FAULTS],
    ])
      for (const [kind, change] of Object.entries(changes)) cases.push({ kind, same, frame: await frameOf(change) });
    cases.push({
      kind: 'moved window',
      same: true,
      moved: true,
      frame: await frameOf((app) => ({ ...app, offset: { x: 13, y: 21 } })),
    });
    yield { name: `seed ${seed}`, good, cases };
    await page.close();
  }
  await browser.close();
}

/** Real GTK apps, changed through the keyboard and mouse, and put back each time. */
export async function* nativeScenes() {
  const retype = (app, clear) => async (text) => {
    for (const keys of clear) await app.press(keys);
    await app.type(text);
  };
  const apps = [
    [
      ['mousepad'],
      ['mod+a'],
      'Total 64.50 paid by Acme',
      [
        'Total 64.58 paid by Acme',
        'Total 64,50 paid by Acme',
        'Total 64.50 paid by Amce',
        'Total 64.50 paid by Acme.',
        'Total 64.50 paid by Acmel',
        'Total 164.50 paid by Acme',
        ' ',
      ],
    ],
    [['galculator'], ['escape', 'delete'], '6450', ['6458', '645', '16450', '64.50', '6540', '8450', '1']],
  ];
  for (const theme of THEMES)
    for (const [command, clear, right, wrong] of apps)
      yield await withNativeApp(command, theme, async (app) => {
        const frameOf = async (text) => {
          await retype(app, clear)(text);
          return app.frame();
        };
        const good = [await frameOf(right), await frameOf(right), await frameOf(right)];
        const cases = [];
        for (const text of wrong)
          cases.push(
            { kind: text, same: false, frame: await frameOf(text) },
            { kind: 'typed again', same: true, frame: await frameOf(right) },
          );
        await app.tool('getactivewindow', 'windowmove', '--sync', 211, 97);
        cases.push(
          { kind: 'moved window', same: true, moved: true, frame: await app.frame() },
          { kind: 'moved and changed', same: false, frame: await frameOf(wrong[0]) },
        );
        return { name: `${command[0]}, ${theme}`, good, cases };
      });
}
