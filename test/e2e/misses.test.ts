// What a step does when it cannot find its target: how far it searches, whom it asks, and what it says.
import { expect, test } from 'vitest';
import { startApp } from '../support/app.ts';
import { startModels } from '../support/models.ts';
import { makeProject, suiteFor } from '../support/project.ts';

const clauses = (count) => Array.from({ length: count }, (_, at) => `<p>Clause ${101 + at}</p>`).join('');
const fill = (target) => ({ fill: { target, text: 'Porto' } });

/** Each test is a page and its steps. */
async function runOn(tests, { files = () => ({}), flags = [] } = {}) {
  const pages = Object.values(tests);
  const app = await startApp((path) => pages[parseInt(path.slice(1))]?.[0]);
  const steps = Object.entries(tests).map(([name, [, ...own]], at) => [
    name,
    [{ open: `${app.url}/${at}/Warehouses`, timeout: '60s' }, ...own],
  ]);
  const suite = { ...suiteFor(app.url, Object.fromEntries(steps)), before: [], timeout: '2s' };
  const run = await makeProject({ 'a.suite.yaml': suite, ...(await files(app)) }).run(...flags);
  return { ...run, app, messages: run.errors.map((error) => error?.message) };
}

test('it does not scroll for a label that is in view, and goes through a page once', async () => {
  const card = (name) =>
    `<div style="border:1px solid #99a;background:#fff;margin:8px;padding:4px 16px"><h3>${name}</h3>${clauses(2)}</div>`;
  const { app, messages, output } = await runOn({
    'in view': [
      `<h1>Order</h1><p>Town</p>${clauses(40)}<script>onscroll = () => record('scrolled')</script>`,
      fill('Town'),
      { see: 'Porto' },
    ],
    'a link of that name is no label': [
      `<h1>Order</h1><a href="#">Town</a>${clauses(40)}Town<input>${clauses(3)}`,
      fill('Town'),
      { see: 'Porto' },
    ],
    'panels that do not scroll': [
      `${['North', 'South', 'East', 'West', 'Harbour', 'Hill'].map(card).join('')}<script>let was = false;
      onscroll = () => { const is = scrollY + innerHeight > document.body.scrollHeight - 2; if (is && !was) record('end'); was = is }</script>`,
      { click: 'Nowhere', see: 'Done' },
    ],
  });
  expect(messages, output).toEqual([
    expect.stringMatching(/^Not found after 2 s. It is at .* but no input field belongs to it/),
    undefined,
    expect.stringMatching(/nor by scrolling/),
  ]);
  expect(app.events).toEqual(['end']);
});

test('a message leads with an error page, and advises nothing from the address bar', async () => {
  const { messages, output } = await runOn({
    'error page': ['<h1>502 Bad Gateway</h1>', { click: 'Save', see: 'Saved' }],
    address: ['<h1>Order</h1><p>Nothing is here.</p>', { click: 'Warehouses', see: 'Saved' }],
    'a piece of the address': ['<h1>Order</h1><p>Nothing is here.</p>', { click: 'Ware houses', see: 'Saved' }],
    field: ['<h1>Order</h1><p>Nothing is here.</p>', fill('Town'), { see: 'Saved' }],
  });
  expect(messages, output).toEqual([
    expect.stringMatching(/^The screen shows an error page: "502 Bad Gateway".\nNo such text/),
    expect.not.stringMatching(/write:|Closest/),
    expect.stringMatching(/^Not found after 2 s/),
    'No such text on screen after 2 s.',
  ]);
});

test('the navigator points at a control that is not found for its label, and the read-back must confirm it', async () => {
  const page = (attributes = '') =>
    `<h1>Order</h1><p>Town <input id="town" oninput="value === 'Porto' && record(value)" ${attributes}
    style="display:inline;border:0;outline:0;background:none;margin-left:160px"></p><p>Street<input id="street" oninput="record('street')">`;
  const steps = [fill('Town'), { see: 'Porto' }];
  let models;
  const files = async (app) => {
    models = await startModels(app);
    models.moves = ['click town', 'click town', 'click street'];
    return { 'models.config.yaml': models.config('navigator') };
  };
  const { app, statuses, messages, output } = await runOn(
    {
      right: [page(), ...steps],
      'read-only': [page('readonly'), ...steps],
      'another field': [page(), ...steps],
      'no such label': [page(), fill('Country'), { see: 'Porto' }],
    },
    { files },
  );
  expect(statuses, output).toEqual(['healed', 'failed', 'failed', 'failed']);
  expect(messages[1]).toMatch(/does not take the focus/);
  expect(models.requests.map(({ text }) => /labelled "(\w+)"/.exec(text)?.[1])).toEqual(['Town', 'Town', 'Town']);
  expect(app.events).toEqual(['Porto']);
});
