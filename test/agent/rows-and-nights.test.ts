// `each`, `serial` and the history of runs, through the commands.
import { appendFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ledger, memoryApp } from '../support/memory-desktop.ts';
import { memoryProject } from '../support/memory-project.ts';

const creates = (customer, more = {}) => [
  { click: 'New invoice' },
  { fill: { target: 'Customer', text: customer } },
  { click: 'Save', appears: 'Invoice stored', timeout: '2s', ...more },
];

/** The Save button is dead on the pages whose numbers, counted from 1, are in `app.dead`. */
function setUp(suite, files = {}) {
  let opened = 0;
  const app = memoryApp((own) => ledger({ deadSave: own.dead.includes(++opened) })(own));
  app.dead = [];
  const project = memoryProject(app, { 'a.suite.yaml': { before: [{ open: app.url }], ...suite }, ...files });
  return { app, project };
}
const namesIn = ({ results }) => results.tests.map(({ name }) => name);

describe('each', () => {
  const tests = [{ name: 'bills ${customer}', each: 'rows.csv', steps: creates('${customer} ${code}') }];
  const files = { 'rows.csv': '\uFEFFcustomer;code\r\nAcme;007\r\n;\r\nHooli;12\r\n' };

  test('each row is a test, whose id goes by its name and not by its place', async () => {
    const { app, project } = setUp({ tests }, files);
    const first = await project.run();
    expect(namesIn(first)).toEqual(['bills Acme', 'bills Hooli']);
    expect(app.events).toEqual(['saved Acme 007', 'saved Hooli 12']);
    expect(first.results.tests[0].vars).toEqual({ customer: 'Acme', code: '007' });
    expect(Object.keys(project.learnt())).toHaveLength(3);
    project.write('rows.csv', 'customer,code\nHooli,13\nWayne,1\n');
    const second = await project.run('--grep', 'hooli');
    expect(second.results.tests).toMatchObject([{ id: first.results.tests[1].id, status: 'passed' }]);
  });

  test('a row is retried alone, and shards divide the rows', async () => {
    const { app, project } = setUp({ tests }, files);
    app.dead = [2];
    expect((await project.run('--retries', '1')).statuses).toEqual(['passed', 'flaky']);
    const shards = [await project.run('--shard', '1/2'), await project.run('--shard', '2/2')];
    expect(shards.map(namesIn).sort()).toEqual([['bills Acme'], ['bills Hooli']]);
  });

  test('`before` has the row, and --var cannot pass for changing it', async () => {
    const { app, project } = setUp({
      before: [{ open: 'http://app.test/' }, ...creates('${customer}')],
      tests: [{ name: 'edits', each: [{ customer: 'Acme' }], steps: [{ click: 'New invoice', appears: 'Details' }] }],
    });
    expect(namesIn(await project.run())).toEqual(['edits (Acme)']);
    expect(app.events).toEqual(['saved Acme']);
    expect(await project.run('--var', 'customer=X')).toMatchObject({
      exitCode: 2,
      output: expect.stringContaining('is a column'),
    });
  });

  test('check names a missing column once, with the step and the row', async () => {
    const { project } = setUp({ tests }, { 'rows.csv': 'customer,cod\nAcme,1\nHooli,2\n' });
    const { exitCode, output } = await project.cli('check');
    expect(exitCode).toBe(2);
    expect(output).toMatch(
      /a\.suite\.yaml:8:\d+ +Unknown variable \$\{code\}\. Did you mean "cod"\?.*rows\.csv:2:1.*\n.*1 problem/,
    );
  });
});

describe('serial', () => {
  const suiteOf = (first = {}) => ({
    serial: true,
    tests: ['Acme', 'Hooli', 'Wayne'].map((name, at) => ({ name, steps: creates(name, at === 0 ? first : {}) })),
  });

  test('a failure skips the rest, and --last-failed starts again with the first', async () => {
    const { app, project } = setUp(suiteOf());
    app.dead = [2];
    const run = await project.run('--workers', '2');
    expect(run).toMatchObject({ exitCode: 1, statuses: ['passed', 'failed', 'skipped'] });
    expect(run.results.tests[2].skipReason).toContain('"Hooli" did not pass');
    expect((await project.run('--last-failed')).statuses).toEqual(['passed', 'passed', 'passed']);
  });

  test('a retry starts again with the first, and only the test that failed is flaky', async () => {
    const { app, project } = setUp(suiteOf());
    app.dead = [2];
    expect((await project.run('--retries', '1')).statuses).toEqual(['passed', 'flaky', 'passed']);
    expect(app.events).toEqual(['saved Acme', 'saved Acme', 'saved Hooli', 'saved Wayne']);
  });

  test('no retry repeats an irreversible step of an earlier test', async () => {
    const { app, project } = setUp(suiteOf({ irreversible: true }));
    app.dead = [2];
    expect((await project.run('--retries', '2', '--allow-irreversible')).statuses).toEqual([
      'passed',
      'failed',
      'skipped',
    ]);
    expect(app.events).toEqual(['saved Acme']);
  });

  test('one shard has them all', async () => {
    const { project } = setUp(suiteOf(), {
      'b.suite.yaml': { tests: [{ name: 'other', steps: [{ open: 'http://app.test/', see: 'Billing' }] }] },
    });
    const shards = [await project.run('--shard', '1/2'), await project.run('--shard', '2/2')];
    expect(shards.map(namesIn)).toEqual([['Acme', 'Hooli', 'Wayne'], ['other']]);
  });

  test('a test has what an earlier one extracted, also under prove', async () => {
    const reads = [{ see: 'Globex', extract: { name: { type: 'text', below: 'Globex' } } }];
    const { app, project } = setUp({
      serial: true,
      tests: [
        { name: 'reads', steps: reads },
        { name: 'bills', steps: creates('${name}') },
      ],
    });
    const run = await project.run();
    expect(app.events, run.output).toEqual(['saved Initech']);
    await project.inProcess('prove');
    expect(app.events[1]).toBe('saved Initech');
  });
});

describe('history', () => {
  const suite = { tests: [{ name: 'bills', steps: creates('Acme') }] };
  const runsOf = async (project, ...flags) =>
    JSON.parse((await project.cli('history', '--json', ...flags)).stdout).tests[0].runs;

  test('the terminal, the report and the bug report say how a failure stands', async () => {
    const { app, project } = setUp(suite);
    app.dead = [2, 4, 5];
    await project.run();
    expect((await project.run('--retries', '1')).output).toContain('flaky: bills (flaky in 1 of the last 2)');
    const red = await project.run();
    expect(red.output).toContain('failed: bills (new, flaky in 1 of the last 3)');
    appendFileSync('deskhand-results/history.jsonl', '{"version":1,"runId":"12');
    const { output } = await project.run();
    const since = `failing since ${red.results.startedAt.slice(0, 10)} (2 runs)`;
    const bug = Object.entries(project.snapshot('deskhand-results')).find(([path]) => path.endsWith('bug.md'))[1];
    for (const text of [output, project.read('deskhand-results/report.html'), bug]) expect(text).toContain(since);
    expect((await runsOf(project)).map(({ status }) => status)).toEqual(['passed', 'flaky', 'failed', 'failed']);
    const listed = await project.cli('history');
    expect(listed.output).toMatch(/history\.jsonl:4 .*damaged/);
    expect(listed.stdout).toMatch(
      /Flakiest\n {2}bills \(a\.suite\.yaml\): flaky in 1 of the last 4\n\nSlowest\n {2}bills/,
    );
  });

  test('a shard counts once, though it and two merges write to one file', async () => {
    const { app, project } = setUp(suite);
    app.dead = [1];
    const flags = ['--history', 'nights.jsonl'];
    await project.runUnread('--shard', '1/1', '--out', 'shards/1', ...flags);
    await project.cli('merge', 'shards', ...flags);
    expect((await project.cli('merge', 'shards', ...flags)).output).toContain('failed: bills (new)');
    expect(await runsOf(project, ...flags)).toHaveLength(1);
  });

  test('a history that cannot be written changes no verdict', async () => {
    const { project } = setUp(suite, { 'folder/file': '' });
    expect(await project.run('--history', 'folder')).toMatchObject({
      exitCode: 0,
      output: expect.stringContaining('not in the history'),
    });
  });
});
