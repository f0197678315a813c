import { expect, test } from 'vitest';
import { CREATE_FLOW, CREATE_STEP } from '../support/app.ts';
import { ledger, memoryApp } from '../support/memory-desktop.ts';
import { memoryProject } from '../support/memory-project.ts';
import { CREATE_MOVES, startModels } from '../support/models.ts';
import { NO_CALLS, suiteFor } from '../support/project.ts';

/** Submit shows each of `messages`, given as [milliseconds, text]. */
const shop =
  (...messages) =>
  (app) => {
    let said = '';
    const onClick = () => {
      app.record('submitted');
      for (const [ms, text] of messages) app.later(ms, () => (said = text));
    };
    return () => [
      { text: 'Order 4711', size: 32, at: [300, 140] },
      { text: 'Two boxes of paper', at: [300, 200] },
      { button: 'Submit', at: [300, 260], onClick },
      { button: 'Archive', at: [420, 260], onClick: () => (app.record('archived'), (said = 'Put away')) },
      { text: said, at: [300, 340] },
    ];
  };
const SUBMIT = { click: 'Submit', appears: 'Order saved' };
const ARCHIVE = { click: 'Archive', appears: 'Put away' };

function setUp(page, steps, more) {
  const app = memoryApp(page);
  return { app, project: memoryProject(app, { 'app.suite.yaml': suiteFor(app.url, { orders: steps }, more) }) };
}

test.each([
  [200, {}, 'failed', 'It must for 250 ms'],
  [600, { strict: false }, 'passed', 'within "hold"'],
  [600, {}, 'failed', 'hold: 250ms'],
  [600, { hold: 0 }, 'passed', ''],
  [2000, {}, 'passed', ''],
  [2000, { hold: '3s' }, 'failed', 'within "hold"'],
])('a last message that goes after %i ms, with %j, is %s', async (ms, more, status, says) => {
  const run = await setUp(shop([1, 'Order saved'], [ms, '']), [SUBMIT], more).project.run();
  expect([run.statuses, run.output]).toEqual([[status], expect.stringContaining(says)]);
});

test.each([
  ['Order 110 saved', 'passed'],
  ['Order 1110 saved', 'failed'],
])('a result with a caret in it, which then reads %j, is %s', async (later, status) => {
  const page = (app) => {
    let widgets = [];
    const onClick = () => {
      app.later(1, () => (widgets = [{ text: 'Order 110 saved', at: [300, 340] }]));
      app.later(
        600,
        () =>
          (widgets = [
            { text: later, at: [300, 340] },
            { caret: true, at: [366, 340] },
          ]),
      );
    };
    return () => [{ button: 'Submit', at: [300, 260], onClick }, ...widgets];
  };
  const run = await setUp(page, [{ click: 'Submit', see: 'Order 110 saved' }]).project.run();
  expect(run.statuses, run.output).toEqual([status]);
});

test.each([
  ['Card declined', 'failed', ['submitted']],
  ['Order saved', 'passed', ['submitted', 'archived']],
])('with hold on a step, a message that becomes %j is %s before the next action', async (later, status, events) => {
  const { app, project } = setUp(shop([1, 'Order saved'], [2500, later]), [{ ...SUBMIT, hold: '3s' }, ARCHIVE]);
  expect([(await project.run()).statuses, app.events]).toEqual([[status], events]);
});

test('notSee of a text that was never there names never, and passes only without strict', async () => {
  const { project } = setUp(shop([1, 'Order saved']), [{ ...SUBMIT, notSee: 'Error' }], { strict: false });
  expect(await project.run()).toMatchObject({ statuses: ['passed'], output: expect.stringContaining('use "never"') });
  expect(await project.run('--strict')).toMatchObject({ statuses: ['failed'], errors: [{ code: 'NO_PROOF' }] });
});

test.each([
  ['Card declined', 'failed'],
  ['Receipt sent', 'passed'],
])("a suite's never sees %j between two steps, and the test is %s", async (text, status) => {
  const page = shop([1, text], [300, 'Order saved']);
  const run = await setUp(page, [SUBMIT, ARCHIVE], { never: ['Error', 'declined'] }).project.run();
  expect(run.statuses, run.output).toEqual([status]);
});

test('a soft check fails the test with its own message, and the steps after it run', async () => {
  const steps = [{ ...SUBMIT, soft: true, timeout: '1s' }, { see: 'Three boxes', soft: true, timeout: '1s' }, ARCHIVE];
  const { app, project } = setUp(shop([1, 'Card declined']), steps);
  const run = await project.run();
  expect([run.statuses, run.exitCode, app.events]).toEqual([['failed'], 1, ['submitted', 'archived']]);
  expect(run.errors[0].message).toContain('appears: Order saved did not hold');
  expect(run.results.tests[0].attempts[0].steps.map(({ status }) => status)).toEqual([
    'passed',
    'failed',
    'failed',
    'passed',
  ]);
  expect(run.output).toContain('see: Three boxes did not hold');
  expect(project.learnt()).toEqual({});
});

test.each([
  ['after', [{ ...SUBMIT, irreversible: true }, { see: 'Three boxes', soft: true, timeout: '1s' }, ARCHIVE]],
  ['before', [SUBMIT, { see: 'Three boxes', soft: true, timeout: '1s' }, { ...ARCHIVE, irreversible: true }]],
])('a soft check that fails %s an irreversible step ends the test', async (_, steps) => {
  const { app, project } = setUp(shop([1, 'Order saved']), steps);
  expect([(await project.run('--allow-irreversible')).statuses, app.events]).toEqual([['failed'], ['submitted']]);
});

test('prove names the lines that nothing notices, leaves hooks and prove: false alone, and learns nothing', async () => {
  const suite = `before: [{ open: http://app.test/ }]
tests:
  - name: lax
    steps:
      - click: Submit
      - { click: Archive, appears: Put away }
      - { click: Archive, prove: false }
  - name: sound
    steps:
      - { click: Submit, appears: Order saved }
      - { if: Overdue, click: Archive }
`;
  const app = memoryApp(shop([1, 'Order saved']));
  const project = memoryProject(app, { 'app.suite.yaml': suite });
  const { exitCode, output } = await project.inProcess('prove', '--json');
  expect([exitCode, JSON.parse(output)]).toMatchObject([
    1,
    {
      tests: [
        {
          name: 'lax',
          actions: [
            { line: 5, noticed: false },
            { line: 6, noticed: true },
          ],
        },
        { name: 'sound', actions: [{ line: 10, noticed: true }] },
      ],
    },
  ]);
  expect(app.events.join(' ')).toBe('submitted archived archived archived archived submitted submitted');
  expect(project.learnt()).toEqual({});
});

test('prove gives the check to add, and exits with 0 once it is there', async () => {
  const { project } = setUp(shop([1, 'Order saved']), [{ click: 'Submit' }, { still: 'Order 4711' }]);
  expect((await project.inProcess('prove')).output).toMatch(/app.suite.yaml:\d+:\d+ {2}click: Submit\n.*Add: appears:/);
  project.write('app.suite.yaml', suiteFor('http://app.test/', { orders: [SUBMIT] }));
  expect(await project.inProcess('prove')).toMatchObject({ exitCode: 0 });
});

test('prove sends no irreversible step unless that is allowed, and withholds nothing from a red test', async () => {
  const { app, project } = setUp(shop([1, 'Order saved']), [{ ...SUBMIT, irreversible: true }]);
  expect([await project.inProcess('prove'), app.events]).toMatchObject([
    { exitCode: 1, output: expect.stringContaining('blocked') },
    [],
  ]);
  expect([(await project.inProcess('prove', '--allow-irreversible')).exitCode, app.events]).toEqual([0, ['submitted']]);
});

test.each([
  [['$1,204.50', '$1,310.00'], '$987.20', '$NaN'],
  [
    ['Approved, reference 88213, $64.50', 'Approved, reference 90417, $64.50'],
    'Approved, reference 91552, $64.50',
    'Declined, reference 91552, $64.50',
  ],
  [
    ['Approved, reference 88213, $64.50', 'Approved, reference 90417, $64.50'],
    'Approved, reference 7, $64.50',
    'Approved, reference 91552, $0.00',
  ],
  [['Sent 10:15', 'Sent 11:42'], 'Sent 9:03', 'Sent Failed'],
])('after nights with %j, %j matches the baseline and %j does not', async (nights, healthy, broken) => {
  const { app, project } = setUp(shop(), [{ click: 'Submit', expect: 'It went through', timeout: '3s' }]);
  const night = async (text) => (
    (app.page = shop([1, text])),
    (await project.run('--models', text === healthy || text === broken ? 'none.yaml' : 'verifier.yaml')).statuses[0]
  );
  project.write('none.yaml', {});
  project.write('verifier.yaml', (await startModels(app)).config('verifier'));
  for (const text of nights) await night(text);
  expect([await night(healthy), await night(broken)]).toEqual(['passed', 'failed']);
});

test.each([
  ['corners in thousandths', [230, 430, 330, 465]],
  ['a box in pixels', [295, 345, 120, 28]],
  ['a wrong place', [900, 900, 950, 950]],
])("the verifier's region, as %s, only adds to what is protected", async (kind, region) => {
  const statement = kind === 'a wrong place' ? 'The total is right' : 'It adds up';
  const { app, project } = setUp(shop(), [{ click: 'Submit', expect: statement }]);
  const models = Object.assign(await startModels(app), { verifier: () => ({ verdict: 'pass', region }) });
  project.write('models.config.yaml', models.config('verifier'));
  const calls = [];
  for (const total of [64, 72, 91]) {
    app.page = shop([1, `Total $${total}.50`]);
    calls.push((await project.run()).calls.verifier);
  }
  expect(calls).toEqual([2, 2, 2]);
});

test.each([
  ['The order is not marked as saved.', 'failed'],
  ['The order is marked as saved, and no error is shown.', 'passed'],
])('a verifier that passes, and observes %j, leaves the test %s', async (observed, status) => {
  const { app, project } = setUp(shop([1, 'Order saved']), [
    { click: 'Submit', expect: 'The order is marked as saved', timeout: '3s' },
  ]);
  const models = Object.assign(await startModels(app), { verifier: () => ({ verdict: 'pass', observed }) });
  project.write('models.config.yaml', models.config('verifier'));
  expect((await project.run()).statuses).toEqual([status]);
});

test.each([
  ['Updated 10:15:07', 'Updated 10:15:08', 'failed'],
  ['Edited just now', 'Edited 2 minutes ago', 'failed'],
  ['Items in cart: 1', 'Items in cart: 2', 'healed'],
])('a click after which only %j becomes %j is %s when the next target is missing', async (first, second, status) => {
  const app = memoryApp(() => {
    let [line, said] = [first, ''];
    return () => [
      { text: line, at: [300, 200] },
      { button: 'Submit', at: [300, 260], onClick: () => (line = second) },
      { button: 'Finish', id: 'finish', at: [420, 260], onClick: () => (said = 'All done') },
      { text: said, at: [300, 340] },
    ];
  });
  const models = Object.assign(await startModels(app), { moves: ['click finish'] });
  const project = memoryProject(app, {
    'app.suite.yaml': suiteFor(app.url, { orders: [{ do: 'Order', see: 'All done', timeout: '2s' }] }),
    'playbooks/app.yaml': { flows: { order: { goal: 'Order', steps: [{ click: 'Submit' }, { click: 'Complete' }] } } },
    'models.config.yaml': models.config('navigator'),
  });
  expect((await project.run()).statuses).toEqual([status]);
});

test("a person's check in a playbook outlasts any number of red nights", async () => {
  const app = memoryApp(ledger());
  const models = await startModels(app);
  const steps = [...CREATE_FLOW.steps, { see: 'Receipt sent', timeout: '1s' }];
  const project = memoryProject(app, {
    'app.suite.yaml': suiteFor(app.url, { creates: [CREATE_STEP] }, { vars: { customer: 'Acme' } }),
    'playbooks/app.yaml': { flows: { create: { ...CREATE_FLOW, steps } } },
    'models.config.yaml': models.config('navigator'),
  });
  for (let night = 0; night < 4; night++) {
    models.moves = [...CREATE_MOVES];
    expect(await project.run()).toMatchObject({ statuses: ['failed'], calls: NO_CALLS });
  }
  expect(project.yaml('playbooks/app.yaml').flows.create).toMatchObject({ confidence: 0, steps });
});

test.each([
  ['some letters', 9, false, 'failed'],
  ['some letters', 9, true, 'passed'],
  ['nothing', 0, false, 'failed'],
  ['nothing', 0, true, 'passed'],
])(
  'a busy app has drawn %s (%i) when typing ends, Enter works: %s, and the test is %s',
  async (_, drawn, works, status) => {
    const chat = (app) => {
      let [shown, posted, isBusy] = [drawn, '', false];
      app.onKey = () => works && app.later(900, () => ([posted, app.values.draft] = [app.values.draft, '']));
      app.focus = 'draft';
      return () => {
        if (app.values.draft && !isBusy) app.later(800, () => (shown = Infinity));
        isBusy = !!app.values.draft;
        return [
          { text: 'General channel', size: 32, at: [300, 140] },
          { text: posted, at: [300, 220] },
          { text: (app.values.draft ?? '').slice(0, shown), at: [300, 500] },
        ];
      };
    };
    const steps = [{ type: 'Lunch is ready now\n', appears: 'Lunch is ready now', timeout: '3s' }];
    const run = await setUp(chat, steps).project.run();
    expect(run.statuses, run.output).toEqual([status]);
  },
);

test.each([
  ['see', [{ click: 'Submit', see: 'Order saved' }]],
  ['appears', [{ click: 'Submit' }, { appears: 'Order saved' }]],
])('a toast of 300 ms is caught by %s', async (_, steps) => {
  const run = await setUp(shop([100, 'Order saved'], [400, '']), steps, { hold: '250ms' }).project.run();
  expect(run.statuses, run.output).toEqual(['passed']);
});

test('a toast of 300 ms is caught by the verifier, and then by its baseline', async () => {
  const steps = [{ click: 'Submit', expect: 'A message says "Order saved"' }];
  const { app, project } = setUp(shop([100, 'Order saved'], [400, '']), steps, { hold: '250ms' });
  project.write('models.config.yaml', (await startModels(app)).config('verifier'));
  expect((await project.run()).statuses).toEqual(['passed']);
  expect(await project.run()).toMatchObject({ statuses: ['passed'], calls: NO_CALLS });
});
