// What must be right with no setting. Each kind of fault has a healthy twin that must stay green.
import { test } from 'vitest';
import { runTwins } from '../support/twins.ts';

const FOOT = '<p id="s"></p><p>Questions go to the front desk</p><p>Parcels leave at noon</p>';
const page = (body, script = '') =>
  `<h1>Depot</h1>${body}${FOOT}<script>const say = (text) => ($('s').innerHTML = text); ${script}</script>`;
const acts = (name) => `onclick="record('${name}'); say('All done')"`;
const DONE = { appears: 'All done' };
const GO = '<p><button onclick="go()">Submit</button></p>';
const submit = (checks) => [{ click: 'Submit', ...checks }];
const rows = (names, style = '') =>
  `<table id="t" style="border-collapse:collapse">${names
    .map(
      (name) =>
        `<tr style="border-bottom:1px solid #ccc"><td style="${style}">${name}<td><button ${acts(name)}>Close</button>`,
    )
    .join('')}</table>`;
const LIST = `<div id="l"><table>${['Alder Mill', 'Birch Works', 'Cedar House']
  .map((name) => `<tr id="${name[0]}"><td>${name}<td><button onclick="go()">Remove</button>`)
  .join('')}</table></div>`;
const REMOVE = [{ click: { text: 'Remove', row: 'Birch Works' }, notSee: 'Birch Works' }];
const DIALOG = 'width:420px;height:260px;margin:60px 0 0 270px';
const PART = /only as part of a longer one.*exact: false/s;

/** By name: the page, as a function of whether it is broken; the steps; what the failure says; and more keys. */
const KINDS = {
  'a target is a whole text': {
    'a button with a count': [
      (bad) => page(`<button ${acts('pressed')}>${bad ? 'Archive all' : 'Archive (3)'}</button>`),
      [{ click: 'Archive', ...DONE }],
      PART,
      { stores: 'pressed' },
    ],
    'a link in a sentence': [
      (bad) =>
        page(`<p ${acts('pressed')}>Please read the ${bad ? 'terms' : '<a href="#">terms</a>'} before you order</p>`),
      [{ click: 'terms', ...DONE }],
      PART,
      { stores: 'pressed' },
    ],
    'a name that wraps in its cell': [
      (bad) => page(rows([bad ? 'Acme Holdings' : 'Acme', 'Birch', 'Cedar'], 'width:70px;padding-right:10px')),
      [{ click: { text: 'Close', row: 'Acme' }, ...DONE }],
      /The "row" text "Acme" is not on screen/,
      { stores: 'Acme' },
    ],
    'the row of a check': [
      (bad) => page(rows([bad ? 'Berth 147' : 'Berth', 'Birch'])),
      [{ see: { text: 'Close', row: 'Berth' } }],
      PART,
    ],
    'a label with an asterisk': [
      (bad) => page(`<label>${bad ? 'Name of the firm' : 'Name *'} <input></label>`),
      [{ fill: { target: 'Name', text: 'Olga' }, value: { target: 'Name', is: 'Olga' } }],
      PART,
    ],
  },
  'a greyed-out control is never clicked': {
    'a button that only looks disabled': [
      (bad) =>
        page(
          `<button id="b" style="opacity:.35" ${acts('pressed')}>Pay now</button>`,
          bad ? '' : "setTimeout(() => ($('b').style.opacity = 1), 1500)",
        ),
      [{ click: 'Pay now', ...DONE }],
      /still greyed out.*pale: true/s,
      { stores: 'pressed' },
    ],
    'a pale item that lights up under the pointer': [
      (bad) =>
        page(
          `<style>b{font-weight:400;color:#aaa} b:hover{color:${bad ? '#aaa' : '#111'}}</style><b ${acts('pressed')}>Settings</b>`,
        ),
      [{ click: 'Settings', ...DONE }],
      /still greyed out/,
      { stores: 'pressed' },
    ],
  },
  'a text means what it says': {
    'a negation': [
      (bad) => page(GO, `const go = () => say('The order ${bad ? 'could not be' : 'has been'} saved')`),
      submit({ see: 'saved' }),
      /follows a negation/,
    ],
    'a negation that goes': [
      (bad) => page(GO, `say('Not Paid'); const go = () => say('${bad ? 'Not Paid yet' : 'Paid'}')`),
      submit({ appears: 'Paid' }),
      /follows a negation/,
    ],
    'an amount in brackets': [
      (bad) => page(`<label>Balance <input value="${bad ? '(1,204.50)' : '1,204.50'}"></label>`),
      [{ value: { target: 'Balance', is: '1,204.50' } }],
      /It reads "\(1,204.50\)"/,
    ],
    'a number of the next column': [
      (bad) =>
        page(
          `<style>td,th{text-align:right;padding:3px 5px}</style><table><tr><th>Item<th>In<th>Out<tr><td>Bolts<td>7<td>31<tr><td>Nuts<td>${bad ? '<td>12' : '12<td>'}</table>`,
        ),
      [{ see: { text: '12', row: 'Nuts', column: 'In' } }],
      /did not hold/,
    ],
    'a number of a column with no heading': [
      (bad) =>
        page(
          `<style>td,th{text-align:right;padding:3px 12px}</style><table><tr><th>Item<th>Stock<th><tr><td>Bolts<td>70<td>31<tr><td>Nuts<td>${bad ? '<td>12' : '12<td>'}</table>`,
        ),
      [{ see: { text: '12', row: 'Nuts', column: 'Stock' } }],
      /did not hold/,
    ],
  },
  'empty means no ink': {
    'a chip in a cell': [
      (bad) =>
        page(
          `<style>body{background:#1e1f22;color:#eee}td,th{padding:16px 60px 16px 0;text-align:left}</style><table><tr><th>Name<th>Value<th>Owner<tr><td>limit<td>${bad ? '<span style="background:#111;color:#e9a23b;font:12px monospace;padding:3px 4px;border-radius:4px">50</span>' : ''}<td>Olga</table>`,
        ),
      [{ value: { target: { row: 'limit', column: 'Value' }, is: '' } }],
      /It reads|It is not empty/,
    ],
    'a field that was disabled from the start': [
      (bad) =>
        page(
          `<label>Voucher <input ${bad ? 'disabled style="color:#999" value' : 'placeholder'}="Spring offer"></label><label>Town <input value="Porto"></label>`,
        ),
      [{ value: { target: 'Voucher', is: '' } }],
      /could be a placeholder|It reads/,
    ],
  },
  'a text has gone only if its place shows something else': {
    'a skeleton that stays': [
      (bad) =>
        page(
          LIST,
          `const go = () => ${bad} ? ($('l').innerHTML = '<div style="height:18px;width:300px;margin:22px 0;background:#e2e4e8;border-radius:4px"></div>'.repeat(3)) : $('B').remove()`,
        ),
      [{ ...REMOVE[0], still: 'Depot' }],
      /Blank bars/,
    ],
    'a list that is blank while it loads': [
      (bad) =>
        page(
          LIST,
          `const go = () => { $('l').hidden = true; setTimeout(() => { $('l').hidden = false; if (!${bad}) $('B').remove() }, 2000) }`,
        ),
      REMOVE,
      /It is on screen/,
    ],
    'an error in another language': [
      (bad) =>
        page(
          LIST,
          `const go = () => ($('l').innerHTML = ${bad} ? '<h2>Jotain meni pieleen</h2><p>Kokeile hetken kuluttua uudelleen' : '<p>No suppliers yet')`,
        ),
      REMOVE,
      /Jotain meni pieleen", which may be an error/,
    ],
    'a small panel over it': [
      (bad) =>
        page(
          LIST,
          `const go = () => { const { x, y } = $('B').getBoundingClientRect(); if (${bad}) document.body.insertAdjacentHTML('beforeend', '<div style="position:fixed;left:' + (x - 4) + 'px;top:' + (y + 6) + 'px;width:90px;padding:10px;background:#333;color:#fff">Noted</div>'); else $('B').remove() }`,
        ),
      REMOVE,
      /Something covers/,
    ],
    'a button that moves up into its place': [
      (bad) => page(`<p id="e">Sweep the yard</p>${GO}`, `const go = () => ${bad} || $('e').remove()`),
      submit({ notSee: 'Sweep the yard' }),
      /It is on screen/,
    ],
  },
  'a text is new only if it was not there': {
    'under a dialog that was open for several steps': [
      (bad) =>
        page(
          `<p id="m">${bad ? 'Changes stored' : '&nbsp;'}</p><button onclick="$('d').showModal()">Edit</button><dialog id="d" style="${DIALOG}"><label>Name <input value="a"></label><label>Town <input value="b"></label><label>Street <input value="c"></label><button onclick="go()">Submit</button></dialog>`,
          `const go = () => { $('d').close(); $('m').textContent = 'Changes stored' }`,
        ),
      [
        { click: 'Edit', appears: 'Town' },
        ...['Name', 'Town', 'Street'].map((target) => ({ fill: { target, text: 'Olga' } })),
        ...submit({ appears: 'Changes stored' }),
      ],
      /it was there before the action/,
    ],
    'a name that is typed into a dialog and then listed': [
      (bad) =>
        page(
          `<p>Alder Mill</p><p id="m"></p><button onclick="$('d').showModal()">Add</button><dialog id="d" style="${DIALOG}"><p id="e"></p><label>Name <input id="n"></label><button onclick="go()">Submit</button></dialog>`,
          `const go = () => { if (${bad}) return ($('e').textContent = 'Try later'); $('d').close(); $('m').textContent = $('n').value }`,
        ),
      [
        { click: 'Add', appears: 'Name' },
        { fill: { target: 'Name', text: 'Birch Works' } },
        ...submit({ appears: 'Birch Works' }),
      ],
      /it was there before the action/,
    ],
    'a name that is changed in place': [
      (bad) =>
        page(
          `<div id="m"><input id="n" autofocus style="margin:0"></div>${GO}`,
          `const go = () => ${bad} || ($('m').innerHTML = '<p style="margin:0;padding:9px 15px">' + $('n').value)`,
        ),
      [{ type: 'Birch Works' }, ...submit({ see: 'Birch Works' })],
      /held before the action too/,
    ],
    'a row that is made from a form': [
      (bad) =>
        page(
          `<table id="t"><tr><td>Alder Mill<td>Pending</table><table><tr id="f"><td><input id="n" autofocus style="width:140px"><td>Pending</table>${GO}`,
          `const go = () => { if (${bad}) return; $('t').insertRow().innerHTML = '<td>' + $('n').value + '<td>Pending'; $('n').value = '' }`,
        ),
      [{ type: 'Birch Works' }, ...submit({ see: { text: 'Pending', row: 'Birch Works' } })],
      /held before the action too/,
    ],
    'a ticked row that moves': [
      (bad) =>
        page(
          `<div id="l">${['Sweep the yard', 'Oil the saw', 'Count the planks'].map((task) => `<p><label><input type="checkbox" style="display:inline;width:auto" onchange="go(this)"> ${task}</label></p>`).join('')}</div>`,
          `const go = (box) => { const row = box.closest('p'); if (${bad}) { box.checked = false; row.nextSibling.querySelector('input').checked = true } row.style.color = '#888'; if (!${bad}) row.style.textDecoration = 'line-through'; $('l').append(row) }`,
        ),
      [{ check: 'Sweep the yard', still: 'Oil the saw' }],
      /was clicked, but it is unchecked/,
    ],
  },
};

test.each(Object.entries(KINDS))('%s', (_, cases) => runTwins(cases));
