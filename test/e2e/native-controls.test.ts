// A real Qt window, judged by the file that it writes as it quits.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject, ROOT } from '../support/project.ts';

const launch = (STORE) => ({
  launch: { app: '/usr/bin/python3', args: [join(ROOT, 'test/support/settings.py')], env: { STORE } },
  see: 'Interval',
  timeout: '30s',
});

test("Qt's time, date, spin box, slider, cell and file dialog are worked, and the app is asked to quit", async () => {
  const project = makeProject({ 'prices.txt': 'Oak costs 12' });
  const steps = [
    launch(join(project.folder, "it's stored.json")),
    { fill: { target: 'From', text: '09:30' } },
    { fill: { target: 'Day', text: '2027-03-18' } },
    { fill: { target: 'Due', text: '11/8/27' } },
    { fill: { target: 'Interval', text: '15' } },
    { slide: { target: 'Volume', to: '80%' } },
    { fill: { target: { row: 'Bracket', column: 'Shelf' }, text: 'East' } },
    { upload: { target: 'Import', file: 'prices.txt' }, appears: 'Oak costs 12' },
    { quit: 'python3' },
  ];
  project.write('a.suite.yaml', { tests: [{ name: 'sets all', steps }] });
  const run = await project.run();
  expect(run.statuses, run.output).toEqual(['passed']);
  expect(project.yaml("it's stored.json")).toEqual([
    '09:30',
    '2027-03-18',
    '11/8/27',
    15,
    8,
    ['North', 'East'],
    'Oak costs 12',
  ]);
});

test('an app that crashes fails its test with its status and last output, and one that a command ends does not', async () => {
  const start = launch('stored.json');
  const tests = {
    'waits for a result': [start, { click: 'Repair', appears: 'Repaired', timeout: '20m' }],
    'would be green': [start, { click: 'Repair' }, { shell: 'sleep 2' }],
    'is ended on purpose': [start, { shell: 'kill -9 $(xdotool getactivewindow getwindowpid); sleep 2' }],
    'has nothing to quit': [{ quit: 'mousepad', see: 'Never' }],
  };
  const project = makeProject({
    'a.suite.yaml': { tests: Object.entries(tests).map(([name, steps]) => ({ name, steps })) },
  });
  const run = await project.run();
  const crash = /^python3 has crashed, with exit status 134 \(SIGABRT\). Its last output:\n[^]*The ledger is damaged/;
  expect(
    run.errors.map((error) => error?.message),
    run.output,
  ).toEqual([
    expect.stringMatching(crash),
    expect.stringMatching(crash),
    undefined,
    'mousepad has no window, so it cannot be asked to quit.',
  ]);
  expect(run.errors[0].code).toBe('APP_CRASHED');
});
