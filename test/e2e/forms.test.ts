// Forms, lists and tables as apps really have them. What the page records is the judge, and each has a broken twin.
import sharp from 'sharp';
import { test } from 'vitest';
import { runTwins } from '../support/twins.ts';

const form = (fields, stores, script = '') =>
  `<h1>Order 4711</h1>${fields}<p><button onclick="record(${stores}); $('s').textContent = 'Order stored'">Submit</button></p>
  <p id="s"></p><script>${script}</script>`;
const SUBMIT = { click: 'Submit', appears: 'Order stored' };
const fill = (target, text) => ({ fill: { target, text } });
const select = (target, option) => ({ select: { target, option } });
const numbered = (name, count) => Array.from({ length: count }, (_, at) => `${name} ${101 + at}`);
const filler = (count) =>
  numbered('Clause', count)
    .map((text) => `<p>${text}</p>`)
    .join('');
const SWITCH = `<style>.switch { appearance: none; width: 40px; height: 22px; padding: 0; border: 0; border-radius: 11px; float: right;
  margin: 0; background: radial-gradient(circle at 11px, #fff 8px, #bbb 9px) }
  .switch:checked { background: radial-gradient(circle at 29px, #fff 8px, #16c 9px) }</style>`;
const toggle = (label, attributes = '', type = 'checkbox') =>
  `<p><label><input type="${type}" style="display:inline;width:auto" ${attributes}> ${label}</label></p>`;

/** A list of its own making, which may have a search field. */
const customList = (items, { search = false, bad = false }) =>
  form(
    `Depot<div id="c" tabindex="0" style="width:300px;padding:9px;border:1px solid #99a;background:#fff">Choose one</div>
    <div id="l" hidden style="position:absolute;width:318px;border:1px solid #99a;background:#fff">
    ${search ? '<input id="q" style="width:270px;margin:8px">' : ''}<div id="o" style="max-height:170px;overflow:auto"></div></div>`,
    "$('c').textContent",
    `const list = (text) => ($('o').innerHTML = ${JSON.stringify(items)}.filter((each) => each.includes(text))
      .slice(0, ${search ? 5 : 99}).map((each) => '<div style="padding:7px 9px">' + each + '</div>').join(''));
    $('c').onclick = () => (list(''), ($('l').hidden = false), $('q')?.focus());
    $('l').oninput = () => setTimeout(() => list($('q').value), 300);
    $('o').onclick = ({ target }) => (($('l').hidden = true), ($('c').textContent = (${bad} ? $('o').firstChild : target).textContent + (${bad} ? ' East' : '')));`,
  );

const people = (rows) =>
  `<style>th, td { border-bottom: 1px solid #ccd; padding: 8px 40px 8px 4px; text-align: left } td input { width: auto }</style>
  <table style="border-collapse:collapse"><tr><th><th>Name<th>Team<th>Phone<th>Hours</tr>${rows
    .map(
      ([name, ...cells]) =>
        `<tr><td><input type="checkbox" id="${name}"><td>${name}${cells.map((cell) => `<td>${cell}`).join('')}`,
    )
    .join('')}</table>`;
const staff = ({ phone = '', hours = '37.5', team = 'Sales' } = {}) =>
  people([
    ['Olga', 'Sales', '5550134', '40'],
    ['Frank', team, phone, hours],
    ['Mei', 'Support', '5550188', '12'],
  ]);

const badge = (
  colour,
) => `<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24"><rect width="24" height="24" fill="#fff"/>
  <path d="M4 4h16v6h-10v10h-6z" fill="${colour}"/></svg>`;

const KINDS = {
  fill: {
    'a field whose focus opens a dialog a moment later': [
      (bad) =>
        form(
          `Customer<input id="c" onfocus="if (${bad}) setTimeout(() => $('d').showModal(), 70)"><dialog id="d" style="margin-top:60px;width:700px;height:300px">Passphrase<input></dialog>`,
          "$('c').value",
        ),
      [fill('Customer', 'Ada Lovelace'), SUBMIT],
      /does not take the focus|does not show|behind a dialog/,
      { stores: 'Ada Lovelace' },
    ],
    'a field that does not take the focus': [
      (bad) =>
        form(
          `Payee<input id="a" value="Acme" autofocus>Reference<input id="b" ${bad ? 'onmousedown="return false"' : ''}>`,
          "$('a').value + $('b').value",
          `$('a').oninput = () => $('a').value.includes('Acme') || record('wiped')`,
        ),
      [fill('Reference', 'March'), SUBMIT],
      /does not take the focus, so its text was not typed/,
      { stores: 'AcmeMarch' },
    ],
    'a form in which select-all is a command': [
      (bad) =>
        form(
          `Payee<input id="i" value="${bad ? 'Globex' : ''}"><dialog id="d" style="width:700px;height:500px">New payee<input oninput="record('wrong field')"></dialog>`,
          "$('i').value",
          `onkeydown = (event) => { if (event.ctrlKey && event.key === 'a') event.preventDefault(), $('d').showModal() }`,
        ),
      [fill('Payee', 'Acme'), SUBMIT],
      /select all did something else here/,
      { stores: 'Acme' },
    ],
    'a blank field with a block for a caret, in such a form': [
      (bad) =>
        form(
          `Payee<input id="i" value="${bad ? 'H' : ''}" style="caret-color:transparent"><style>#i:placeholder-shown { background: linear-gradient(#000, #000) 8px center / 7px 16px no-repeat #fff }</style><dialog id="d" style="width:700px;height:500px">New payee</dialog>`,
          "$('i').value",
          `$('i').placeholder = ' '; onkeydown = (event) => { if (event.ctrlKey && event.key === 'a') event.preventDefault(), $('d').showModal() }`,
        ),
      [fill('Payee', 'Acme'), SUBMIT],
      /select all did something else here/,
      { stores: 'Acme' },
    ],
    'a placeholder that goes with the focus, in such a form': [
      (bad) =>
        form(
          `Payee<input id="i" value="${bad ? 'Globex' : ''}" placeholder="Full name"><style>::placeholder { color: #444 } :focus::placeholder { color: transparent }</style><dialog id="d" style="width:700px;height:500px">New payee</dialog>`,
          "$('i').value",
          `onkeydown = (event) => { if (event.ctrlKey && event.key === 'a') event.preventDefault(), $('d').showModal() }`,
        ),
      [fill('Payee', 'Acme'), SUBMIT],
      /select all did something else here/,
      { stores: 'Acme' },
    ],
    'faint text behind a black caret, which is no blank field': [
      (bad) =>
        form(
          `Payee<input id="i" value="Globex" style="color:#bbb;caret-color:#000" ${bad ? 'maxlength=3' : ''}>`,
          "$('i').value",
        ),
      [fill('Payee', 'Acme'), SUBMIT],
      /does not show "Acme"/,
      { stores: 'Acme' },
    ],
    'a checkbox whose label goes when it is clicked, above a ticked twin': [
      (bad) =>
        form(
          toggle('<span id="l">Insured</span>', `id="c" onclick="$('l').style.opacity = 0; return ${!bad}"`) +
            toggle('Insured', 'checked'),
          "$('c').checked",
        ),
      [{ check: { label: 'Insured', nth: 1 } }, SUBMIT],
      /was clicked, but it is unchecked/,
      { stores: true },
    ],
    'a mask that adds its own punctuation': [
      (bad) =>
        form(
          'Phone<input id="i">',
          "$('i').value",
          `$('i').oninput = () => ($('i').value = $('i').value.replace(/\\D/g, '').slice(0, ${bad ? 9 : 10}).replace(/(...)(...)(.+)/, '($1) $2-$3'))`,
        ),
      [fill('Phone', '5552034867'), SUBMIT],
      /does not show "5552034867"/,
      { stores: '(555) 203-4867' },
    ],
    'a mask that makes another amount': [
      (bad) =>
        form(
          'Amount<input id="i">',
          "$('i').value",
          `$('i').oninput = () => ($('i').value = $('i').value.replace(/\\D/g, '').replace(/(.+)(.{${bad ? 2 : 3}})/, '$1${bad ? '.' : ','}$2'))`,
        ),
      [fill('Amount', '6450'), SUBMIT],
      /does not show "6450". It holds "64.50"/,
      { stores: '6,450' },
    ],
    "the browser's date and time fields": [
      (bad) =>
        form(
          'Pickup date<input id="d" type="date" value="2026-11-05">Pickup time<input id="t" type="time">',
          "$('d').value + ' ' + $('t').value",
          `$('d').onchange = () => ${bad} && $('d').value === '2027-03-18' && ($('d').value = '2027-03-19')`,
        ),
      [fill('Pickup date', '03/18/2027'), fill('Pickup time', '02:30 PM'), SUBMIT],
      /does not show "03\/18\/2027"/,
      { stores: '2027-03-18 14:30' },
    ],
    'suggestions that cover the next field': [
      (bad) =>
        form(
          `Town<input id="a" type="text"><div id="l" hidden style="position:absolute;margin-top:-6px;width:348px;border:1px solid #99a;background:#fff">
          ${['Portsmouth', 'Porto Alegre', 'Portofino'].map((town) => `<p style="margin:12px" onclick="record('picked')">${town}</p>`).join('')}</div>Street<input id="b">`,
          "$('a').value + ', ' + $('b').value",
          `$('a').oninput = () => ($('l').hidden = false);
          $('a').onkeydown = ({ key }) => void (key === 'Escape' && (($('l').hidden = true), ${bad} && ($('a').value = '')))`,
        ),
      [fill('Town', 'Port'), fill('Street', 'Quay Lane'), SUBMIT],
      /Escape changed the field/,
      { stores: 'Port, Quay Lane' },
    ],
    'several lines': [
      (bad) =>
        form(
          `Notes<br>${bad ? '<input id="i">' : '<textarea id="i" rows="4" cols="40" style="font:inherit">Old words</textarea>'}`,
          "$('i').value",
        ),
      [fill('Notes', 'Ring twice\nLeave it with the porter'), SUBMIT],
      /this field has one line/,
      { stores: 'Ring twice\nLeave it with the porter' },
    ],
  },
  'select and check': {
    'a long native list, right after its label': [
      (bad) =>
        form(
          `<label>Depot <select id="i" style="font:inherit">${numbered('Depot', bad ? 40 : 60)
            .map((each) => `<option>${each}`)
            .join('')}</select></label>`,
          "$('i').value",
        ),
      [select('Depot', 'Depot 152'), SUBMIT],
      /No menu or list shows the item "Depot 152"/,
      { stores: 'Depot 152' },
    ],
    'a list that its own choice moves': [
      (bad) =>
        form(
          `<div id="more" hidden>${filler(2)}</div>Depot<br><select id="i" style="font:inherit;padding:8px"
          onchange="$('more').hidden = false; if (${bad}) this.selectedIndex = 0"><option>North<option>South</select>`,
          "$('i').value",
        ),
      [select('Depot', 'South'), SUBMIT],
      /does not show "South"/,
      { stores: 'South' },
    ],
    'a list that leaves the pointer on a field whose tooltip covers it': [
      (bad) =>
        form(
          `<style>#t { display: none; position: absolute; bottom: 100%; padding: 14px; background: #111; color: #fff } #a:hover #t { display: block }</style>
          Depot<br><select id="i" style="font:inherit;padding:8px;width:260px" onchange="if (${bad}) this.selectedIndex = 0"><option>North<option>South</select>
          <div id="a" style="position:relative;width:400px;height:90px"><span id="t">Sums are allowed in this field</span>Amount<input></div>`,
          "$('i').value",
        ),
      [select('Depot', 'South'), SUBMIT],
      /does not show "South". It reads "North"/,
      { stores: 'South' },
    ],
    'a list that has to be scrolled': [
      (bad) => customList(numbered('Bay', 24), { bad }),
      [select('Depot', 'Bay 119'), SUBMIT],
      /does not show "Bay 119"/,
      { stores: 'Bay 119' },
    ],
    'a list that has to be searched': [
      (bad) => customList(numbered('Bay', 60), { search: true, bad }),
      [select('Depot', 'Bay 147'), SUBMIT],
      /does not show "Bay 147"/,
      { stores: 'Bay 147' },
    ],
    'checkboxes, radio buttons and a switch at the end of its row': [
      (bad) =>
        form(
          `${SWITCH}${toggle('Gift wrap', 'checked')}${toggle('Insured', 'checked')}${toggle('Parcel', 'name="r" checked', 'radio')}${toggle('Freight', 'name="r"', 'radio')}
          <p>Weekly digest<input type="checkbox" class="switch" onchange="setTimeout(() => (this.checked &&= ${!bad}), 400)"></p>`,
          "[...document.querySelectorAll('input')].map((each) => +each.checked).join('')",
        ),
      [
        { check: 'Gift wrap' },
        { uncheck: 'Insured' },
        { check: 'Freight', unchecked: 'Parcel' },
        { check: 'Weekly digest' },
        SUBMIT,
      ],
      /The switch at .* was clicked, but it is unchecked/,
      { stores: '10011' },
    ],
    'a mixed checkbox, which one click may clear': [
      (bad) =>
        form(
          toggle('All pages', `id="c" checked ${bad ? 'onclick="setTimeout(() => (this.checked = false))"' : ''}`),
          "$('c').checked",
          "$('c').indeterminate = true",
        ),
      [{ check: 'All pages' }, SUBMIT],
      /was clicked, but it is unchecked/,
      { stores: true },
    ],
    'a range, with Shift': [
      (bad) =>
        form(
          ['Agenda', 'Budget', 'Handbook']
            .map(
              (name) =>
                `<p onclick="if (event.shiftKey && ${!bad}) $('r').textContent = 'Range up to ${name}'" style="user-select:none">${name}</p>`,
            )
            .join('') + '<p id="r"></p>',
          1,
        ),
      [{ click: 'Agenda' }, { click: 'Handbook', modifiers: ['shift'], appears: 'Range up to Handbook' }],
      /did not hold/,
    ],
  },
  scrolling: {
    'below the fold, under a sticky header': [
      (bad) =>
        form(
          `<div style="position:sticky;top:0;height:110px;background:#dde">Terms of sale</div>${filler(45)}${bad ? '' : 'Initials<input id="i">'}${filler(3)}`,
          "$('i').value",
        ),
      [fill('Initials', 'HV'), SUBMIT],
      /No such text on screen after 4 s, nor by scrolling/,
      { stores: 'HV' },
    ],
    'past a label that only contains the wanted one': [
      (bad) =>
        form(
          `Name of the bank<input id="a">${filler(22)}Name<input id="b" ${bad ? 'maxlength="3"' : ''}>`,
          "$('a').value + '/' + $('b').value",
        ),
      [fill('Name', 'Harriet'), SUBMIT],
      /does not show "Harriet"/,
      { stores: '/Harriet' },
    ],
    'in a pane beside the page': [
      (
        bad,
      ) => `<nav style="position:fixed;left:20px;top:60px;width:200px;height:220px;overflow:auto;border:1px solid #99a;padding:0 12px">
        ${numbered('Folder', bad ? 12 : 22)
          .map((name) => `<p onclick="record('${name}'); $('s').textContent = 'Folder opened'">${name}</p>`)
          .join('')}</nav><h1>Mail</h1><p id="s"></p>`,
      [{ click: 'Folder 119', appears: 'Folder opened' }],
      /nor by scrolling/,
      { stores: 'Folder 119' },
    ],
    'a page that is too busy for the first turns of the wheel': [
      (bad) =>
        form(
          filler(40),
          "'sent'",
          `let since; addEventListener('wheel', (event) => (${bad} || Date.now() - (since ??= Date.now()) < 4000) && event.preventDefault(), { passive: false })`,
        ),
      [{ ...SUBMIT, timeout: '10s' }],
      /No such text on screen/,
      { stores: 'sent' },
    ],
    'with autoScroll off': [
      (bad) => form(filler(bad ? 30 : 3), 7),
      [{ ...SUBMIT, autoScroll: false }],
      /after 4 s\./,
      { stores: 7 },
    ],
    'which makes no text appear': [
      (bad) =>
        `${filler(30)}<p id="s" ${bad ? '' : 'hidden'}>Order confirmed</p>${toggle('Confirm', `onchange="$('s').hidden = false"`)}${filler(2)}`,
      [{ check: 'Confirm', appears: 'Order confirmed' }],
      /it was there before the action/,
    ],
  },
  checks: {
    'a checkbox in its row': [
      (bad) => `${staff()}<script>$('${bad ? 'Mei' : 'Frank'}').checked = true</script>`,
      [{ checked: { role: 'checkbox', row: 'Frank' } }],
      /The checkbox at .* is unchecked/,
    ],
    'a cell': [
      (bad) => staff({ hours: bad ? '37.55' : '37.5' }),
      [{ value: { target: { row: 'Frank', column: 'Hours' }, is: '37.5' } }],
      /It reads "37.55"/,
    ],
    'a cell whose currency stands apart': [
      (bad) => staff({ hours: bad ? '$ 800.00' : '$ 500.00' }),
      [{ value: { target: { row: 'Frank', column: 'Hours' }, is: '$ 500.00' } }],
      /It reads "\$ ?800.00"/,
    ],
    'an empty cell': [
      (bad) => staff({ phone: bad ? '7' : '' }),
      [{ value: { target: { row: 'Frank', column: 'Phone' }, is: '' } }],
      /It reads|not empty/,
    ],
    'a placeholder, which is no value': [
      (bad) => form(`Payee<input ${bad ? 'placeholder' : 'value'}="Acme Limited">`, 1),
      [{ value: { target: 'Payee', is: 'Acme Limited' } }],
      /could be a placeholder/,
    ],
    'a value with more after it': [
      (bad) => form(`Payee<input value="Acme${bad ? ' Labs' : ''}">`, 1),
      [{ value: { target: 'Payee', is: 'Acme' } }],
      /It reads "Acme Labs"/,
    ],
    'a button that wakes up': [
      (bad) =>
        `<h1>Terms of sale</h1>${toggle('I agree to these', `onchange="$('b').disabled = ${bad}"`)}<button id="b" disabled>Continue</button>`,
      [{ disabled: 'Continue' }, { check: 'I agree to these', enabled: 'Continue' }],
      /is disabled/,
    ],
    'a count': [
      (bad) => staff({ team: bad ? 'Support' : 'Sales' }),
      [{ see: { text: 'Sales', count: 2 } }],
      /It counts 1/,
    ],
    'a pattern': [
      (bad) =>
        `<h1>Thank you</h1><p>Your receipt is number ${bad ? 'undefined' : '48213'}</p><p>Keep it for your records</p>`,
      [{ see: { matches: 'receipt is number \\d{5}' }, notSee: { matches: 'undefined|NaN' } }],
      /did not hold/,
    ],
    'a pattern that must be absent': [
      (bad) => `<h1>Thank you</h1><p>Your total is ${bad ? 'NaN' : '48'} euros</p><p>Keep this for your records</p>`,
      [{ see: 'Thank you', notSee: { matches: 'undefined|NaN' } }],
      /It is on screen/,
    ],
    'a picture': [
      (bad) => `<h1>Status</h1><p style="margin:20px">${badge(bad ? '#c22' : '#2a4')}</p>`,
      [{ see: { image: 'good.png' } }],
      /did not hold/,
    ],
    'an assertion': [
      (bad) => staff({ hours: bad ? '9' : '37.50' }),
      [
        {
          extract: { hours: { type: 'number', row: 'Frank', column: 'Hours' } },
          assert: { that: '${hours}', atLeast: 10, equals: 37.5 },
        },
      ],
      /does not hold.\nIt is "9"/,
    ],
  },
};

test.each(Object.keys(KINDS))('%s', { timeout: 600_000 }, async (kind) =>
  runTwins(KINDS[kind], {
    'good.png': await sharp(Buffer.from(badge('#2a4')))
      .png()
      .toBuffer(),
  }),
);
