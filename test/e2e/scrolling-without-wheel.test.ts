import { expect, test } from 'vitest';
import { startApp } from '../support/app.ts';
import { makeProject, suiteFor } from '../support/project.ts';
import { standInLume } from '../support/stand-in-lume.ts';

const rows = (name) => Array.from({ length: 30 }, (_, at) => `<p>${name} ${at + 1}</p>`).join('');
const pane = (name, last, style = '') =>
  `<div style="float: left; width: 260px; height: 300px; margin: 10px; border: 1px solid #999; overflow: auto; ${style}">
    ${rows(name)}<button onclick="record('${last}'); this.textContent = 'Done ${name}'">${last}</button></div>`;
const page = (style) => `<body style="padding: 30px" oninput="record('changed ' + event.target.name)">
  <label>Copies <input name="copies" type="number" value="5"></label>
  <label><input name="paper" type="radio" checked> Plain</label> <label><input name="paper" type="radio"> Glossy</label>
  <select name="tray" size="3"><option selected>Upper<option>Middle<option>Lower</select><br>
  ${pane('Apple', 'Harvest', style)}${pane('Pear', 'Deliver', style)}`;

test.each([
  ['the guest, at 1x', {}, '1280x800'],
  ['the scroll bar, at 1x', { untrusted: true }, '1280x800'],
  ['the scroll bar, at 2x', { untrusted: true }, '2048x1280'],
])('%s: a pane that has no focus scrolls, and what has the focus keeps its value', async (_, quirks, display) => {
  const lume = standInLume({ ...quirks, vms: [{ name: 'deskhand-base', display }] });
  const app = await startApp(page());
  const steps = [
    { click: { label: 'Copies' } },
    { scroll: { over: 'Pear 3', until: 'Pear 15' } },
    { click: 'Plain' },
    { scroll: { over: 'Apple 3', until: 'Apple 15' } },
    { click: 'Upper' },
    { scroll: { over: 'Apple 15', until: 'Harvest' } },
    { click: 'Harvest', see: 'Done Apple' },
    // The timeout also bounds the search, and a busy machine drags a scroll bar slowly.
    { click: 'Deliver', see: 'Done Pear', timeout: '60s' },
  ];
  const run = await makeProject({ 'a.suite.yaml': suiteFor(app.url, { steps }) }, lume.env).run('--vm', 'macos');
  expect(run.statuses, run.output).toEqual(['passed']);
  expect(app.events).toEqual(['Harvest', 'Deliver']);
});

test.each([
  [{}, undefined],
  [
    { untrusted: true },
    expect.objectContaining({ code: 'CANNOT_SCROLL', message: expect.stringContaining('Accessibility') }),
  ],
])('with no scroll bar and the quirks %j, it scrolls by the guest or says why it cannot', async (quirks, error) => {
  const app = await startApp(page('scrollbar-width: none'));
  const steps = [{ click: { label: 'Copies' } }, { scroll: { over: 'Pear 3', until: 'Pear 15' }, see: 'Pear 15' }];
  const project = makeProject({ 'a.suite.yaml': suiteFor(app.url, { steps }) }, standInLume(quirks).env);
  const run = await project.run('--vm', 'macos');
  expect(run.errors, run.output).toEqual([error]);
  expect(app.events).toEqual([]);
});
