// The `data` check, against a billing page whose store is a real HTTP server.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ledger, memoryApp } from '../support/memory-desktop.ts';
import { memoryProject } from '../support/memory-project.ts';
import { suiteFor } from '../support/project.ts';

const FILL = [{ click: 'New invoice' }, { fill: { target: 'Customer', text: '${customer}' } }];
const TOKEN = 'lantern-42-tuesday';

async function serve(answer) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push({ url: request.url, token: request.headers['x-token'] });
    answer(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

/** `store(invoices, customer, app)` is what the app does on Save. */
async function run(
  steps,
  { store = (all, customer) => all.push({ customer }), old = [], answer, suite, flags = [] } = {},
) {
  const app = memoryApp(ledger());
  const invoices = [...old];
  app.onEvent = (event) => store(invoices, event.replace('saved ', ''), app);
  const api = await serve((request, response) =>
    answer ? answer(request, response, app) : response.end(JSON.stringify({ invoices })),
  );
  const vars = { api: api.url, customer: 'Acme', ...suite?.vars };
  const project = memoryProject(app, {
    'a.suite.yaml': suiteFor(app.url, { only: steps }, { timeout: '3s', ...suite, vars }),
  });
  const result = await project.run(...flags);
  return { ...result, message: result.errors[0]?.message, app, api, project };
}

const STORED = { http: '${api}/invoices', json: '$.invoices[*].customer', contains: '${customer}' };
const save = (data = STORED, more = {}) => [...FILL, { click: 'Save', data, ...more }];

describe('a write that the screen confirms', () => {
  const confirmed = save(STORED, { appears: 'Invoice stored' });
  const globex = [{ customer: 'Globex' }];
  test.each([
    ['is stored', {}, undefined],
    ['is stored late', { store: (all, customer, app) => app.later(2000, () => all.push({ customer })) }, undefined],
    ['is lost', { store: () => undefined, old: globex }, /It is "Globex". That lacks "Acme"/],
    [
      'is stored and taken back',
      { store: (all, customer, app) => (all.push({ customer }), app.later(700, () => all.pop())) },
      /finds nothing in .*held for less than 1 s/,
    ],
  ])('and that %s', async (_, options, problem) => {
    const { statuses, message } = await run(confirmed, options);
    expect([statuses[0], message]).toEqual(
      problem ? ['failed', expect.stringMatching(problem)] : ['passed', undefined],
    );
  });
});

describe('as proof', () => {
  const lost = { store: () => undefined, old: [{ customer: 'Acme' }] };
  const flags = ['--allow-irreversible'];

  test.each([
    ['on the step', save(STORED, { irreversible: true })],
    ['on the next step', [...FILL, { click: 'Save', irreversible: true }, { data: STORED }]],
  ])("of an irreversible step it counts %s, and yesterday's record does not", async (_, steps) => {
    expect((await run(steps, { flags })).statuses).toEqual(['passed']);
    expect((await run(steps, { ...lost, flags })).message).toMatch(/was so before the action too/);
  });

  test('a page that is opened makes no stored data new', async () => {
    const open = { open: 'http://app.test/', data: STORED };
    expect((await run([open], lost)).statuses).toEqual(['passed']);
    expect((await run([{ ...open, irreversible: true }], { ...lost, flags })).errors[0].code).toBe('NO_PROOF');
  });

  test('a server that failed before the action does not make old data new', async () => {
    const answer = (_, response, app) =>
      app.events.length > 0 ? response.end('{"invoices":[{"customer":"Acme"}]}') : response.writeHead(503).end();
    expect((await run(save(), { answer })).message).toMatch(/could not be read before the action.*503/);
  });

  test('a record that was not found before the action is new', async () => {
    const answer = (_, response, app) => (app.events.length > 0 ? response.end('Acme') : response.writeHead(404).end());
    expect((await run(save({ http: '${api}/1', equals: 'Acme' }), { answer })).statuses).toEqual(['passed']);
  });

  test("what a flow's earlier step has stored does not prove its irreversible one", async () => {
    for (const [last, status] of [
      ['Save', 'passed'],
      ['Help', 'failed'],
    ]) {
      const app = memoryApp(ledger());
      const api = await serve((_, response) => response.end(app.events.join()));
      const steps = [...FILL, ...(last === 'Save' ? [] : [{ click: 'Save' }]), { click: last, irreversible: true }];
      const project = memoryProject(app, {
        'a.suite.yaml': suiteFor(
          app.url,
          { only: [{ use: 'save', data: { http: api.url, contains: 'Acme' } }] },
          { vars: { customer: 'Acme' } },
        ),
        'playbooks/app.yaml': { flows: { save: { goal: 'Save ${customer}', steps } } },
      });
      const result = await project.run(...flags);
      expect(result.statuses, result.output).toEqual([status]);
    }
  });
});

test('a value stays text in the address and in the path', async () => {
  const data = {
    http: '${api}/by/${customer}?name=${customer}',
    json: "$.invoices[?@.customer == '${customer}']",
    count: 1,
  };
  const { statuses, api, output } = await run(save(data), {
    suite: { vars: { customer: "O'Neil & Co" } },
    old: [{ customer: 'O' }],
  });
  expect(statuses, output).toEqual(['passed']);
  expect(api.requests[0].url).toBe("/by/O'Neil%20%26%20Co?name=O%27Neil%20%26%20Co");
});

test.each([
  ['is no JSON', (_, response) => response.end('<html>Sign in</html>'), /It is not JSON: "<html>Sign in/],
  ['is too large', (_, response) => response.end(Buffer.alloc(21 * 2 ** 20)), /over the limit of 20 MB/],
  [
    'redirects without end',
    (_, response) => response.writeHead(302, { location: '/' }).end(),
    /redirects more than 5 times/,
  ],
  ['is cut off', (request) => request.socket.destroy(), /did not answer/],
])('an answer that %s fails, and says so', async (_, answer, problem) => {
  expect((await run(save(), { answer })).message).toMatch(problem);
});

test('a secret in a header goes to its own origin alone, and is in no result', async () => {
  vi.stubEnv('TOKEN', TOKEN);
  const other = await serve((_, response) => response.end('nothing'));
  const answer = ({ url, headers }, response) =>
    url === '/echo'
      ? response.end(`${'x'.repeat(290)}${headers['x-token']}`)
      : response.writeHead(302, { location: url === '/away' ? other.url : '/echo' }).end();
  const options = { answer, suite: { secrets: ['TOKEN'] } };
  const from = (path) => save({ http: `\${api}${path}`, headers: { 'X-Token': '${TOKEN}' }, contains: 'Acme' });

  const echoed = await run(from('/here'), options);
  expect(new Set(echoed.api.requests.map(({ token }) => token))).toEqual(new Set([TOKEN]));
  expect(echoed.message).toContain('x${TOKEN}');
  expect(JSON.stringify([echoed.output, echoed.project.snapshot('deskhand-results')])).not.toContain(TOKEN.slice(0, 7));

  await run(from('/away'), options);
  expect(new Set(other.requests.map(({ token }) => token))).toEqual(new Set([undefined]));
});

test('a program on this machine needs --allow-host, and its warnings are no data', async () => {
  const script = "console.error('Warning'); fetch(process.argv[1]).then((each) => each.text()).then(console.log)";
  const steps = save(
    { host: [process.execPath, '-e', script, '${api}'], json: '$.invoices[0].customer', equals: 'Acme' },
    { hold: 0 },
  );
  const refused = await run(steps);
  expect([refused.exitCode, refused.app.input]).toEqual([2, []]);
  expect((await run(steps, { flags: ['--allow-host'] })).statuses).toEqual(['passed']);
});

test('a condition goes by the data, and is not judged by a source that fails', async () => {
  const steps = [{ click: 'New invoice', unless: { data: STORED } }, { still: 'Billing' }];
  expect((await run(steps)).app.input).toEqual(['click add']);
  expect((await run(steps, { old: [{ customer: 'Acme' }] })).app.input).toEqual([]);
  const { message } = await run(steps, { answer: (_, response) => response.writeHead(500).end() });
  expect(message).toMatch(/cannot be judged.*500/);
});
