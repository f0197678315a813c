// A second run in a real browser, with the cache of the first.
import { expect, test } from 'vitest';
import { startApp } from '../support/app.ts';
import { makeProject, suiteFor, temporaryFolder } from '../support/project.ts';

const form = (fault) => `<h1>Order 4711</h1>
  <p><label><input type="checkbox" id="gift" style="display:inline;width:auto"> Gift wrap</label></p>
  <p><label>Depot <select id="depot" style="font:inherit;padding:8px"><option>North<option>Harbour</select></label></p>
  Reference<input id="note"><button id="submit">Submit</button><p id="said"></p><script>
  $('submit').onclick = () => (record([$('gift').checked, $('depot').value, $('note').value].join()), $('said').textContent = 'Total ${fault === 'digit' ? '128.30' : '128.50'}');
  $('gift').onchange = () => ${fault === 'box'} && setTimeout(() => ($('gift').checked = false), 400);
  $('depot').onchange = () => ${fault === 'list'} && setTimeout(() => ($('depot').value = 'North'), 400);
  </script>`;

test('a choice that is taken back, and one wrong digit, are red with a warm cache', async () => {
  const app = await startApp(form());
  const steps = [
    { check: 'Gift wrap' },
    { select: { target: 'Depot', option: 'Harbour' } },
    { fill: { target: 'Reference', text: 'March' } },
    { click: 'Submit', see: 'Total 128.50' },
  ];
  const suite = suiteFor(app.url, { orders: steps }, { timeout: '4s', before: [{ open: app.url, timeout: '60s' }] });
  const project = makeProject({ 'a.suite.yaml': suite }, { DESKHAND_CACHE: temporaryFolder() });
  const runWith = async (fault) => {
    Object.assign(app, { page: form(fault), events: [] });
    const { statuses, errors } = await project.run();
    return errors[0]?.message ?? `${statuses} ${app.events}`;
  };
  expect([await runWith(), await runWith()]).toEqual(Array(2).fill('passed true,Harbour,March'));
  expect(await runWith('list')).toContain('does not show "Harbour"');
  expect(await runWith('box')).toContain('but it is unchecked');
  expect(await runWith('digit')).toContain('Total 128.50 did not hold');
});

test('a list that was scrolled to stays open, and a disabled copy of a group is no dialog', async () => {
  const group = (number) => `<div style="margin:20px 0;opacity:${number === 2 ? 0.4 : 1}"><b>Sort key ${number}</b>
    ${['Ascending', 'Descending', 'Shuffled', 'Unsorted'].map((order) => `<p><a onclick="record('${order} ${number}'), this.append(' now')">${order}</a></p>`).join('')}</div>`;
  const depots = Array.from({ length: 60 }, (_, at) => `<option>Depot ${101 + at}`).join('');
  const app = await startApp(`${group(1)}${group(2)}
    <p style="position:absolute;top:740px;padding-bottom:400px"><label>Warehouse
    <select style="font:inherit;padding:8px" onchange="record(this.value)">${depots}</select></label></p>`);
  const steps = [
    { click: { text: 'Descending', nth: 1 }, see: 'Descending now' },
    { select: { target: 'Warehouse', option: 'Depot 147' } },
  ];
  const project = makeProject(
    { 'a.suite.yaml': suiteFor(app.url, { sorts: steps }) },
    { DESKHAND_CACHE: temporaryFolder() },
  );
  for (const cache of ['cold', 'warm', 'warm']) {
    app.events = [];
    const { statuses, output } = await project.run();
    expect([statuses, app.events], `${cache}: ${output}`).toEqual([['passed'], ['Descending 1', 'Depot 147']]);
  }
});
