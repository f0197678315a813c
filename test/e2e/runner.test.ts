import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CREATE_FLOW, CREATE_STEP, ledger, startApp } from '../support/app.ts';
import { CREATE_MOVES, startModels } from '../support/models.ts';
import { makeProject, NO_CALLS, suiteFor, temporaryFolder } from '../support/project.ts';

const EDITOR = { launch: 'mousepad', see: 'Untitled' };
const until = (condition) => expect.poll(condition, { timeout: 100_000 }).toBe(true);

/** The live processes whose environment names `folder`, which a run is given as its TMPDIR. */
function processesUsing(folder) {
  const environmentOf = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, 'latin1');
    } catch {
      return '';
    }
  };
  return readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && environmentOf(pid).includes(folder));
}

test('hooks run in order and after a failure, values reach the shell as text, and a retry starts clean', async () => {
  const project = makeProject();
  const log = (word) => ({ shell: `echo ${word} >> ${project.folder}/log` });
  project.write('hooks.suite.yaml', {
    vars: { odd: `$(touch ${project.folder}/pwned); "it's"` },
    ...Object.fromEntries(['beforeAll', 'before', 'after', 'afterAll'].map((hook) => [hook, [log(hook)]])),
    tests: [
      { name: 'steady', steps: [log('${odd}'), { shell: 'touch ~/dirty; setsid xprop -root -spy &' }, EDITOR] },
      { name: 'needs a <clean> & "new" desktop', steps: [{ shell: 'test ! -e ~/dirty' }, EDITOR] },
    ],
  });
  const run = await project.run('--retries', '1');
  expect(run, run.output).toMatchObject({ exitCode: 0, statuses: ['passed', 'flaky'] });
  expect(project.read('log').trim().split('\n')).toEqual([
    ...['beforeAll', 'before', `$(touch ${project.folder}/pwned); "it's"`, 'after', 'before', 'after', 'afterAll'],
    ...['beforeAll', 'before', 'after', 'afterAll'],
  ]);
  expect(run.results.tests[1].attempts.map(({ status }) => status)).toEqual(['failed', 'passed']);
  expect(project.read('deskhand-results/junit.xml')).toContain(
    'name="needs a &lt;clean&gt; &amp; &quot;new&quot; desktop"',
  );
});

test('a failed clean-up is not green, a hanging command times out, and a failed beforeAll runs no test', async () => {
  const project = makeProject({
    'a.suite.yaml': { after: [{ shell: 'exit 7' }], tests: [{ name: 'untidy', steps: [EDITOR] }] },
    'b.suite.yaml': {
      beforeAll: [{ shell: 'sleep 600', timeout: '200ms' }],
      tests: ['one', 'two'].map((name) => ({ name, steps: [EDITOR] })),
    },
    'c.suite.yaml': { os: 'macos', tests: [{ name: 'elsewhere', steps: [EDITOR] }] },
  });
  const run = await project.run();
  expect(run, run.output).toMatchObject({ exitCode: 1, statuses: ['failed', 'failed', 'failed', 'skipped'] });
  expect(run.errors.map((error) => error?.code)).toEqual(['COMMAND_FAILED', 'TIMEOUT', 'TIMEOUT', undefined]);
  expect(run.results.tests[2].attempts[0].steps).toEqual([]);
});

test('Ctrl-C leaves no process behind, and still writes the results and what was learnt', async () => {
  const app = await startApp(ledger());
  const scratch = temporaryFolder();
  const tests = {
    done: [CREATE_STEP],
    stuck: [{ click: { text: 'Edit', row: 'Globex' }, see: 'Never', timeout: '10m' }],
    later: [CREATE_STEP],
  };
  const project = makeProject(
    {
      'app.suite.yaml': suiteFor(app.url, tests, { vars: { customer: 'Acme' } }),
      'playbooks/app.yaml': { flows: { create: CREATE_FLOW } },
    },
    { TMPDIR: scratch },
  );
  const running = project.start('run', '.');
  await until(() => app.events.includes('edit Globex'));
  expect(processesUsing(scratch).length).toBeGreaterThan(3);
  running.kill('SIGINT');
  expect((await running).exitCode).toBe(130);
  await until(() => processesUsing(scratch).length === 0);
  expect(readdirSync(scratch)).toEqual([]);
  expect(project.results().statuses).toEqual(['passed', 'error', 'skipped']);
  expect(project.yaml('playbooks/app.yaml').flows.create.streak).toBe(1);
});

test('a second run with the same --out is refused; after kill -9 no process, file or lock is left in the way', async () => {
  const app = await startApp(ledger());
  const scratch = temporaryFolder();
  const tests = {
    stuck: [{ click: { text: 'Edit', row: 'Globex' }, see: 'Never', timeout: '10m' }],
    lists: [{ see: 'Globex' }],
  };
  const project = makeProject({ 'app.suite.yaml': suiteFor(app.url, tests) }, { TMPDIR: scratch });
  const running = project.start('run', '.');
  await until(() => app.events.includes('edit Globex'));
  expect(await project.cli('run', '--grep', 'lists')).toMatchObject({
    exitCode: 2,
    output: expect.stringContaining(`Another run (process ${running.pid}) is using deskhand-results`),
  });
  const mark = project.read('deskhand-results/.running');
  expect(processesUsing(scratch).length).toBeGreaterThan(3);
  running.kill('SIGKILL');
  await until(() => processesUsing(scratch).length === 0 && readdirSync(scratch).length === 0);
  await until(() => !project.has('deskhand-results/.running'));

  // As after a power cut, when the process id has gone to another program.
  project.write('deskhand-results/.running', mark.replace(/^\d+/, process.pid));
  project.write(`playbooks/.deskhand-${running.pid}-1.tmp`, 'half');
  expect((await project.run('--grep', 'lists')).statuses).toEqual(['passed']);
  expect(Object.keys(project.learnt()).filter((path) => path.endsWith('.tmp'))).toEqual([]);
});

test('what a killed run had learnt is written by the next one, once', async () => {
  const app = await startApp(ledger());
  const models = await startModels(app);
  const project = makeProject({
    'app.suite.yaml': suiteFor(app.url, { creates: [CREATE_STEP] }, { vars: { customer: 'Acme' } }),
    'models.config.yaml': models.config('navigator', 'reasoner'),
  });
  models.moves = [...CREATE_MOVES];
  const running = project.start('run', '.');
  models.reasoner = () => new Promise(() => running.kill('SIGKILL'));
  await running;
  expect(project.learnt()).toEqual({});
  const run = await project.run();
  expect(run, run.output).toMatchObject({ statuses: ['passed'], calls: NO_CALLS });
  expect(Object.values(project.yaml('playbooks/app.yaml').flows)).toMatchObject([{ confidence: 0.5, streak: 2 }]);
  expect(readdirSync(join(project.folder, 'deskhand-results'))).not.toContain('journal');
});

test('a desktop that dies costs its own test alone, and the clean-up on the host still runs', async () => {
  // Only this desktop's own X server has its private folder among its arguments.
  const die = { shell: `kill -9 $(grep -lsa "$XAUTHORITY.[-]nolisten" /proc/[0-9]*/cmdline | cut -d/ -f3)` };
  const project = makeProject({
    'a.suite.yaml': {
      after: [{ shell: 'true' }, { host: { run: ['sh', '-c', 'echo "$0" >> log', '$(id)'] } }],
      tests: [
        { name: 'dies', steps: [die, { see: 'Never' }] },
        { name: 'lives', steps: [EDITOR] },
      ],
    },
  });
  const run = await project.run('--allow-host');
  expect(project.read('log')).toBe('$(id)\n$(id)\n');
  expect(run, run.output).toMatchObject({
    exitCode: 3,
    statuses: ['error', 'passed'],
    errors: [{ code: 'VNC_CLOSED' }, undefined],
  });
});

test('tags, skip and --last-failed choose the tests, and a lock keeps two workers apart', async () => {
  const project = makeProject();
  const account = `${project.folder}/account`;
  const steps = [{ shell: `mkdir ${account} && sleep 0.5 && rmdir ${account} && echo ok > ~/done`, file: '~/done' }];
  const stale = [{ shell: 'echo ok > ~/old' }, { shell: 'true', file: '~/old', timeout: '300ms' }];
  project.write('a.suite.yaml', {
    tests: [
      ...['one', 'two', 'three'].map((name) => ({ name, steps, lock: 'account', tags: 'smoke' })),
      { name: 'stale', steps: stale, tags: 'smoke' },
      { name: 'parked', steps, skip: 'The vendor is down', tags: 'smoke' },
      { name: 'slow', steps, tags: ['smoke', 'Slow'] },
    ],
  });
  const run = await project.run('--workers', '2', '--tag', 'smoke,!slow');
  expect(run.statuses, run.output).toEqual(['passed', 'passed', 'passed', 'failed', 'skipped']);
  expect(run.output).toMatch(/Waiting for the lock[^]*was there before the action[^]*The vendor is down/);
  expect((await project.run('--last-failed')).results.tests.map(({ name }) => name)).toEqual(['stale']);
});

test("a value of the verifier's counts only if the reader confirms it, and a field must show what was filled in", async () => {
  const app = await startApp('<h1>Receipt</h1><p>You paid $1,204.50</p><label>Town <input maxlength="4"></label>');
  const models = await startModels(app);
  const paid = [{ see: 'Receipt', extract: { paid: 'number' }, timeout: '1s' }];
  const town = [{ fill: { target: 'Town', text: 'Lisbon' }, see: 'Receipt', timeout: '2s' }];
  const project = makeProject({
    'a.suite.yaml': suiteFor(app.url, { right: paid, guessed: paid, town }),
    'models.config.yaml': models.config('verifier'),
  });
  models.verifier = () => JSON.stringify({ paid: models.requests.length === 1 ? '$1,204.50' : '$1,204.60' });
  const run = await project.run();
  expect(run.results.tests[0].values, run.output).toEqual({ paid: 1204.5 });
  expect(run.errors.map((error) => error?.code)).toEqual([undefined, 'VALUE_UNREADABLE', 'CHECK_FAILED']);
});
