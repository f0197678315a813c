import { expect, test } from 'vitest';
import { CREATE_FLOW, ledger, startApp } from '../support/app.ts';
import { serve } from '../support/http.ts';
import { makeProject, suiteFor } from '../support/project.ts';

async function runOn(page, tests, { suite = {}, files = {}, flags = [] } = {}) {
  const app = await startApp(page);
  const project = makeProject({ 'app.suite.yaml': suiteFor(app.url, tests, suite), ...files });
  return { app, project, ...(await project.run(...flags)) };
}

const COMPOSER = `<h1>Chat</h1><label>Message <input id="box" autofocus></label><p id="out"></p><script>
  $('box').onkeydown = ({ key }) => { if (key === 'Escape') record(key); if (key === 'Enter') { record($('box').value); $('box').value = ''; $('out').textContent += ' Delivered' } }</script>`;
const ASCII = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));
const ACCENTED = 'àáâãäåæçèéêëìíîïñòóôõöøùúûüýÿß ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝ œŒ šŠžŽ łŁ čČřŘ őű € – “ ” Привет';

test('all of printable ASCII and accented text arrive exactly, and a final newline is Enter', async () => {
  const steps = [
    { type: '${ascii}\n' },
    { type: `${ACCENTED}\n` },
    { type: '007 $${raw}\n', enter: 'escape_enter' },
    { see: 'Delivered Delivered Delivered' },
  ];
  const run = await runOn(COMPOSER, { types: steps }, { suite: { vars: { ascii: ASCII } } });
  expect(run.statuses, run.output).toEqual(['passed']);
  expect(run.app.events).toEqual([ASCII, ACCENTED, 'Escape', '007 ${raw}']);
});

test("escape_enter is the service's unless a step overrides it, and a variable presses no key", async () => {
  const tests = {
    keys: [{ type: 'one\n' }, { type: 'two\n', enter: 'enter', see: 'Delivered Delivered' }],
    value: [{ type: '${evil}', see: 'Chat' }],
  };
  const run = await runOn(COMPOSER, tests, {
    files: { 'playbooks/app.yaml': 'enter: escape_enter' },
    flags: ['--var', 'evil=three\n'],
  });
  expect(run.statuses, run.output).toEqual(['passed', 'blocked']);
  expect(run.app.events).toEqual(['Escape', 'one', 'two']);
});

test('text that is still in the composer, or was only there, satisfies neither appears nor see', async () => {
  const page = (path) =>
    `<h1>Chat</h1><input autofocus onkeydown="if (event.key === 'Enter' && ${path === '/lost'}) this.value = ''">`;
  const app = await startApp(page);
  const say = (path, check) => [
    { open: app.url + path },
    { type: 'Hello there\n', [check]: 'Hello there', timeout: '1s' },
  ];
  const run = await makeProject({
    'app.suite.yaml': suiteFor('', { stuck: say('/stuck', 'appears'), lost: say('/lost', 'see') }, { before: [] }),
  }).run();
  expect(run.statuses, run.output).toEqual(['failed', 'failed']);
});

test('each pointer action reaches its target', async () => {
  const page = `<h1>Board</h1><p><span ondblclick="record('double')">Twice</span></p><p><span oncontextmenu="record('right'); return false">Context</span></p>
    <p><span onmouseenter="record('hover')">Tooltip</span></p><label><input type="checkbox" style="display:inline;width:auto" onchange="record('ticked')"> Gift wrap</label>
    <p style="user-select:none"><span onmousedown="window.held = true">Card</span><span style="margin-left:300px" onmouseup="if (window.held) record('dropped')">Archive</span></p>
    <div style="height:2500px"></div><button onclick="record('far'); document.body.style.background = '#1a7f37'">Far down</button>`;
  const steps = [
    ...[
      { doubleClick: 'Twice' },
      { rightClick: 'Context' },
      { hover: 'Tooltip' },
      { click: { label: 'Gift wrap' } },
      { drag: { from: 'Card', to: 'Archive' } },
    ],
    { scroll: { direction: 'down', until: 'Far down' } },
    { click: 'Far down', pixels: { region: [20, 300, 100, 100], color: '#1a7f37', atLeast: 9000 } },
  ];
  const run = await runOn(page, { points: steps });
  expect(run.statuses, run.output).toEqual(['passed']);
  expect(run.app.events).toEqual(['double', 'right', 'hover', 'ticked', 'dropped', 'far']);
});

test('twins are an error that shows both, a typo gets the closest text, and a late control is waited for', async () => {
  const extra = `<script>setTimeout(() => { $('help').textContent = 'Late arrival'; $('help').onclick = () => record('late') }, 2500)</script>`;
  const tests = {
    twins: [{ click: 'Edit', see: 'Editing' }],
    typo: [{ click: 'New invocie', see: 'Details', timeout: '500ms' }],
    narrowed: [
      { click: 'Late arrival' },
      { click: { text: 'Edit', row: 'Initech' } },
      { click: { text: 'Edit', nth: 1 }, see: 'Editing Globex' },
    ],
  };
  const run = await runOn(ledger({ extra }), tests);
  expect(run.statuses, run.output).toEqual(['failed', 'failed', 'passed']);
  expect(run.errors[0].message).toMatch(/2 equally good matches, at \(\d+, \d+\), \(\d+, \d+\)/);
  expect(run.output).toMatch(
    /app.suite.yaml:\d+:9 {2}click: New invocie.*\n {2}No text on screen reads like this after 500 ms. Closest: "New invoice" at .* write: New invoice\n {2}Screen: deskhand-results\/typo/,
  );
  expect(run.app.events).toEqual(['late', 'edit Initech', 'edit Globex']);
});

test('notSee does not pass on a blank page, a loading or crashed page, faint text or an error that is about to show', async () => {
  const pages = {
    '/blank': '',
    '/loading': '<h1>Reports</h1><p>Loading…</p>',
    '/faint': '<h1>Reports</h1><p>All of last week</p><p style="color:#e2e3e6">Error in row 7</p>',
    '/late': `<h1>Reports</h1><p id="out">All of last week</p><button onclick="setTimeout(() => $('out').textContent = 'Error in row 7', 200)">Refresh</button>`,
    '/crashed': '<h1>502 Bad Gateway</h1><p>The upstream did not answer</p>',
    '/fetching': `<h1>Reports</h1><p>All of last week</p><img src="${await serve(() => undefined)}">`,
    '/fine': '<h1>Reports</h1><p>All of last week</p><p>No errors</p>',
  };
  const app = await startApp((path) => pages[path]);
  const steps = (path) => [
    { open: app.url + path },
    { ...(path === '/late' && { click: 'Refresh' }), notSee: 'Error', timeout: path === '/fine' ? '10s' : '1s' },
  ];
  const run = await makeProject({
    'app.suite.yaml': suiteFor('', Object.fromEntries(Object.keys(pages).map((path) => [path, steps(path)])), {
      before: [],
    }),
  }).run();
  expect(run.statuses, run.output).toEqual(['failed', 'failed', 'failed', 'failed', 'failed', 'failed', 'passed']);
});

test('conditions choose steps, use hands values to a flow, and a test whose checks were all skipped fails', async () => {
  const tests = {
    chooses: [
      { if: { see: 'Sign in' }, click: { text: 'Edit', row: 'Globex' } },
      {
        unless: { see: 'Sign in' },
        use: { flow: 'shared/create', with: { customer: 'No ${test.id}' } },
        see: 'Invoice stored',
      },
    ],
    empty: [{ if: { see: 'Sign in' }, see: 'Billing' }],
  };
  const run = await runOn(ledger(), tests, { files: { 'playbooks/shared.yaml': { flows: { create: CREATE_FLOW } } } });
  expect(run.statuses, run.output).toEqual(['passed', 'failed']);
  expect(run.app.events).toEqual([`saved No ${run.results.tests[0].id}`]);
});

test('an irreversible step needs its flag, needs proof, and is never retried', async () => {
  const send = (see) => [{ click: { text: 'Edit', row: 'Globex' }, irreversible: true, see }];
  const { app, project, statuses } = await runOn(ledger(), {
    proven: send('Editing Globex'),
    unproven: send('Billing'),
  });
  expect(statuses).toEqual(['blocked', 'blocked']);
  expect(app.events).toEqual([]);
  const run = await project.run('--allow-irreversible', '--retries', '2');
  expect(run, run.output).toMatchObject({ statuses: ['passed', 'failed'], errors: [undefined, { code: 'NO_PROOF' }] });
  expect(app.events).toEqual(['edit Globex', 'edit Globex']);
});

test('input stays with the apps in window', async () => {
  const tests = {
    inside: [{ type: 'inside\n', see: 'Delivered' }],
    outside: [{ launch: 'mousepad' }, { type: 'outside\n', see: 'Delivered', timeout: '1s' }],
  };
  const run = await runOn(COMPOSER, tests, { suite: { window: { apps: ['chromium', 'google-chrome'] } } });
  expect(run.statuses, run.output).toEqual(['passed', 'blocked']);
  expect(run.errors[1].message).toMatch(/mousepad.* is in front/i);
  expect(run.app.events).toEqual(['inside']);
});

test('a warm replay sees a dead button, and one that slides away', async () => {
  let fault = false;
  const app = await startApp(
    (path) => `<h1>Wizard</h1><p id="said">Start</p>
    <div id="box" style="position:relative"><button id="one">First</button><button id="two">Second</button></div><p id="end"></p><script>
    $('one').onclick = () => {
      $('said').textContent = 'Halfway there';
      if (${fault && path === '/slide'}) $('box').animate({ top: ['200px', '100px'] }, { duration: 400, fill: 'forwards' });
    };
    $('two').onclick = () => ${fault && path === '/dead'} || record($('end').textContent = 'All done');</script>`,
  );
  const steps = [
    { click: 'First', see: 'Halfway there' },
    { click: 'Second', see: 'All done', timeout: '3s' },
    { hover: 'Wizard' },
  ];
  const tests = ['dead', 'slide'].map((name) => ({ name, steps: [{ open: `${app.url}/${name}` }, ...steps] }));
  const project = makeProject({ 'app.suite.yaml': { tests } });
  expect((await project.run()).exitCode).toBe(0);
  fault = true;
  const warm = await project.run();
  expect([warm.statuses, app.events.length], warm.output).toEqual([['failed', 'passed'], 3]);
});

test('the browser has a mouse, as a desktop browser does', async () => {
  const queries = ['(hover: hover)', '(pointer: fine)', '(any-hover: hover)', '(any-pointer: coarse)'];
  const app = await startApp(
    `<h1>Probe</h1><script>record(${JSON.stringify(queries)}.map((each) => matchMedia(each).matches).join())</script>`,
  );
  await makeProject({ 'a.suite.yaml': suiteFor(app.url, { looks: [{ see: 'Probe' }] }) }).run();
  expect(app.events).toEqual(['true,true,true,false']);
});
