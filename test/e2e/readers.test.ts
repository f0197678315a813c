import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { boxesOf, capture, launchBrowser, openPage } from '../../bench/lib/browser.ts';
import { viewOf } from '../../bench/lib/tally.ts';
import { centre, contains } from '../../src/core/geometry.ts';
import { objectionToAbsence, showsText } from '../../src/scene/text/search.ts';
import { isConfirmed, valueIn } from '../../src/scene/text/values.ts';
import { locate } from '../../src/scene/targets/locate.ts';
import { linesIn } from '../../src/reader/reader.ts';
import { createNeuralReader, createReader } from '../../src/reader/readers.ts';
import { startApp } from '../support/app.ts';
import { serveChecksPage } from '../support/checks-page.ts';
import { ppOcrFolder } from '../support/pp-ocr.ts';
import { makeProject, suiteFor, temporaryFolder } from '../support/project.ts';

const WALLPAPER = 'repeating-linear-gradient(115deg, #1b3fa0 0 40px, #2f8f8a 60px 90px, #6a2fa0 130px)';
const ICON =
  '<i style="display:inline-block;width:52px;height:52px;border-radius:50%;background:#27f;vertical-align:middle"></i>';
const HARD = {
  'beside a large icon': [
    'IP Address',
    `${ICON} <span style="display:inline-block;vertical-align:middle">TEXT<br>192.168.1.175</span>`,
  ],
  'on a translucent panel': [
    'Remote Support',
    `<div style="background:${WALLPAPER};padding:30px"><div style="padding:20px;color:#eee;background:#0005;backdrop-filter:blur(12px)">TEXT</div></div>`,
  ],
  'on wallpaper': [
    'Backups',
    `<div style="background:${WALLPAPER};padding:50px;color:#fff;font-weight:bold;text-shadow:0 1px 2px #000">TEXT</div>`,
  ],
  'in a dark theme': ['Solid state', '<div style="background:#1e1e1e;padding:30px;color:#6a6a6a">TEXT</div>'],
  'in a cell': [
    'Toner',
    `<table style="border-collapse:collapse;font-size:13px">${['Item', 'TEXT', 'Paper', 'Chairs'].map((text) => `<tr><td style="border:1px solid #888;padding:0 20px 0 0">${text}<td style="border:1px solid #888;padding:0">10`).join('')}</table>`,
  ],
  'underlined between descenders': ['Open privacy policy', '<a href="#" style="font:13px DejaVu Sans">TEXT</a>'],
  'over a long rule': [
    'Did you know?',
    '<div style="width:400px;text-align:center;font:bold 19px/17px DejaVu Sans;border-bottom:1px solid #d8d8d8;padding-bottom:1px">TEXT</div>',
  ],
  'in a title bar': [
    'Search Results',
    '<div style="font:11px Liberation Sans;color:#fff;text-shadow:1px 1px #0006;background:linear-gradient(#9ebde5,#7a9fcf);padding:3px 40px">TEXT</div>',
  ],
  'whose last word is much lower than a checkbox': [
    'Match case',
    '<p style="font:13px DejaVu Sans"><i style="display:inline-block;width:15px;height:15px;border:1px solid #999;vertical-align:-4px;margin-right:4px"></i>TEXT</p>',
  ],
  'whose last letters are much lower than a radio button': [
    'Appearance',
    '<p style="font:13px DejaVu Sans"><i style="display:inline-block;width:15px;height:15px;border:1px solid #999;border-radius:50%;vertical-align:-4px;margin-right:3px"></i>TEXT</p>',
  ],
  'before a caret that touches a border': [
    'Left Here',
    '<div style="font:15px/18px DejaVu Sans Mono;border:1px solid #ccc;padding-left:3px;height:200px">TEXT<i style="display:inline-block;width:1px;height:18px;vertical-align:top;background:#000"></i></div>',
  ],
  'very large': ['Disk full', '<b style="font-size:64px">TEXT</b>'],
  huge: ['Sold', '<b style="font-size:200px">TEXT</b>'],
  'one word to a line': ['Payment was declined', '<div style="width:70px">TEXT</div>'],
};
const PAIRS = [
  ['O+', 'O-'],
  ['C++', 'C#'],
  ['<', '>'],
  ['✓', '✗'],
  ['-45.00', '45.00'],
  ['121,12', '121.12'],
  ['IO', '10'],
  ['42.5', '425'],
];
/** Words that are printed over each other. */
const SCRIBBLE =
  '<span data-id="scribble" style="display:inline-grid"><span style="grid-area:1/1">Payment was declined</span><span style="grid-area:1/1;margin:0.15em 0 0 0.1em">Warehouse deliveries</span></span>';

let browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

describe.each([
  ['built-in', createReader],
  ['neural', async () => createNeuralReader(await ppOcrFolder())],
])('the %s reader', (_, create) => {
  let reader;
  beforeAll(async () => {
    reader = await create();
  }, 600_000);
  afterAll(() => reader.close());

  test.each(['16px Liberation Sans', '16px DejaVu Sans'])(
    'tells a 1 after a letter from an l, and from nothing, in %s',
    async (font) => {
      const view = await show(
        ['Sheet1', 'component1', 'user10', 'Label', 'Install']
          .map((text) => `<p style="font:${font}">${text}</p>`)
          .join(''),
      );
      const texts = ['Sheet1', 'component1', 'user10', 'Label', 'Install', 'Sheet', 'Sheetl', 'component', 'Labe1'];
      const shown = await Promise.all(texts.map((text) => showsText(view, { text })));
      expect(texts.filter((_, at) => shown[at])).toEqual(texts.slice(0, 5));
    },
  );

  async function show(html, scale = 1) {
    const page = await openPage(browser, { width: 800, height: 400, scale });
    await page.setContent(
      `<body style="font:16px Liberation Sans;margin:30px"><p style="margin-bottom:40px">Parcel office</p>${html}`,
    );
    const boxes = Object.fromEntries((await boxesOf(page, '[data-id]')).map(({ id, box }) => [id, box]));
    return { ...viewOf(await capture(page).finally(() => page.close()), reader), boxes };
  }

  test.each(Object.keys(HARD))('finds text %s, and rules out another there', async (kind) => {
    const [text, html] = HARD[kind];
    const view = await show(html.replace('TEXT', `<span data-id="own">${text}</span>`));
    expect(contains(view.boxes.own, (await locate(view, { text })).point ?? {})).toBe(true);
    expect(await showsText(view, { text })).toBe(true);
    expect(await showsText(view, { text: text.slice(1) })).toBe(false);
    expect(await objectionToAbsence(view, { text })).toMatchObject({ kind: 'fails' });
    expect(await objectionToAbsence(view, { text: 'Overdue' })).toBeUndefined();
  });

  test.each(PAIRS)('tells %s from %s', async (...pair) => {
    for (const scale of [1, 2])
      for (const shown of pair) {
        const view = await show(`Result ${shown.replace('<', '&lt;')} today`, scale);
        const seen = [];
        for (const text of pair) if (await showsText(view, { text: `Result ${text} today` })) seen.push(text);
        expect(seen, `at ${scale}x`).toEqual([shown]);
      }
  });

  test.each(['Café Müller ñ', 'Zażółć gęślą jaźń', 'Счёт оплачен', 'Η παραγγελία στάλθηκε', 'Copy ⌘C'])(
    'reads %s, and tells it from its neighbour',
    async (text) => {
      const view = await show(`<p style="font-family:DejaVu Sans">${text}</p>`);
      expect((await linesIn(view)).map((line) => line.text)).toEqual(['Parcel office', text]);
      expect([await showsText(view, { text }), await showsText(view, { text: `${text.slice(0, -1)}x` })]).toEqual([
        true,
        false,
      ]);
    },
  );

  test.each(['copy.txt|', '|Orders', 'Ord|ers', '120|'])('reads past the caret in %s', async (typed) => {
    const caret = '<i style="display:inline-block;width:1px;height:18px;margin:0 -1px -4px 0;background:#000"></i>';
    const view = await show(typed.replace('|', caret));
    expect((await linesIn(view)).at(-1).text).toBe(typed.replace('|', ''));
  });

  test('takes a text that is struck through for no match, unless that is asked for', async () => {
    const view = await show('<p>Price <s>$80.00</s> $64.50</p><p><u>Terms of sale</u></p>');
    const answersFor = async (text) => [
      await showsText(view, { text }),
      await showsText(view, { text, struck: true }),
      !(await objectionToAbsence(view, { text })),
      !(await objectionToAbsence(view, { text, struck: true })),
    ];
    expect(await answersFor('$80.00')).toEqual([false, true, true, false]);
    expect(await answersFor('$64.50')).toEqual([true, false, false, true]);
    expect(await answersFor('Terms of sale')).toEqual([true, false, false, true]);
    expect(await showsText(view, { text: '\\$80', is: 'pattern' })).toBe(false);
  });

  test.each(['ההזמנה נשלחה', 'تم إرسال الطلب', 'შეკვეთა გაიგზავნა'])('makes no letters of %s', async (text) => {
    const view = await show(`<p style="font-family:DejaVu Sans">${text}</p>`);
    expect((await linesIn(view)).at(-1).text).toMatch(/^[\uFFFD ]+$/);
  });

  test('does not rule out a text where it could not read, and says where that is', async () => {
    const view = await show(`<p>${SCRIBBLE}</p><p style="margin-top:60px">Invoice sent</p>`);
    const objection = await objectionToAbsence(view, { text: 'Overdue' });
    expect(objection).toMatchObject({
      kind: 'unknown',
      reason: expect.stringMatching(/The text in \[\d+, \d+, \d+, \d+\] could not/),
    });
    expect(contains(view.boxes.scribble, centre(objection.region))).toBe(true);
    expect(await objectionToAbsence(view, { text: 'Overdue', row: 'Invoice sent' })).toBeUndefined();
  });

  test('does not rule out large text that it cannot read', async () => {
    const view = await show(`<p style="font-size:60px">${SCRIBBLE}</p>`);
    expect(await objectionToAbsence(view, { text: 'Overdue' })).toMatchObject({ kind: 'unknown' });
  });

  test('does not rule out faint text with wide spaces, or text that runs on from the end of a row', async () => {
    const view = await show(
      '<p style="font-family:DejaVu Sans Mono;opacity:0.15">Unsaved changes</p><p style="width:600px"><span style="margin-left:510px">Could not connect</span></p>',
    );
    for (const text of ['Unsaved changes', 'Could not connect'])
      expect(await objectionToAbsence(view, { text }), text).toBeDefined();
  });

  test('does not rule out a shortcut with a symbol in it', async () => {
    const view = await show('<p style="font-family:DejaVu Sans">alt-⇧p</p>');
    expect(await objectionToAbsence(view, { text: 'alt-⇧p' })).toBeDefined();
  });

  test('confirms an identifier whose O could be a 0 by an example, and no neighbour of it', async () => {
    const view = await show('<p style="font:15px DejaVu Sans Mono">PO-83832</p>');
    const value = valueIn((await linesIn(view)).at(-1).text, 'id', 'PO-12345');
    expect(value.text).toBe('PO-83832');
    expect(await isConfirmed(view, value, 'id', 'PO-12345')).toBe(true);
    expect(await isConfirmed(view, { shown: 'PO-83632' }, 'id', 'PO-12345')).toBe(false);
  });

  test('takes a label beside a checkbox as one text, although its last word is much lower', async () => {
    const [text, html] = HARD['whose last word is much lower than a checkbox'];
    const view = await show(html.replace('TEXT', text));
    expect([(await locate(view, { text })).kind, (await locate(view, { text: 'Match' })).kind]).toEqual([
      'found',
      'missing',
    ]);
  });

  test('prefers a word with the accents of the target to a whole label without them', async () => {
    const plain = '<p data-id="plain">Resume</p>';
    const target = { text: 'Résumé', exact: false };
    const both = await show(`${plain}<p data-id="accented">Upload your résumé here</p>`);
    expect(contains(both.boxes.accented, (await locate(both, target)).point)).toBe(true);
    const alone = await show(plain);
    expect(contains(alone.boxes.plain, (await locate(alone, target)).point)).toBe(true);
  });

  test('never picks a target whose twin is blurred', async () => {
    const kinds = [];
    for (const [other, blur] of [
      ['Delete order', 1],
      ['Delete order', 1.2],
      ['Delete order', 1.4],
      ['Print invoice', 0],
    ]) {
      const view = await show(
        `<p>Delete order</p><p style="margin-top:60px;filter:blur(${blur}px) brightness(0.7) contrast(4);background:#fff">${other}</p>`,
      );
      kinds.push((await locate(view, { text: 'Delete order' })).kind === 'found');
    }
    expect(kinds).toEqual([false, false, false, true]);
  });

  test('takes text that is cut short as a target only where a part is allowed, and never as proof', async () => {
    const cell = (text) =>
      `<p data-id="${text}" style="width:125px;margin-top:40px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis">${text}</p>`;
    const text = 'Quarterly reporting 2026';
    const view = await show(cell(text) + cell('Annual statement 2026'));
    expect((await locate(view, { text })).kind).not.toBe('found');
    expect(contains(view.boxes[text], (await locate(view, { text, exact: false })).point ?? {})).toBe(true);
    expect(await showsText(view, { text })).toBe(false);
    expect(await objectionToAbsence(view, { text })).toMatchObject({ kind: 'unknown' });
    expect(
      await locate(await show(cell(text) + cell('Quarterly reporting 2025')), { text, exact: false }),
    ).toMatchObject({
      kind: 'ambiguous',
    });
  });

  test('reads the points of a sheet of numbers', async () => {
    const cells = Array.from(
      { length: 340 },
      (__, at) =>
        `${at % 20 === 0 ? '<tr>' : ''}<td style="border:1px solid #bbb;padding:0 2px;text-align:right">${(((at * 37) % 890) + 101) / 10}`,
    );
    const view = await show(
      `<table style="border-collapse:collapse;font-size:13px;margin-top:-30px">${cells.join('')}</table>`,
    );
    expect([await showsText(view, { text: '42.5' }), await showsText(view, { text: '43.4' })]).toEqual([
      cells.some((cell) => cell.endsWith('>42.5')),
      true,
    ]);
    expect([await showsText(view, { text: '434' }), await objectionToAbsence(view, { text: '100.1' })]).toEqual([
      false,
      undefined,
    ]);
  });
});

test("a browser's tab and address are not taken together for large text that cannot be read", async () => {
  const url = `${await serveChecksPage()}/?clock`;
  const steps = (notSee) => [
    { open: url, see: 'All about settings' },
    { notSee, timeout: '5s' },
  ];
  const run = await makeProject({
    'a.suite.yaml': suiteFor(url, { absent: steps('Error'), shown: steps('Waiting') }, { before: [] }),
  }).run();
  expect(run.statuses, run.output).toEqual(['passed', 'failed']);
});

test('a condition that cannot be read fails, and one that can skips its step', async () => {
  const app = await startApp(
    (path) =>
      `<h1>Billing</h1><p>Two invoices are open</p><button onclick="record('reminded')">Remind</button><p>${path === '/unread' ? SCRIBBLE : 'Thank you'}</p>`,
  );
  const steps = (path) => [
    { open: app.url + path },
    { if: 'Overdue', click: 'Remind', timeout: '2s' },
    { see: 'Billing', notSee: 'Overdue' },
  ];
  const run = await makeProject({
    'a.suite.yaml': suiteFor(app.url, { read: steps('/'), unread: steps('/unread') }, { before: [] }),
  }).run();
  expect([run.statuses, app.events], run.output).toEqual([['passed', 'failed'], []]);
  expect(run.errors[1].message).toMatch(/The condition cannot be judged. The text in \[/);
});

test('with the neural reader, an editor in Japanese saves a file, and a wrong expectation is red', async () => {
  const file = join(temporaryFolder(), 'memo.txt');
  const steps = [
    { launch: { app: 'env', args: ['LANG=ja_JP.UTF-8', 'mousepad', file] }, see: 'ファイル', timeout: '60s' },
    { type: '会議は水曜日', see: '会議は水曜日' },
    { click: 'ファイル', see: '名前を付けて保存' },
    { click: '保存(S)', notSee: '名前を付けて保存', see: '会議は水曜日' },
  ];
  const tests = [
    { name: 'saves', steps },
    { name: 'wrong', steps: [{ see: '会議は木曜日', timeout: '1s' }] },
  ];
  const project = makeProject({
    'a.suite.yaml': { timeout: '30s', tests },
    'models.config.yaml': { reader: { engine: 'pp-ocr', dir: await ppOcrFolder() } },
  });
  const run = await project.run();
  expect([run.statuses, run.errors[1]?.message], run.output).toEqual([
    ['passed', 'failed'],
    expect.stringContaining('Closest: "会議は水曜日"'),
  ]);
  expect(readFileSync(file, 'utf8')).toBe('会議は水曜日');
});
