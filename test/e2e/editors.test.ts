// Controls that are no plain field or list. What the page records is the judge, and each has a broken twin.
import { expect, test } from 'vitest';
import { startApp } from '../support/app.ts';
import { makeProject } from '../support/project.ts';
import { runTwins } from '../support/twins.ts';

const form = (fields, stores, script = '') =>
  `<h1>Order 4711</h1>${fields}<p><button onclick="record(${stores}); $('s').textContent = 'Order stored'">Submit</button></p>
  <p id="s"></p><script>${script}</script>`;
const SUBMIT = { click: 'Submit', appears: 'Order stored' };
const fill = (target, text) => ({ fill: { target, text } });
const LONG =
  'Deliver to the north gate, ring twice & wait; the Yard closes at 18:00 (Fridays 15:00), so call AHEAD of time!';
const CODE = 'if (late) {\n  warn("now");\n}';

const codeBoxes = (bad, { value = '', onFull = '' } = {}) =>
  form(
    `<p style="margin-bottom:4px">Security code</p><div id="b"></div>`,
    "[...$('b').children].map((each) => each.value).join('')",
    `for (let at = 0; at < 6; at++) {
      const box = $('b').appendChild(Object.assign(document.createElement('input'), { maxLength: 1, value: '${value}'[at] ?? '' }));
      box.style = 'display:inline;width:42px;height:46px;padding:0;text-align:center;font-size:20px';
      box.oninput = () => { if (box.value && !(${bad} && at === 2)) box.nextSibling?.focus(); if (at === 5 && box.value) { ${onFull} } };
    }`,
  );

const editor = (content, script) =>
  form(
    `<p style="margin-bottom:4px">Description</p><div style="border:1px solid #bbb;width:520px;background:#fff">
    <div style="border-bottom:1px solid #bbb;padding:6px 10px;word-spacing:16px;background:#f0f0f0" onclick="record('toolbar')"><b>B</b> <i>I</i> Link Quote</div>
    <div id="e" contenteditable spellcheck="false" style="min-height:110px;padding:10px;outline:0;white-space:pre-wrap">${content}</div></div>`,
    "$('e').innerText.trimEnd()",
    script,
  );

const CLOSES_BRACKETS = `$('e').onbeforeinput = ({ data, inputType }) => {
  const closer = inputType === 'insertText' && { '(': ')', '{': '}' }[data];
  if (closer) setTimeout(() => (document.execCommand('insertText', false, closer), getSelection().modify('move', 'backward', 'character')));
};`;

const grid = (opensOn, bad) =>
  form(
    `<style>th, td { border: 1px solid #ccd; padding: 8px; width: 130px; text-align: left } td input { width: 120px; margin: 0; padding: 0 }</style>
    <table id="t" style="border-collapse:collapse"><tr><th>Part<th>Shelf<tr><td>Hinge<td>North<tr><td>Bracket<td id="c">South<tr><td>Caster<td>West</table>`,
    "$('t').innerText.replace(/\\s+/g, ' ')",
    `onkeydown = ({ key, target }) => void (key === 'Delete' && target.tagName !== 'INPUT' && record('row deleted'));
    $('t').${opensOn} = ({ target: cell }) => {
      if (cell.tagName !== 'TD') return;
      const field = Object.assign(document.createElement('input'), { value: cell.textContent });
      field.onkeydown = ({ key }) => void (key === 'Enter' && (cell.textContent = ${bad} ? 'South' : field.value));
      cell.replaceChildren(field);
      field.select();
    };`,
  );

const chips = ({
  chosen = ['Sanded'],
  staysOpen = false,
  hasCrosses = true,
  adds = '[...got, name]',
  removes = 'got.filter((each) => each !== name)',
}) =>
  form(
    `<style>#x { display: flex; gap: 6px; align-items: center; width: 420px; min-height: 38px; padding: 0 8px; border: 1px solid #aaa; border-radius: 4px; background: #fff }
    .chip { background: #e4e4e4; border-radius: 3px; padding: 2px 8px; font-size: 13px } #m { position: absolute; width: 436px; background: #fff; box-shadow: 0 2px 8px #0005 } #m div { padding: 7px 12px }</style>
    <p style="margin-bottom:4px">Finishes</p><div id="x" onclick="$('m').hidden = !$('m').hidden"></div><div id="m" hidden></div>`,
    'got.join()',
    `let got = ${JSON.stringify(chosen)};
    const toggle = (name) => { got = got.includes(name) ? ${removes} : ${adds}; draw(); };
    const draw = () => {
      const shown = ${hasCrosses} ? got.map((name) => '<span class="chip">' + name + ' <span style="padding-left:4px" onclick="event.stopPropagation(); toggle(\\'' + name + '\\')">×</span></span>').join('') : got.join(', ');
      $('x').innerHTML = shown + '<svg width=12 height=8 style="margin-left:auto" fill=none stroke=#555 stroke-width=2><path d="M1 1l5 5 5-5"/></svg>';
    };
    $('m').innerHTML = ['Sanded', 'Oiled', 'Oiled twice', 'Painted', 'Waxed'].map((name) => '<div>' + name + '</div>').join('');
    $('m').onclick = ({ target }) => (toggle(target.textContent), ($('m').hidden = ${!staysOpen}));
    onkeydown = ({ key }) => void (key === 'Escape' && ($('m').hidden ? record('form closed') : ($('m').hidden = true)));
    draw();`,
  );

const ARROW = '<svg width=12 height=8 fill=none stroke=#555 stroke-width=2><path d="M1 1l5 5 5-5"/></svg>';

const editableList = (options) =>
  form(
    `<p style="margin-bottom:4px">Data type</p><div style="display:flex;width:420px"><input id="i" value="int" style="flex:1;margin:0">
    <button style="margin:0 0 0 2px;padding:0 6px" onclick="$('m').hidden = false">${ARROW}</button></div>
    <div id="m" hidden style="position:absolute;width:420px;background:#fff;box-shadow:0 2px 8px #0005" onclick="$('i').value = event.target.textContent; hidden = true">
    ${options.map((name) => `<div style="padding:7px 12px">${name}</div>`).join('')}</div>`,
    "$('i').value",
  );

const slider = (attributes, script) =>
  form(`Volume<input id="r" type="range" value="30" style="padding:0" ${attributes}>`, "$('r').value", script);

const table = (rows, more = '') =>
  `<style>th, td { border-bottom: 1px solid #ccd; padding: 8px 60px 8px 4px; text-align: left }</style><h1>Clients</h1>
  <button onclick="$('t').tBodies[0].innerHTML = this.dataset.rows" data-rows="${rows.map((name) => `<tr><td>${name}<td>Lisbon`).join('')}">Sort</button>
  <table id="t" style="border-collapse:collapse"><thead><tr><th>Name<th>Town<tbody><tr><td>Initech<td>Oslo<tr><td>Acme<td>Oslo<tr><td>Globex<td>Oslo</table>${more}`;

const COLUMNS = ['Town', 'Street', 'Phone', 'Owner', 'Terms', 'Rating', 'Region', 'Since', 'Limit', 'Action'];
const wideTable = (bad) =>
  `<style>th, td { border-bottom: 1px solid #ccd; padding: 6px; min-width: 130px; text-align: left }</style><h1>Clients</h1>
  <div style="overflow-x:auto"><table style="border-collapse:collapse"><tr><th>Name${COLUMNS.map((name) => `<th>${name}`).join('')}
  ${['Acme', 'Globex', 'Initech']
    .map((name, row) => {
      const cells = COLUMNS.slice(0, -1).map((_, at) => `<td>${name[0]}-${row}${at}7`);
      const button = `<button onclick="record('${name}'); $('s').textContent = 'Reminded ${name}'">Remind</button>`;
      return `<tr><td>${name}${cells.join('')}<td>${bad && name === 'Globex' ? '' : button}`;
    })
    .join('')}</table></div><p id="s"></p>`;

const KINDS = {
  editors: {
    'one box for each digit': [
      codeBoxes,
      [fill('Security code', '481937'), SUBMIT],
      /Box 3 of the field's 6 does not show "1"|Box 4 of/,
      { stores: '481937' },
    ],
    'such boxes with an old code, which are sent at the last digit': [
      (bad) =>
        codeBoxes(bad, {
          value: '2200',
          onFull: "record([...$('b').children].map((each) => each.value).join('')); $('b').outerHTML = 'Code accepted'",
        }),
      [{ ...fill('Security code', '481937'), appears: 'Code accepted' }],
      /Box \d of the field's 6/,
      { stores: '481937' },
    ],
    'rich text under a toolbar': [
      (bad) =>
        editor(
          'Rough sawn <b>pine</b> boards',
          `$('e').onkeydown = (event) => void (${bad} && event.ctrlKey && event.preventDefault())`,
        ),
      [fill('Description', 'Planed oak beams'), SUBMIT],
      /does not show "Planed oak beams"/,
      { stores: 'Planed oak beams' },
    ],
    'an editor that closes brackets': [
      (bad) => editor('pass', `${CLOSES_BRACKETS} $('e').onpaste = () => !${bad}`),
      [fill('Description', CODE), SUBMIT],
      /does not show "if \(late\)/,
      { stores: CODE },
    ],
    'an editor of one line, beside its line number': [
      (bad) =>
        form(
          `<p style="margin-bottom:4px">Metadata</p><div style="display:flex;width:640px;border:1px solid #ccc;font:13px monospace">
          <div style="padding:6px 8px;background:#eee;border-right:1px solid #ccc;color:#888">1</div>
          <div id="e" contenteditable="${!bad}" spellcheck="false" style="flex:1;padding:6px;background:#fff;outline:0">{}</div></div>`,
          "$('e').innerText",
        ),
      [fill('Metadata', 'null'), SUBMIT],
      /does not take the focus/,
      { stores: 'null' },
    ],
    'a wide field that is only a line, under the title of its group': [
      (bad) =>
        form(
          `<p><b>Destination</b></p><div style="display:flex;gap:8px"><input id="i" value="/srv/merged.pdf" ${bad ? 'readonly' : ''}
          style="flex:1;border:0;border-bottom:1px solid #ccc;border-radius:0;background:none;outline:0;margin:0;padding:4px 8px"><button>Browse</button></div>`,
          "$('i').value",
        ),
      [fill('Destination', '/srv/pack.pdf'), SUBMIT],
      /does not take the focus|does not show/,
      { stores: '/srv/pack.pdf' },
    ],
    'the focused editor, whose tab has a digit and marks a change': [
      (bad) =>
        form(
          `<p>Query 1 <span id="d"></span></p><div id="e" contenteditable="${!bad}" spellcheck="false" style="min-height:120px;padding:8px;background:#fff;outline:0"></div>`,
          "$('e').innerText",
          `$('e').focus(); onkeydown = () => void ($('d').textContent = '•')`,
        ),
      [{ fill: { text: 'select price' } }, SUBMIT],
      /No field has the focus/,
      { stores: 'select price' },
    ],
    'a panel beside a label, which is no field': [
      (bad) =>
        editor(
          'Rough sawn boards',
          `$('e').contentEditable = ${!bad}; onkeydown = ({ key, ctrlKey }) => void (${bad} && !ctrlKey && /^[A-Za-z]$/.test(key) && record('shortcut'))`,
        ),
      [fill('Description', 'Oak'), SUBMIT],
      /does not take the focus/,
      { stores: 'Oak' },
    ],
    'a cell that opens on a double click': [
      (bad) => grid('ondblclick', bad),
      [fill({ row: 'Bracket', column: 'Shelf' }, 'East'), SUBMIT],
      /does not show "East". It reads "South"/,
      { stores: 'Part Shelf Hinge North Bracket East Caster West' },
    ],
    'a cell that opens on a click': [
      (bad) => grid('onclick', bad),
      [fill({ row: 'Bracket', column: 'Shelf' }, 'East'), SUBMIT],
      /does not show "East". It reads "South"/,
      { stores: 'Part Shelf Hinge North Bracket East Caster West' },
    ],
    'a cell whose table makes way for a toolbar when it is clicked': [
      (bad) =>
        `${grid('ondblclick', bad)}<script>$('t').onclick = () => void ($('t').style.marginTop = '90px')</script>`,
      [fill({ row: 'Bracket', column: 'Shelf' }, 'East'), SUBMIT],
      /does not show "East". It reads "South"/,
      { stores: 'Part Shelf Hinge North Bracket East Caster West' },
    ],
    'a cell that is typed over, and whose double click focuses a side panel': [
      (bad) =>
        `${grid('onnothing', false)}<input id="side" style="position:absolute;left:700px;top:120px"><script>
        let typed = ''; $('t').tabIndex = 0; $('t').style = 'border-collapse:collapse;user-select:none;outline:0';
        $('c').onclick = () => void ($('c').style.background = '#cde');
        $('c').ondblclick = () => (($('side').value = 'South'), $('side').select(), ($('c').style.background = '#ddd'));
        $('t').onkeydown = ({ key }) => void (key.length === 1 && ${!bad} && ($('c').textContent = typed += key));</script>`,
      [fill({ row: 'Bracket', column: 'Shelf' }, 'East'), SUBMIT],
      /does not show "East". It reads "South"/,
      { stores: 'Part Shelf Hinge North Bracket East Caster West' },
    ],
    'a cell with no editor, in a table where keys do things': [
      (bad) =>
        grid(bad ? 'onnothing' : 'ondblclick', false).replace("key === 'Delete'", '/^(Delete|Backspace|E)$/.test(key)'),
      [fill({ row: 'Bracket', column: 'Shelf' }, 'East'), SUBMIT],
      /opens no editor, so the text was not typed/,
      { stores: 'Part Shelf Hinge North Bracket East Caster West' },
    ],
    'the field that has the focus': [
      (bad) => form(`<input value="Acme"><input id="i" value="Untitled" ${bad ? '' : 'autofocus'}>`, "$('i').value"),
      [{ fill: { text: 'March' } }, SUBMIT],
      /No field has the focus/,
      { stores: 'March' },
    ],
    'a field on a moving background, which keeps no probe': [
      (bad) =>
        form(
          `<style>@keyframes flow { 50% { background-position: 100% 0 } } input { background: none; caret-color: transparent; outline: 0 }
          body { min-height: 100vh; background: linear-gradient(100deg, #ffd9c4, #cfe4ff, #d5f5d0) 0 0/300% 100%; animation: flow 6s infinite }</style>
          Payee<input id="a" value="Acme" autofocus>Town<input id="i" ${bad ? 'onmousedown="return false"' : ''}>`,
          "$('a').value + $('i').value",
          `$('a').setSelectionRange(4, 4); onpagehide = () => $('a').value === 'Acme' || navigator.sendBeacon('/event', '"probe left"')`,
        ),
      [fill('Town', 'Porto'), SUBMIT],
      /does not take the focus/,
      { stores: 'AcmePorto' },
    ],
    'a time of 24 hours in a field of 12': [
      (bad) =>
        form(
          `Starts<input id="i" type="time" value="08:00" ${bad ? `oninput="value = '08:00'"` : ''}>`,
          "$('i').value",
        ),
      [fill('Starts', '14:30'), SUBMIT],
      /does not show "14:30"/,
      { stores: '14:30' },
    ],
  },
  'reading back': {
    'a field that adds a unit': [
      (bad) =>
        form(
          `Interval<input id="i" value="60 min">`,
          "$('i').value",
          `$('i').oninput = ({ target }) => { const digits = target.value.replace(/\\D/g, '').slice(0, ${bad ? 1 : 9}); target.value = digits && digits + ' min'; target.setSelectionRange(digits.length, digits.length) }`,
        ),
      [fill('Interval', '15'), SUBMIT],
      /does not show "15". It holds "1 min"/,
      { stores: '15 min' },
    ],
    'a script that the reader does not know': [
      (bad) => form(`Town<input id="i" ${bad ? `oninput="value = value.replace('京', '亰')"` : ''}>`, "$('i').value"),
      [fill('Town', '東京都'), SUBMIT],
      /It holds "東亰都"/,
      { stores: '東京都' },
    ],
    'a long text, to its last sign, with the clipboard put back': [
      (bad) =>
        form(
          `Code<input id="k" value="K-77">Note<input id="i" ${bad ? `oninput="value = value.replace(';', ',')"` : ''}>Copy<input id="p">`,
          "$('i').value + $('p').value",
        ),
      [
        { click: { label: 'Code' } },
        { press: 'mod+a' },
        { press: 'mod+c' },
        fill('Note', LONG),
        { click: { label: 'Copy' } },
        { press: 'mod+v' },
        SUBMIT,
      ],
      /It holds "Deliver to the north gate, ring twice & wait, the/,
      { stores: `${LONG}K-77` },
    ],
    'white space': [
      (bad) => form(`Name<input id="i" ${bad ? `oninput="value = value.replace('  ', ' ')"` : ''}>`, "$('i').value"),
      [fill('Name', 'Acme  Labs'), SUBMIT],
      /It holds "Acme Labs"/,
      { stores: 'Acme  Labs' },
    ],
    'a password that is no secret': [
      (bad) => form(`Password<input id="i" type="password" maxlength="${bad ? 8 : 20}">`, "$('i').value"),
      [fill('Password', 'lantern-42'), SUBMIT],
      /does not show "lantern-42"/,
      { stores: 'lantern-42' },
    ],
  },
  'lists that take several': {
    'another chip': [
      (bad) => chips({ adds: bad ? 'got' : undefined }),
      [{ select: { target: 'Finishes', option: 'Oiled' } }, SUBMIT],
      /does not show "Oiled"/,
      { stores: 'Sanded,Oiled' },
    ],
    'a list that stays open, beside a longer option': [
      (bad) => chips({ chosen: ['Oiled twice'], staysOpen: true, adds: bad ? 'got' : undefined }),
      [{ select: { target: 'Finishes', option: 'Oiled' } }, SUBMIT],
      /does not show "Oiled"/,
      { stores: 'Oiled twice,Oiled' },
    ],
    'a chip is taken away, and the others stay': [
      (bad) => chips({ chosen: ['Sanded', 'Oiled', 'Waxed'], removes: bad ? '[]' : undefined }),
      [
        { deselect: { target: 'Finishes', option: 'Oiled' } },
        { deselect: { target: 'Finishes', option: 'Painted' } },
        SUBMIT,
      ],
      /does not show its other choices without "Oiled"/,
      { stores: 'Sanded,Waxed' },
    ],
    'choices that only commas part, one of which is there already': [
      (bad) => chips({ hasCrosses: false, adds: bad ? 'got' : undefined }),
      [...['Waxed', 'Sanded'].map((option) => ({ select: { target: 'Finishes', option } })), SUBMIT],
      /does not show "Waxed"/,
      { stores: 'Waxed,Sanded' },
    ],
    'an option that is the start of the one that shows, up to a comma': [
      (bad) =>
        form(
          `Town <select id="i" style="font:inherit;padding:6px" ${bad ? 'onchange="selectedIndex = 0"' : ''}><option>Paris, Texas<option>Paris<option>Rome</select>`,
          "$('i').value",
        ),
      [{ select: { target: 'Town', option: 'Paris' } }, SUBMIT],
      /does not show "Paris"/,
      { stores: 'Paris' },
    ],
    'a choice with no cross': [
      (bad) =>
        chips({ chosen: ['Sanded', 'Waxed'], hasCrosses: false, staysOpen: true, removes: bad ? 'got' : undefined }),
      [{ deselect: { target: 'Finishes', option: 'Waxed' } }, SUBMIT],
      /without "Waxed"/,
      { stores: 'Sanded' },
    ],
  },
  'controls that look like others': {
    'two lists that touch, of which the other shows the option': [
      (bad) =>
        form(
          `<style>select { font: inherit; width: 150px; height: 32px; margin: 1px 0 } b { display: inline-block; width: 90px; font-weight: normal }</style>
          <b>Rich text</b><select id="i" ${bad ? 'onchange="selectedIndex = 0"' : ''}><option>Light<option>Dark</select><br>
          <b>Table</b><select><option>Dark<option>Light</select>`,
          "$('i').value",
        ),
      [{ select: { target: 'Rich text', option: 'Dark' } }, SUBMIT],
      /does not show "Dark"/,
      { stores: 'Dark' },
    ],
    'a list that can be typed in, asked for as a field': [
      (bad) =>
        form(
          `<div style="display:flex;gap:8px;align-items:center"><div style="display:flex;align-items:center;width:320px;padding-right:10px;border:1px solid #aaa;border-radius:4px;background:#fff">
          <input id="i" ${bad ? 'disabled' : ''} style="border:0;margin:0;outline:0;flex:1;background:none">${ARROW}</div><button>Clear</button></div>`,
          "$('i').value",
        ),
      [fill({ role: 'field', leftOf: 'Clear' }, 'Tomas'), SUBMIT],
      /does not take the focus/,
      { stores: 'Tomas' },
    ],
    'a field with the arrow of its list on a button beside it': [
      (bad) => editableList(['int', 'text', ...(bad ? [] : ['real'])]),
      [{ select: { target: 'Data type', option: 'real' } }, SUBMIT],
      /No menu or list shows the item "real"/,
      { stores: 'real' },
    ],
    'a field that keeps nothing of the search for an option that it lacks': [
      (bad) =>
        form(
          `Town<input id="i" value="Old " oninput="$('m').hidden = ${bad} || !value.includes('Porto')">
          <div id="m" hidden style="width:200px;padding:12px;box-shadow:0 2px 8px #0005" onclick="$('i').value = textContent; hidden = true">Porto</div>`,
          "$('i').value",
          `onpagehide = () => $('i').value === 'Old Porto' && navigator.sendBeacon('/event', '"search left"')`,
        ),
      [{ select: { target: 'Town', option: 'Porto' } }, SUBMIT],
      /No menu or list shows the item "Porto"/,
      { stores: 'Porto' },
    ],
    'a list of one suggestion in a dialog, under a field that has just been filled': [
      (bad) =>
        form(
          `<dialog id="d" style="width:420px;height:300px">Payee<input id="a">Category<input id="i" oninput="$('m').hidden = false">
          <div id="m" hidden style="position:absolute;width:200px;padding:12px;background:#fff;box-shadow:0 2px 8px #0005" onclick="$('i').value = '${bad ? 'Fuel' : 'Food'}'; hidden = true">Food</div>
          <p style="margin-top:70px"><button onclick="$('d').close()">Done</button></p></dialog>`,
          "$('a').value + $('i').value",
          "$('d').showModal()",
        ),
      [fill('Payee', 'Bakery'), { select: { target: 'Category', option: 'Food' } }, { click: 'Done' }, SUBMIT],
      /does not show "Food"/,
      { stores: 'BakeryFood' },
    ],
    'the nearest field is an empty list, and the next has a label of its own': [
      (bad) =>
        form(
          `<div style="display:flex;gap:8px;align-items:center">Payee<div style="display:flex;align-items:center;width:420px;padding-right:10px;border:1px solid #aaa;border-radius:4px;background:#fff">
          <input id="i" ${bad ? 'disabled' : ''} style="border:0;margin:0;outline:0;flex:1;background:none">${ARROW}</div>Number<input id="n" style="width:140px;margin:0"></div>`,
          "$('i').value + '|' + $('n').value",
        ),
      [fill({ role: 'field', rightOf: 'Payee' }, 'Bakery'), SUBMIT],
      /does not take the focus/,
      { stores: 'Bakery|' },
    ],
    'a plus on the page, besides the one for a new tab': [
      (bad) =>
        `<h1>Calendars</h1><p id="s">None yet</p><svg width=20 height=20 onclick="if (${!bad}) $('s').textContent = 'Untitled calendar'" style="margin:20px 200px"><path d="M10 2v16M2 10h16" stroke=#333 stroke-width=2 /></svg>`,
      [{ click: { icon: 'add' }, appears: 'Untitled calendar' }],
      /appears: Untitled calendar did not hold/,
    ],
    'one of two arrows between lists that have scroll bars': [
      (bad) =>
        `<style>select { width: 300px; height: 200px; overflow: scroll } svg { display: block; margin: 3px } circle { fill: #666 } path { stroke: #fff; stroke-width: 2.5; fill: none }</style>
        <h1>Members</h1><div style="display:flex; gap:12px; align-items:center"><select multiple><option>Auditors<option selected>Support</select>
        <div style="background:#eee; border-radius:12px"><svg width="22" height="22" onclick="if (${!bad}) record('Support'), $('m').textContent = 'One group chosen'"><circle cx="11" cy="11" r="11"/><path d="M5 11h12M12 6l5 5-5 5"/></svg>
        <svg width="22" height="22"><circle cx="11" cy="11" r="11"/><path d="M17 11H5M10 6l-5 5 5 5"/></svg></div><select multiple></select></div><p id="m"></p>`,
      [{ click: { icon: 'forward' }, appears: 'One group chosen' }],
      /appears: One group chosen did not hold/,
      { stores: 'Support' },
    ],
    'the cross in the title of a tab': [
      (bad) =>
        `<h1>Editor</h1><p>${['Prices', 'Stock'].map((name) => `<span style="margin-right:50px">${name} <span onclick="if (${!bad}) record('${name}'), parentNode.remove()">×</span></span>`).join('')}</p><p>Zoom 2×</p>`,
      [{ click: { icon: 'close', rightOf: 'Prices' }, notSee: 'Prices' }],
      /notSee: Prices did not hold/,
      { stores: 'Prices' },
    ],
    'a radio button on a card that changes with it': [
      (bad) =>
        form(
          `<style>label { display: inline-flex; justify-content: space-between; width: 190px; height: 70px; padding: 14px; margin-right: 8px; border: 1px solid #ccc; border-radius: 6px }
          label:has(:checked), label:focus-within { background: #cfe4ff; border-color: #06c } label input { width: 18px; height: 18px; margin: 0 }</style>
          <label>Skip<input type="radio" name="r" checked></label><label>Overwrite<input id="i" type="radio" name="r" ${bad ? 'onclick="return false"' : ''}></label>`,
          "$('i').checked",
        ),
      [{ check: 'Overwrite' }, SUBMIT],
      /was clicked, but it is unchecked/,
      { stores: true },
    ],
    'a checkbox that fills with a colour, and has no tick': [
      (bad) =>
        form(
          `<style>#i { appearance: none; display: inline-block; width: 16px; height: 16px; padding: 0; margin: 0 4px; border-radius: 2px }
          #i:checked { background: #4c9; box-shadow: inset 0 0 0 1px #fff }</style><label><input id="i" type="checkbox" ${bad ? 'onclick="return false"' : ''}> Fragile</label>`,
          "$('i').checked",
        ),
      [{ check: 'Fragile' }, SUBMIT],
      /was clicked, but it is unchecked/,
      { stores: true },
    ],
  },
  'sliders, files, order and columns': {
    'a slider': [
      (bad) => slider(bad ? 'onchange="value = 30"' : ''),
      [{ slide: { target: 'Volume', to: '80%' } }, SUBMIT],
      /dragged to 80%, but stands at 30%/,
      { stores: '80' },
    ],
    'the end of a slider': [
      (bad) => slider(bad ? 'oninput="value = Math.max(value, 10)"' : ''),
      [{ slide: { target: 'Volume', to: '0%' } }, SUBMIT],
      /dragged to 0%, but stands at 10%/,
      { stores: '0' },
    ],
    'a file': [
      (bad) =>
        `<h1>Prices</h1><button onclick="${bad ? '' : "$('f').click()"}">Import</button><p id="s"></p><input id="f" type="file" style="display:none"
        onchange="files[0].text().then((text) => (record(files[0].name + text), ($('s').textContent = 'Imported')))">`,
      [{ upload: { target: 'Import', file: "spring's prices.csv" }, appears: 'Imported' }],
      /no file dialog opened/,
      { stores: "spring's prices.csvOak,12" },
    ],
    'a file whose name only the dialog has shown': [
      (bad) =>
        `<h1>Prices</h1><button onclick="$('f').click()">Import</button><p id="s"></p><input id="f" type="file" style="display:none" onchange="if (${!bad}) $('s').textContent = files[0].name">`,
      [{ upload: { target: 'Import', file: "spring's prices.csv" }, appears: 'prices.csv' }],
      /did not hold/,
    ],
    'a row that comes from a file which was chosen in a dialog': [
      (bad) =>
        `<h1>Prices</h1><button onclick="$('d').showModal()">Import</button><p>Ash boards</p><p id="s" style="margin-left:300px">${bad ? 'Oak beams' : ''}</p>
        <dialog id="d" style="top:0;margin-top:90px;width:760px;height:260px"><p><button onclick="$('f').click()">Choose</button></p><input id="f" type="file" style="display:none">
        <button onclick="$('d').close(); $('s').textContent = 'Oak beams'">Confirm</button></dialog>`,
      [
        { click: 'Import' },
        { upload: { target: 'Choose', file: "spring's prices.csv" } },
        { click: 'Confirm', appears: 'Oak beams' },
      ],
      /appears: Oak beams did not hold/,
    ],
    'a caption in a row of buttons that touch, with a count after it': [
      (bad) =>
        `<style>button { font-size: 12px; margin: 0 3px; padding: 2px 6px; background: #fff; color: #222; border: 1px solid #ddd; border-radius: 3px }</style><h1>Clients</h1>
        <button>Refresh</button><button onclick="record('saved'); $('s').textContent = 'Rows stored'">${bad ? 'Saved' : 'Save'} ❹</button><button>Revert all</button><button>New row</button><p id="s"></p>`,
      [{ click: 'Save', appears: 'Rows stored' }],
      /No text on screen reads like this|No such text|Not found/,
      { stores: 'saved' },
    ],
    'a column with a field to filter it by': [
      (bad) =>
        table(['Acme', 'Globex']).replace(
          '<tbody><tr><td>Initech',
          `<tr><td><input placeholder="Filter" style="width:110px;margin:0;padding:2px 0">${bad ? '<tr><td><input value="Umbrella" disabled style="width:110px;margin:0;padding:4px 10px;color:#999">' : ''}<tbody><tr><td>Initech`,
        ),
      [{ click: 'Sort', order: { column: 'Name', is: ['Acme', 'Globex'] } }],
      /The column also has "Umbrella"/,
    ],
    'a column with a field under its last row': [
      (bad) =>
        table(['Acme', 'Globex']).replace(
          '</table>',
          `<tfoot><tr><td><input ${bad ? 'value="Umbrella"' : 'placeholder="Another one"'} style="width:110px;margin:0;padding:4px 14px"></table>`,
        ),
      [{ click: 'Sort', order: { column: 'Name', is: ['Acme', 'Globex'] } }],
      /The column also has "Umbrella"/,
    ],
    'a selected row that is deleted behind a question, so that the next one takes its place': [
      (bad) =>
        `<style>li { padding: 4px 30px; width: 200px; list-style: none } .on { background: #1976d2; color: #fff }</style><h1>Files</h1>
        <ul style="background:#fff;padding:0;width:260px;height:400px"><li>agenda.txt<li id="b" onclick="className = 'on'; $('d').showModal()">budget.txt<li>notes.txt<li>roster.txt</ul>
        <dialog id="d"><h2>Are you sure?</h2><button onclick="$('d').close(); ${bad ? "$('c').hidden = false" : "$('b').remove()"}">Remove</button></dialog>
        <div id="c" hidden style="position:absolute;left:280px;top:125px;padding:20px 110px;background:#fff;border:1px solid #888;box-shadow:0 4px 14px #0006">One more thing</div>`,
      [
        { click: 'budget.txt', appears: 'Are you sure' },
        { click: 'Remove', notSee: 'budget.txt' },
      ],
      /Something covers/,
    ],
    ...Object.fromEntries(
      Object.entries({
        'a shadow and no border': 'border-radius:8px;box-shadow:0 2px 12px #0005',
        'a border that touches the grid': 'border:1px solid #888',
        'a wide shadow below it': 'border:1px solid #ddd;box-shadow:0 12px 32px #0004',
      }).map(([look, style]) => [
        `a row of a grid under a panel with ${look}`,
        [
          (bad) =>
            `<style>td { border: 1px solid #888; padding: 5px 40px }</style><h1>Files</h1>
            <button onclick="${bad ? "$('c').hidden = false" : "$('b').remove()"}">Clean up</button>
            <table style="border-collapse:collapse;background:#fff;position:absolute;left:300px;top:200px">
            <tr><td>agenda.txt<td>Ada Park<tr id="b"><td>budget.txt<td>Ben Ortiz<tr><td>notes.txt<td>Cy Young<tr><td>roster.txt<td>Di Lowe</table>
            <div id="c" hidden style="position:absolute;left:280px;top:218px;padding:18px 30px;background:#fff;${style}">One more thing</div>`,
          [{ click: 'Clean up', notSee: 'budget.txt' }],
          /Something covers/,
        ],
      ]),
    ),
    'texts in their order': [
      (bad) => table(bad ? ['Acme', 'Initech', 'Globex'] : ['Acme', 'Globex', 'Initech']),
      [{ click: 'Sort', order: ['Acme', 'Globex', 'Initech'] }],
      /They stand in this order: "Acme", "Initech", "Globex"/,
    ],
    'a whole column': [
      (bad) =>
        table(
          ['Acme', 'Globex', 'Initech', ...(bad ? ['Umbrella'] : [])],
          '<p style="margin-top:140px">Prices are net.</p>',
        ),
      [{ click: 'Sort', order: { column: 'Name', is: ['Acme', 'Globex', 'Initech'] } }],
      /The column also has "Umbrella"/,
    ],
    'a column whose heading is centred, and whose name a sidebar lists too': [
      (bad) =>
        `<style>th, td { border: 1px solid #ccd; padding: 6px; width: 240px }</style><h1>Clients</h1><div style="display:flex;gap:30px">
        <div style="background:#e4e4e4;padding:40px 20px;height:200px">Name</div><table style="border-collapse:collapse;height:0"><tr><th>Name<th>Town
        ${(bad ? ['Globex', 'Acme'] : ['Acme', 'Globex']).map((name) => `<tr><td>${name}<td>Oslo`).join('')}</table></div>`,
      [{ order: { column: 'Name', is: ['Acme', 'Globex'] } }],
      /They stand in this order: "Globex", "Acme"/,
    ],
    'a column that is out of view to the right, and then the next row': [
      wideTable,
      ['Globex', 'Acme'].map((row) => ({
        click: { text: 'Remind', row, column: 'Action' },
        appears: `Reminded ${row}`,
      })),
      /Not found/,
      { stores: ['Globex', 'Acme'] },
    ],
  },
};

test.each(Object.keys(KINDS))('%s', (kind) => runTwins(KINDS[kind], { "spring's prices.csv": 'Oak,12' }));

test('select types nothing into another field when its list does not open', async () => {
  const page = (
    isDead,
  ) => `<h1>Filter</h1><label>Word<input id="i" oninput="record(value)"></label><p id="note">&nbsp;</p><p style="margin:200px 0 4px">Action</p>
    <select id="a" style="font:inherit;padding:8px;width:240px" ${isDead ? `onmousedown="event.preventDefault(); $('note').textContent = 'Busy'"` : 'onchange="record(value)"'}><option>Mark as read<option>Add star</select>`;
  const app = await startApp((path) => page(path === '/dead'));
  const steps = (path) => [
    { open: app.url + path },
    { click: { label: 'Word' } },
    { select: { target: 'Action', option: 'Add star' }, timeout: '3s' },
    { value: { target: 'Action', is: 'Add star' } },
  ];
  const tests = ['/dead', '/alive'].map((path) => ({ name: path, steps: steps(path) }));
  const run = await makeProject({ 'a.suite.yaml': { service: 'app', tests } }).run();
  expect([run.statuses, app.events], run.output).toEqual([['failed', 'passed'], ['Add star']]);
});
