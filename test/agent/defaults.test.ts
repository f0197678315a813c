// The defaults that need no real browser to show. Times are by the fake clock.
import { expect, onTestFinished, test, vi } from 'vitest';
import { clock } from '../../src/core/clock.ts';
import { ScreenRecogniser } from '../../src/reader/screen/recogniser.ts';
import { TextReader } from '../../src/reader/text-reader.ts';
import { detector } from '../../src/scene/detect/detector.ts';
import { memoryApp } from '../support/memory-desktop.ts';
import { memoryProject } from '../support/memory-project.ts';
import { suiteFor } from '../support/project.ts';

/** Submit changes the page as `change` says. */
const form = (change) => () => {
  const state = { old: 'Saved yesterday', said: '' };
  return () => [
    { text: 'Order 4711', size: 32, at: [300, 140] },
    { text: state.old, at: [300, 200] },
    { button: 'Submit all', at: [300, 260], onClick: () => Object.assign(state, change) },
    { text: state.said, at: [300, 340] },
  ];
};
const CLICK = { click: 'Submit all' };
const SAYS_SO = { said: 'Order sent' };

async function runOn(page, steps, more, ...flags) {
  const app = memoryApp(page);
  const suite = suiteFor(app.url, { orders: steps }, { timeout: '2s', ...more });
  return { app, ...(await memoryProject(app, { 'app.suite.yaml': suite }).run(...flags)) };
}

test.each([
  ['by default', {}, [], 'failed'],
  ['with strict: false', { strict: false }, [], 'passed'],
  ['with strict: false and --strict', { strict: false }, ['--strict'], 'failed'],
])(
  '%s, a check that held before its action is judged as strict says, and gives the line to write',
  async (_, more, flags, status) => {
    const run = await runOn(form({}), [{ ...CLICK, see: 'Saved' }], more, ...flags);
    expect([run.statuses, run.output]).toEqual([[status], expect.stringContaining('write: still: Saved')]);
  },
);

test.each([
  [SAYS_SO, 'passed'],
  [{}, 'failed'],
])(
  'of the checks between two actions, a later one may be the one that turns true: %j is %s',
  async (change, status) => {
    const run = await runOn(form(change), [CLICK, { see: 'Order 4711' }, { if: 'Order sent', see: 'Order sent' }]);
    expect(run.statuses, run.output).toEqual([status]);
  },
);

test.each([
  ['Saved', {}, undefined],
  ['Saved', { old: '' }, /still: Saved did not hold/],
  ['Order sent', SAYS_SO, /was not seen there before the action/],
  [{ text: 'Saved', below: 'Order 4711', count: 1 }, SAYS_SO, undefined],
])('still: %j, after the change %j', async (still, change, says) => {
  const run = await runOn(form(change), [{ ...CLICK, still }]);
  expect(run.errors[0]?.message ?? run.statuses[0]).toMatch(says ?? 'passed');
});

test('exact: false allows part of a text', async () => {
  const run = await runOn(form(SAYS_SO), [{ click: { text: 'Submit', exact: false }, appears: 'Order sent' }]);
  expect(run.statuses, run.output).toEqual(['passed']);
});

test('a click goes to its own row, if the rows move down while its target is being read', async () => {
  let shift = 0;
  let said = '';
  const list = (app) => () => [
    { text: 'Orders', size: 32, at: [300, 140] },
    ...['Alder', 'Birch', 'Cedar', 'Douglas'].flatMap((name, row) => [
      { text: name, at: [300, 220 + shift + 50 * row] },
      { button: 'Cancel', at: [440, 220 + shift + 50 * row], onClick: () => (app.record(name), (said = 'Cancelled')) },
    ]),
    { text: said, at: [300, 600] },
  ];
  const app = memoryApp(list);
  const steps = [{ click: { text: 'Cancel', row: 'Cedar' }, requires: 'Orders', appears: 'Cancelled' }];
  const project = memoryProject(app, { 'app.suite.yaml': suiteFor(app.url, { cancels: steps }) });
  // "requires" is confirmed after the target has been found, so the rows move at the last moment.
  const { remember } = TextReader.prototype;
  let hasTarget = false;
  const spy = vi.spyOn(TextReader.prototype, 'remember').mockImplementation(async function (frame, question, answer) {
    if (hasTarget && shift === 0) {
      shift = 50;
      await app.repaint();
    }
    const result = await remember.call(this, frame, question, answer);
    hasTarget ||= question[0] === 'target';
    return result;
  });
  const run = await project.run().finally(() => spy.mockRestore());
  expect([run.statuses, shift, app.events], run.output).toEqual([['passed'], 50, ['Cedar']]);
});

test.each([
  [2000, 'passed', ''],
  [75_000, 'failed', 'more text than could be read in time'],
])('on a screen that takes %i ms to read, a check with a timeout of 10 s is %s in time', async (ms, status, says) => {
  const { read } = ScreenRecogniser.prototype;
  let doneAt;
  const spy = vi.spyOn(ScreenRecogniser.prototype, 'read').mockImplementation(async function (frame, lines, progress) {
    doneAt ??= clock.now() + ms;
    if (doneAt > clock.now()) await progress.pause(doneAt - clock.now());
    return read.call(this, frame, lines, progress);
  });
  // A screen with that much text is not read ahead.
  const ahead = vi.spyOn(detector(), 'findAhead').mockReturnValue(undefined);
  onTestFinished(() => [spy, ahead].forEach((each) => each.mockRestore()));
  const page = () => () => [{ text: `Ledger of ${ms} rows`, at: [300, 140] }];
  const run = await runOn(page, [{ see: `${ms} rows` }], { timeout: '10s' });
  expect([run.statuses, run.output]).toEqual([[status], expect.stringContaining(says)]);
  expect(run.results.tests[0].attempts[0].steps.at(-1).durationMs).toBeLessThan(11_000);
});
