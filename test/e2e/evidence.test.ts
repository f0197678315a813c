// Ways in which a broken app has looked like a working one. Each has a healthy twin that must stay green.
import { expect, test } from 'vitest';
import { startApp } from '../support/app.ts';
import { serve } from '../support/http.ts';
import { makeProject, suiteFor } from '../support/project.ts';
import { runTwins } from '../support/twins.ts';

const page = (onClick, more = '') =>
  `<h1>Order 4711</h1><p>Two boxes of paper, delivered on Monday</p><p id="row">Customer: Acme Limited</p>${more}
  <p><button onclick="go()">Submit</button></p><p id="s"></p><p>Questions go to the front desk</p>
  <script>const say = (text, ms = 0) => setTimeout(() => ($('s').innerHTML = text), ms); function go() { ${onClick} }</script>`;
const submit = (checks) => [{ click: 'Submit', ...checks }];
const table = (rows, style = '') =>
  `<h1>Accounts</h1><table style="border-collapse:collapse">${rows.map((cells) => `<tr>${cells.map((cell) => `<td style="padding:8px 14px;${style}">${cell}`).join('')}`).join('')}</table>`;
const field = (attributes, script = '') =>
  `<h1>Payee</h1><label>Account <input id="i" ${attributes}></label><script>${script}</script>`;
const dropKey = (number) =>
  `let n = 0; $('i').onkeydown = (e) => { if (e.key.length === 1 && !e.ctrlKey && n++ === ${number}) e.preventDefault(); }`;
const IBAN = 'GB29NWBK60161331926819ABCDEFGH47582';
const fill = (text) => [{ fill: { target: 'Account', text }, still: 'Payee' }];
const plans = (onChange) =>
  `<h1>Billing</h1><p>Plan<br><select style="font:inherit;padding:8px;width:260px" onchange="${onChange}"><option>Business Plus<option>Starter<option>Business</select></p>`;
const dialog = (style) =>
  `<dialog id="d" style="${style}"><h3>Please note</h3><p>Your request is with the office.</p></dialog>`;

/** By name: the page, as a function of whether it is broken; the steps; and what the failure says. */
const KINDS = {
  'success that is taken back': {
    'an irreversible payment': [
      (bad) => page(`say('Payment sent'); if (${bad}) say('Card declined', 400)`),
      submit({ irreversible: true, appears: 'Payment sent' }),
      /"Card declined" showed instead/,
    ],
    'an irreversible payment whose message only goes': [
      (bad) => page(`say('Payment sent'); say('', ${bad ? 500 : 4000})`),
      submit({ irreversible: true, appears: 'Payment sent' }),
      /went within "hold", which is 1 s/,
    ],
    'a last check': [
      (bad) => page(`say('Order saved'); if (${bad}) say('Order refused', 600)`),
      [...submit({ appears: 'Order saved' }), { see: 'Order 4711' }],
      /"Order refused" showed instead/,
    ],
    'a page that bounces': [
      (bad) =>
        page(
          `const old = document.body.innerHTML; document.body.innerHTML = '<h1>Dashboard</h1>'; if (${bad}) setTimeout(() => (document.body.innerHTML = old), 120)`,
        ),
      [{ click: 'Submit' }, { see: 'Dashboard' }],
      /did not hold|did not last/,
    ],
    'a row that comes back': [
      (bad) => page(`$('row').hidden = true; setTimeout(() => ($('row').hidden = ${!bad}), 2500)`),
      submit({ notSee: 'Acme Limited', hold: '3s' }),
      /Acme Limited/,
    ],
    'a stage that the next check follows': [
      (bad) => page(`say('Uploading'); say(${bad} ? 'Upload refused' : 'All done', 600)`),
      [...submit({ see: 'Uploading' }), { see: 'All done' }],
      /Upload refused|All done/,
    ],
  },
  'text that has not appeared': {
    'it moved': [
      (bad) =>
        page(
          `$('t').textContent = 'A few seconds ago'; if (${!bad}) say('Saved')`,
          '<p><span id="t">Just now</span> · Saved</p>',
        ),
      submit({ appears: 'Saved' }),
      /there before the action/,
    ],
    'it was uncovered': [
      (bad) =>
        page(
          `$('d').showModal()`,
          `<p id="paid">${bad ? 'Paid' : 'Open'}</p><dialog id="d" style="top:0;margin-top:90px;width:760px;height:260px"><p>Pay this order?</p><button onclick="$('d').close(); $('paid').textContent = 'Paid'">Confirm</button></dialog>`,
        ),
      [{ click: 'Submit' }, { click: 'Confirm', appears: 'Paid' }],
      /there before the action/,
    ],
    'it is in the address': [
      (bad) => page(`location.hash = '/customers/Zebulon'; if (${!bad}) say('Zebulon', 300)`),
      submit({ appears: 'Zebulon' }),
      /only part of an address/,
    ],
  },
  'absence that shows nothing': {
    'a 404 page': [
      (bad) =>
        page(
          bad ? `document.body.innerHTML = '<center><h1>404 Not Found</h1><hr>nginx</center>'` : `$('row').remove()`,
        ),
      submit({ notSee: 'Acme Limited' }),
      /The page says "404 Not Found"/,
    ],
    'an editor whose middle was empty before too, and a page that has lost its middle': [
      (bad) =>
        `<nav style="position:fixed;inset:0 auto 0 0;width:170px;padding:12px;background:#dde"><p>Projects<p>Recipes<p>Travel<p id="row">Old drafts</p>
        <p><button onclick="$('row').style.visibility = 'hidden'; $('m').remove()">Submit</button></nav>
        <p id="m" style="margin:250px 400px">${bad ? 'Book the ferry to Bergen' : ''}</p>`,
      submit({ notSee: 'Old drafts' }),
      /The page is empty/,
    ],
    'a 500 page in German': [
      (bad) =>
        page(
          `document.body.innerHTML = ${bad} ? '<h1>500 Interner Serverfehler</h1><p>Bitte später versuchen</p>' : '<h1>Kunden</h1><p>500 Kunden sind aktiv</p><p>Der Kunde wurde entfernt</p>'`,
        ),
      submit({ notSee: 'Acme Limited' }),
      /The page says "500/,
    ],
    'a dialog over the row': [
      (bad) =>
        page(
          `if (${!bad}) $('row').remove(); $('d').showModal()`,
          dialog(bad ? 'top:0;margin-top:70px;width:760px;height:160px' : 'top:380px;width:500px'),
        ),
      submit({ notSee: 'Acme Limited' }),
      /Something covers/,
    ],
    'a dialog whose backdrop ends a pixel before the screen does': [
      (bad) =>
        page(
          `if (${!bad}) $('row').remove(); $('d').showModal()`,
          '<style>#d::backdrop { inset: 0 1px 1px 0 }</style>' +
            dialog(bad ? 'top:0;margin-top:70px;width:760px;height:160px' : 'top:380px;width:500px'),
        ),
      submit({ notSee: 'Acme Limited' }),
      /Something covers/,
    ],
    'a panel with no backdrop': [
      (bad) =>
        page(
          bad
            ? `$('d').show()`
            : `$('row').outerHTML = '<p style="border:1px solid #393;padding:12px">The customer is removed</p>'`,
          dialog('top:85px;margin:0;left:280px;width:230px;height:110px'),
        ),
      submit({ notSee: 'Acme Limited' }),
      /Something covers/,
    ],
    'a window behind one that is a little larger': [
      (bad) => {
        const box = (id, inset, text) =>
          `<div id="${id}" style="position:fixed;left:${300 + inset}px;top:${300 + inset}px;width:${500 - 2 * inset}px;height:${300 - 2 * inset}px;background:#fff;border:2px solid #333">${text}</div>`;
        const behind = box('b', 14, '<h3>Notes</h3><p>Paper is ordered</p>');
        const front = box('f', 0, '<div style="margin:40px"><p>Colours</p><p>Plugins</p><p>Shortcuts</p></div>');
        return page(bad ? `$('b').style.zIndex = 1` : `$('f').remove()`, behind + front);
      },
      submit({ notSee: 'Plugins' }),
      /Something covers/,
    ],
    'a row that a confirmation had covered': [
      (bad) =>
        page(
          `$('d').showModal()`,
          `<dialog id="d" style="top:0;margin-top:90px;width:760px;height:260px"><p>Remove this customer?</p><button onclick="$('d').close(); if (${!bad}) $('row').remove()">Confirm</button></dialog>`,
        ),
      [{ click: 'Submit' }, { click: 'Confirm', notSee: 'Acme Limited' }],
      /It is on screen/,
    ],
    'a condition on an error page': [
      (bad) =>
        page(
          `document.body.innerHTML = ${bad} ? '<h1>Server Error (500)</h1>' : '<h1>Order 4712</h1><p>Nothing is owed</p>'`,
        ),
      [{ click: 'Submit' }, { if: 'Overdue', click: 'Remind' }, { notSee: 'Order 4711' }],
      /The condition cannot be judged. The page says/,
    ],
  },
  never: {
    'an error that comes late': [
      (bad) => page(`say('Order saved'); if (${bad}) setTimeout(() => toast('Error: refused', 9000), 2500)`),
      submit({ appears: 'Order saved', never: { text: 'Error', for: '4s' } }),
      /never: Error.* does not hold|never: \{ text: Error/,
    ],
    'an error that has gone before the other check holds': [
      (bad) => page(`if (${bad}) toast('Error: refused', 900); say('Order saved', 1600)`),
      submit({ appears: 'Order saved', never: ['Declined', 'Error'] }),
      /never: Error does not hold/,
    ],
    'in a step of its own': [
      (bad) => page(`if (${bad}) toast('Error: refused', 900); say('Order saved', 1600)`),
      [...submit({ appears: 'Order saved' }), { never: 'Error' }],
      /never: Error does not hold/,
    ],
    'on the test': [
      (bad) => page(`if (${bad}) toast('Error: refused', 900); say('Order saved', 1600)`),
      [...submit({ appears: 'Order saved' }), { click: 'Order 4711' }],
      /never: Error does not hold/,
      { never: 'Error' },
    ],
  },
  'a place': {
    'near, in a table': [
      (bad) =>
        table([
          ['Acme', '$64.50', bad ? 'Overdue' : 'Paid'],
          ['Globex', '$10.00', 'Paid'],
          ['Initech', '$20.00', 'Overdue'],
        ]),
      [{ see: { text: 'Paid', near: 'Acme' } }],
      /not where or how/,
    ],
    'near, on cards': [
      (bad) =>
        `<h1>Accounts</h1><div style="display:flex;gap:20px">${[
          ['Acme', bad ? 'Overdue' : 'Paid'],
          ['Globex', 'Paid'],
        ]
          .map(
            ([name, state]) =>
              `<div style="border:1px solid #999;padding:16px;width:160px"><b>${name}</b><p>Since March</p>${state}</div>`,
          )
          .join('')}</div>`,
      [{ see: { text: 'Paid', near: 'Acme' } }],
      /not where or how/,
    ],
    'a column of a grid': [
      (bad) =>
        table(
          [
            ['Item', 'C', 'Total'],
            ['Chairs', ...(bad ? ['149', '298'] : ['298', '149'])],
          ],
          'border:1px solid #bbb;width:70px;padding:4px;text-align:right',
        ).replace('text-align:right">Total', 'text-align:left">Total'),
      [{ see: { text: '149', row: 'Chairs', column: 'Total' } }],
      /not where or how/,
    ],
    'numbers set right under headings set left': [
      (bad) =>
        table(
          [
            ['Item', 'Price', 'Total'],
            ['Chairs', ...(bad ? ['149', '298'] : ['298', '149'])],
          ].map((cells, row) =>
            cells.map(
              (cell, column) => `<div style="width:110px;text-align:${row && column ? 'right' : 'left'}">${cell}</div>`,
            ),
          ),
        ),
      [{ see: { text: '149', row: 'Chairs', column: 'Total' } }],
      /not where or how/,
    ],
  },
  'read-back': {
    'a list that opens over a text with the name of its option': [
      (bad) =>
        `<h1>Theme</h1><p>Notes <select style="font:inherit;padding:8px;width:260px" onchange="if (${bad}) value = 'Amber'"><option>Amber<option>Cobalt<option>Slate<option>Tango</select></p>
        <p style="position:absolute;left:0;top:0" id="twin">Cobalt</p><script>const { x, bottom } = document.querySelector('select').getBoundingClientRect();
        $('twin').style.cssText += \`margin:0;left:\${x + 12}px;top:\${bottom + 28}px\`</script>`,
      [{ select: { target: 'Notes', option: 'Cobalt' }, still: 'Theme' }],
      /Amber/,
    ],
    'the last characters': [
      (bad) => field(`style="width:250px" maxlength="${bad ? 20 : 22}"`),
      fill(IBAN.slice(0, 22)),
      /does not show/,
    ],
    'the start of a long text': [
      (bad) => field('style="width:130px"', dropKey(bad ? 2 : -1)),
      fill(IBAN),
      /does not show/,
    ],
    'the middle of a long text': [
      (bad) => field('style="width:130px"', dropKey(bad ? 17 : -1)),
      fill(IBAN),
      /does not show/,
    ],
    'a space': [(bad) => field('', dropKey(bad ? 4 : -1)), fill('Acme Limited'), /does not show/],
    'a longer option': [
      (bad) => plans(bad ? 'this.selectedIndex = 0' : ''),
      [{ select: { target: 'Plan', option: 'Business' }, still: 'Billing' }],
      /does not show "Business"/,
    ],
    'an option that reverts': [
      (bad) => plans(bad ? 'setTimeout(() => (this.selectedIndex = 0), 350)' : ''),
      [{ select: { target: 'Plan', option: 'Starter' }, still: 'Billing' }],
      /does not show "Starter"/,
    ],
  },
};

test.each(Object.keys(KINDS))('%s', { timeout: 480_000 }, (kind) => runTwins(KINDS[kind]));

test('after a reload, the old page is no evidence, also if the new one never comes', async () => {
  const visits = {};
  const url = await serve(({ path }, response) => {
    const [, stores, delayMs] = path.split('/');
    const isReload = (visits[path] = (visits[path] ?? 0) + 1) > 1;
    const html = `<title>Shop</title><body style="font:16px Liberation Sans;margin:80px 300px"><h1>Order 62</h1><p>Customer: Acme Limited</p>
      <button style="font:inherit" onclick="s.textContent = 'Status: Shipped'">Submit</button><p id=s>Status: ${isReload && stores === 'yes' ? 'Shipped' : 'Draft'}`;
    if (!isReload || delayMs !== 'never')
      setTimeout(() => response.setHeader('content-type', 'text/html').end(html), isReload ? +delayMs : 0);
  });
  const paths = ['no/2500', 'no/never', 'yes/2500', 'yes/0'];
  const steps = (path) => [
    { open: `${url}/${path}`, see: 'Order 62', timeout: '60s' },
    { click: 'Submit', appears: 'Shipped' },
    { press: 'mod+r', see: 'Shipped' },
    ...(path === 'yes/0' ? ['f5', 'mod+r', 'mod+r'].map((press) => ({ press, see: 'Shipped' })) : []),
  ];
  const tests = Object.fromEntries(paths.map((path) => [path, steps(path)]));
  const run = await makeProject({
    'a.suite.yaml': suiteFor(url, tests, { before: [], timeout: '6s' }),
  }).run();
  expect(run.statuses, run.output).toEqual(['failed', 'failed', 'passed', 'passed']);
  expect(run.errors[1].message).toMatch(/The old page is still on screen .* still loading/);
});

test('a page that asks before it is left does not take the keys of the next one', async () => {
  const app = await startApp(field('autofocus', `onbeforeunload = (event) => event.preventDefault()`));
  const steps = (text) => [
    { open: app.url, see: 'Payee', timeout: '60s' },
    { type: text, appears: text },
  ];
  const tests = { first: steps('Acme'), second: steps('Globex'), third: steps('Initech') };
  const run = await makeProject({ 'a.suite.yaml': suiteFor(app.url, tests, { before: [] }) }).run();
  expect(run.statuses, run.output).toEqual(['passed', 'passed', 'passed']);
});

test('without strict, a name in the address of a page from a file warns, and one on the page does not', async () => {
  const html = (shows) =>
    `<body style="font:16px Liberation Sans;margin:80px 300px"><h1>Customers</h1><p id="s"></p>
    <button style="font:inherit" onclick="location.hash = '/customers/Zebulon'; s.textContent = '${shows}'">Submit</button>`;
  const steps = (open) => [
    { open, timeout: '60s' },
    { click: 'Submit', appears: 'Zebulon' },
  ];
  const suite = suiteFor(
    '',
    { broken: steps('broken.html'), healthy: steps('healthy.html') },
    { before: [], strict: false },
  );
  const run = await makeProject({
    'a.suite.yaml': suite,
    'broken.html': html('Try again'),
    'healthy.html': html('Zebulon'),
  }).run();
  expect(
    run.results.tests.map(({ attempts }) => attempts[0].steps[1].warnings),
    run.output,
  ).toEqual([[expect.stringContaining('only part of an address')], []]);
});
