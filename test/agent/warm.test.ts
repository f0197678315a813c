// What an earlier run leaves behind, in the cache or as anchors, changes no verdict and no input. Times are by the fake clock.
import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { clock } from '../../src/core/clock.ts';
import { memoryApp } from '../support/memory-desktop.ts';
import { memoryProject } from '../support/memory-project.ts';
import { suiteFor, temporaryFolder } from '../support/project.ts';

/** Submit removes the draft and says so. `later` lists what it does then, as [milliseconds, change of state]. */
const desk =
  ({ later = [], onPrint = {}, afterPrint = [] } = {}) =>
  (app) => {
    const state = { draft: 'Unsent draft', said: '', twin: '', error: '', note: '' };
    const button = (name, x, change, timers = []) => ({
      button: name,
      id: name,
      at: [x, 260],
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
      { text: 'Questions go to the front desk', at: [300, 640] },
      button('Submit', 300, { draft: '', said: 'Order saved' }, later),
      button('Print', 420, { note: 'Sent to the printer', ...onPrint }, afterPrint),
      button('Archive', 540, { note: 'Put away' }),
      ...Object.values(state).map((text, row) => ({ text, at: [300, 340 + 50 * row] })),
    ];
  };
const PRINT = { click: 'Print', appears: 'Sent to the printer' };
const ARCHIVE = { click: 'Archive', appears: 'Put away' };

/** `run` runs the steps on a page. A cold run has no cache and no anchors, and a warm one follows two green runs. */
function setUp(steps) {
  const app = memoryApp(desk());
  const project = memoryProject(app, { 'app.suite.yaml': suiteFor(app.url, { orders: steps }, { timeout: '3s' }) });
  const cache = temporaryFolder();
  const once = async (options, folder) => {
    vi.stubEnv('DESKHAND_CACHE', folder);
    Object.assign(app, { page: desk(options), events: [], input: [], times: {} });
    const { statuses, errors, results } = await project.run('--allow-irreversible');
    const waits = Object.values(app.times).map((time) => Math.round(time - app.times.Submit));
    const failedStep = results.tests[0].attempts[0].steps.findIndex(({ status }) => status === 'failed');
    return { status: statuses[0], message: errors[0]?.message, failedStep, input: app.input, waits };
  };
  return {
    cold(options) {
      rmSync('playbooks', { recursive: true, force: true });
      return once(options, 'off');
    },
    async warmUp() {
      for (let round = 0; round < 2; round++) expect(await once({}, cache)).toMatchObject({ status: 'passed' });
    },
    warm: (options) => once(options, cache),
  };
}

/** By kind: the checks of Submit, what the app then does, and until when that must be red and must stop the next click. */
const FAULTS = {
  'a success is taken back': [{ see: 'Order saved' }, { said: 'Card declined' }, 3000, 250],
  'a result vanishes': [{ appears: 'Order saved' }, { said: '' }, 250, 250],
  'a row is doubled': [{ see: { text: 'Order saved', count: 1 } }, { twin: 'Order saved' }, 500, 500],
  'a dismissed text returns': [{ notSee: 'Unsent draft' }, { draft: 'Unsent draft' }, 500, 500],
  'an error comes late': [{ see: 'Order saved', never: 'Card declined' }, { error: 'Card declined' }, 2000, 2000],
  'what is held goes': [{ appears: 'Order saved', hold: '2s' }, { said: '' }, 2000, 2000],
  'what must not change goes': [
    { appears: 'Order saved', still: 'Order 4711', notSee: 'Unsent draft' },
    { said: '' },
    500,
    500,
  ],
};

test.each(Object.entries(FAULTS))(
  'if %s after any delay, a cold and a warm run give the same verdict and send the same input at the same times',
  async (_, [checks, change, redUntilMs, stopsUntilMs]) => {
    const { cold, warmUp, warm } = setUp([{ click: 'Submit', ...checks }, PRINT, ARCHIVE]);
    const delays = [
      190,
      320,
      ...fc.sample(fc.integer({ min: 1, max: 3500 }), { seed: 25, numRuns: 5, unbiased: true }),
    ];
    const pages = delays.map((ms) => ({ later: [[ms, change]] }));
    const first = [];
    for (const page of pages) first.push(await cold(page));
    await warmUp();
    for (const [index, page] of pages.entries()) {
      const ms = delays[index];
      expect(await warm(page), `after ${ms} ms`).toEqual(first[index]);
      if (ms < redUntilMs) expect(first[index], `after ${ms} ms`).toMatchObject({ status: 'failed', failedStep: 1 });
      if (ms < stopsUntilMs) expect(first[index].input, `after ${ms} ms`).toEqual(['click Submit']);
    }
  },
);

const SUBMIT = { click: 'Submit', appears: 'Order saved' };

test.each([
  [
    'an error replaces it after 2 s',
    { later: [[2000, { said: 'Could not save' }]] },
    /"Could not save" showed instead/,
  ],
  ['it vanishes after 700 ms', { later: [[700, { said: '' }]] }, /went within "hold"/],
  [
    'it vanishes, and an error comes later',
    {
      later: [
        [1200, { said: '' }],
        [2200, { said: 'Save failed' }],
      ],
    },
    /Save failed/,
  ],
  ['it vanishes after 1.5 s', { later: [[1500, { said: '' }]] }, undefined],
  ['a harmless text replaces it after 2 s', { later: [[2000, { said: 'Ready for the next' }]] }, undefined],
  ['an error replaces it after 3.5 s', { later: [[3500, { said: 'Could not save' }]] }, undefined],
  ['the next click takes it away', { onPrint: { said: '' } }, undefined],
])('a result is watched while the next step runs: %s', async (_, page, says) => {
  const run = await setUp([SUBMIT, PRINT]).cold(page);
  expect(run).toMatchObject(says ? { failedStep: 1, message: expect.stringMatching(says) } : { status: 'passed' });
});

test('an error that a later step checks for fails no earlier one', async () => {
  const { cold } = setUp([SUBMIT, { click: 'Print', appears: 'Printing failed' }]);
  expect(await cold({ afterPrint: [[900, { said: 'Printing failed' }]] })).toMatchObject({ status: 'passed' });
});

test('an irreversible step waits until no late error can come', async () => {
  const { cold } = setUp([SUBMIT, { ...ARCHIVE, irreversible: true }]);
  expect(await cold({ later: [[2500, { said: 'Card declined' }]] })).toMatchObject({
    status: 'failed',
    input: ['click Submit'],
  });
  expect(await cold()).toMatchObject({ status: 'passed', input: ['click Submit', 'click Archive'] });
});

test.each([
  ['never', { see: 'Order saved', never: 'Out of paper' }, { error: 'Out of paper' }],
  ['hold', { appears: 'Order saved', hold: '2s' }, { said: 'Order printed' }],
])('a step that rightly ends a %s waits for it', async (_, checks, onPrint) => {
  const run = await setUp([{ click: 'Submit', ...checks }, PRINT]).cold({ onPrint });
  expect(run.status, run.message).toBe('passed');
  expect(run.waits[1]).toBeGreaterThanOrEqual(2000);
});

test('a text that comes after the time of a never fails nothing', async () => {
  const { cold } = setUp([{ click: 'Submit', see: 'Order saved', never: { text: 'Card declined', for: '1s' } }, PRINT]);
  expect(await cold({ later: [[1300, { error: 'Card declined' }]] })).toMatchObject({ status: 'passed' });
});

test('a condition waits for a dialog that the last run did not have', async () => {
  const { warmUp, warm } = setUp([SUBMIT, { if: { see: 'Please print' }, ...PRINT }, ARCHIVE]);
  await warmUp();
  expect((await warm({ later: [[300, { error: 'Please print' }]] })).input).toEqual([
    'click Submit',
    'click Print',
    'click Archive',
  ]);
});

test('an anchor does not skip a rival that has come since', async () => {
  const { warmUp, warm } = setUp([SUBMIT, PRINT]);
  await warmUp();
  expect(await warm({ later: [[1, { twin: 'Print' }]] })).toMatchObject({
    message: expect.stringContaining('2 equally good matches'),
    input: ['click Submit'],
  });
});

test('the last check of a flow is watched as a check of the test is', async () => {
  const app = Object.assign(memoryApp(desk()), { times: {} });
  const flows = { submit: { goal: 'Submit it', steps: [{ click: 'Submit', notSee: 'Unsent draft' }] } };
  const project = memoryProject(app, {
    'app.suite.yaml': suiteFor(app.url, { orders: [{ use: 'submit' }, PRINT] }, { timeout: '3s' }),
    'playbooks/app.yaml': { flows },
  });
  expect([(await project.run()).statuses, (await project.run()).statuses]).toEqual([['passed'], ['passed']]);
  app.page = desk({ later: [[300, { draft: 'Unsent draft' }]] });
  expect((await project.run()).errors).toMatchObject([
    { message: expect.stringContaining('notSee: Unsent draft did not') },
  ]);
});
