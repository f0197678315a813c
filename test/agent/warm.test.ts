// What an earlier run leaves in the cache ends waits, and changes no verdict. Times are by the fake clock.
import { expect, test, vi } from 'vitest';
import { clock } from '../../src/core/clock.ts';
import { memoryApp } from '../support/memory-desktop.ts';
import { memoryProject } from '../support/memory-project.ts';
import { suiteFor, temporaryFolder } from '../support/project.ts';

/** Submit removes the draft and says so. `later` lists what it does then, as [milliseconds, change of state]. */
const desk =
  ({ later = [], total = 'Total 128.50', onPrint = {} } = {}) =>
  (app) => {
    const state = { draft: true, said: '', error: '', note: '', total: '' };
    const button = (name, x, change, timers = []) => ({
      ...{ button: name, at: [x, 260] },
      onClick() {
        app.record(name);
        app.times[name] = clock.now();
        Object.assign(state, change);
        for (const [ms, each] of timers) app.later(ms, () => Object.assign(state, each));
      },
    });
    return () => [
      { text: 'Order 4711', size: 32, at: [300, 140] },
      { text: 'Two boxes of paper', at: [300, 200] },
      button('Submit', 300, { draft: false, said: 'Order saved', total }, later),
      button('Print', 420, { note: 'Sent to the printer', ...onPrint }),
      button('Archive', 540, { note: 'Put away' }),
      ...[state.draft ? 'Unsent draft' : '', state.said, state.total, state.error, state.note].map((text, row) => ({
        text,
        at: [300, 340 + 50 * row],
      })),
    ];
  };
const [PRINT, ARCHIVE] = [
  { click: 'Print', appears: 'Sent to the printer' },
  { click: 'Archive', appears: 'Put away' },
];

/** Runs it once on the healthy page. `again` runs it on another, with the cache or without. */
async function warmedUp(steps, healthy) {
  const app = memoryApp(desk(healthy));
  const project = memoryProject(app, { 'app.suite.yaml': suiteFor(app.url, { orders: steps }, { timeout: '3s' }) });
  const cache = temporaryFolder();
  const again = async (options = healthy, folder = cache) => {
    vi.stubEnv('DESKHAND_CACHE', folder);
    Object.assign(app, { page: desk(options), events: [], times: {} });
    const run = await project.run('--allow-irreversible');
    const after = (name) => app.times[name] - app.times.Submit;
    return { ...run, events: app.events, printedAfter: after('Print'), archivedAfter: after('Archive') };
  };
  const cold = await again();
  expect(cold.statuses, cold.output).toEqual(['passed']);
  return { cold, again };
}

test.each([
  ['notSee', { notSee: 'Unsent draft' }, 500],
  ['appears', { appears: 'Order saved' }, 150],
  ['count', { see: { text: 'Order saved', count: 1 } }, 500],
  ['never', { see: 'Order saved', never: 'Card declined' }, 2000],
  ['hold', { appears: 'Order saved', hold: '3s' }, 3000],
])('with %s, the next step waits in the first run, and not in the second', async (_, checks, waitMs) => {
  const { cold, again } = await warmedUp([{ click: 'Submit', ...checks }, PRINT, ARCHIVE]);
  const [warm, off] = [await again(), await again({}, 'off')];
  expect([warm.statuses, warm.events]).toEqual([['passed'], ['Submit', 'Print', 'Archive']]);
  expect(Math.min(cold.printedAfter, off.printedAfter)).toBeGreaterThanOrEqual(waitMs);
  expect(warm.printedAfter).toBeLessThan(100);
});

test.each([
  ['one digit differs', { see: 'Total 128.50' }, { total: 'Total 128.30' }, /Total 128.50 did not hold/],
  [
    'the text comes back',
    { notSee: 'Unsent draft' },
    { later: [[20, { draft: true }]] },
    /notSee: Unsent draft did not/,
  ],
  [
    'the message is taken back',
    { appears: 'Order saved' },
    { later: [[20, { said: 'Card declined' }]] },
    /Order saved did not/,
  ],
  [
    'an error comes late',
    { see: 'Order saved', never: 'Card declined' },
    { later: [[1500, { error: 'Card declined' }]] },
    /never: Card declined does not hold/,
  ],
  [
    'an error comes and goes',
    { see: 'Order saved', never: 'Card declined' },
    {
      later: [
        [900, { error: 'Card declined' }],
        [1200, { error: '' }],
      ],
    },
    /never: Card declined/,
  ],
  [
    'what is held goes',
    { appears: 'Order saved', hold: '3s' },
    { later: [[2500, { said: 'Card declined' }]] },
    /Card declined.* showed instead/,
  ],
  [
    'a text comes that never was there',
    { see: 'Order saved', notSee: 'Card declined' },
    { later: [[300, { error: 'Card declined' }]] },
    /notSee: Card declined did not/,
  ],
])('if %s, its own step fails with a cache and without', async (_, checks, broken, says) => {
  const { again } = await warmedUp([{ click: 'Submit', ...checks }, PRINT, ARCHIVE]);
  expect((await again()).statuses).toEqual(['passed']);
  for (const run of [await again(broken), await again(broken, 'off')]) {
    expect(run.errors, run.output).toMatchObject([{ code: 'CHECK_FAILED', message: expect.stringMatching(says) }]);
    expect(run.results.tests[0].attempts[0].steps[1].status).toBe('failed');
  }
  expect((await again()).statuses).toEqual(['passed']);
});

test('an irreversible step waits for the watches of earlier ones', async () => {
  const steps = [
    { click: 'Submit', see: 'Order saved', never: 'Card declined' },
    PRINT,
    { ...ARCHIVE, irreversible: true },
  ];
  const { again } = await warmedUp(steps);
  const warm = await again();
  expect([warm.statuses, warm.printedAfter < 100, warm.archivedAfter >= 2000]).toEqual([['passed'], true, true]);
  expect(await again({ later: [[1500, { error: 'Card declined' }]] })).toMatchObject({
    statuses: ['failed'],
    events: ['Submit', 'Print'],
  });
});

test.each([
  ['never', { see: 'Order saved', never: 'Out of paper' }, { error: 'Out of paper' }],
  ['hold', { appears: 'Order saved', hold: '2s' }, { said: 'Order printed' }],
])('a step that rightly ends a %s waits for it in every run', async (_, checks, onPrint) => {
  const { again } = await warmedUp([{ click: 'Submit', ...checks }, PRINT, ARCHIVE], { onPrint });
  const warm = await again();
  expect([warm.statuses, warm.printedAfter >= 2000], warm.output).toEqual([['passed'], true]);
});

test('a text that comes after the time of a never fails nothing', async () => {
  const { again } = await warmedUp([
    { click: 'Submit', see: 'Order saved', never: { text: 'Card declined', for: '1s' } },
    PRINT,
    ARCHIVE,
  ]);
  expect((await again({ later: [[1300, { error: 'Card declined' }]] })).statuses).toEqual(['passed']);
});

test('a condition waits for a dialog that the last run did not have', async () => {
  const { again } = await warmedUp([
    { click: 'Submit', appears: 'Order saved' },
    { if: { see: 'Please print' }, ...PRINT },
    ARCHIVE,
  ]);
  expect((await again({ later: [[300, { error: 'Please print' }]] })).events).toEqual(['Submit', 'Print', 'Archive']);
});

test('after a failure, the steps before it wait as they did at first', async () => {
  const { again } = await warmedUp([{ click: 'Submit', appears: 'Order saved' }, PRINT, ARCHIVE]);
  expect((await again({ onPrint: { note: 'Printer offline' } })).statuses).toEqual(['failed']);
  expect((await again()).printedAfter).toBeGreaterThanOrEqual(150);
});

test('the last check of a flow is watched as long on a known screen as on a new one', async () => {
  const app = memoryApp(desk());
  const flows = { submit: { goal: 'Submit it', steps: [{ click: 'Submit', notSee: 'Unsent draft' }] } };
  const suite = suiteFor(app.url, { orders: [{ use: 'submit' }, PRINT] }, { timeout: '3s' });
  const project = memoryProject(Object.assign(app, { times: {} }), {
    'app.suite.yaml': suite,
    'playbooks/app.yaml': { flows },
  });
  expect([(await project.run()).statuses, (await project.run()).statuses]).toEqual([['passed'], ['passed']]);
  app.page = desk({ later: [[300, { draft: true }]] });
  expect((await project.run()).errors).toMatchObject([
    { message: expect.stringContaining('notSee: Unsent draft did not') },
  ]);
});
