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
