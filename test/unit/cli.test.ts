import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { makeProject, ROOT } from '../support/project.ts';
import { listen } from '../support/rfb-server.ts';

const suite = (steps, more = {}) => ({ service: 'app', ...more, tests: [{ name: 'one', steps }] });
const SEE = { see: 'Done' };

describe('check', () => {
  test('passes the project that init writes, and init overwrites nothing', async () => {
    const project = makeProject({ '.gitignore': 'mine\n' });
    await project.cli('init');
    expect(await project.cli('check')).toMatchObject({ exitCode: 0, output: '3 files checked, 0 problems.' });
    expect(project.read('.gitignore')).toBe('mine\n');
  });

  test('reports every mistake between the files, each with its place', async () => {
    const project = makeProject({
      'a.suite.yaml': suite(
        [
          { type: '${custmer}' },
          { use: 'logn' },
          { use: 'ping' },
          { see: '${KEY}' },
          { open: 'example.com', irreversible: true },
        ],
        { vars: { customer: 'Acme' }, secrets: ['KEY'] },
      ),
      'b.suite.yaml': suite([{ click: 'Save' }]),
      'playbooks/app.yaml': {
        flows: {
          login: { goal: 'Log in', steps: [{ click: { text: 'Go', image: 'app/gone.png' } }, { type: '${nobody}' }] },
          ping: { goal: 'Ping', steps: [{ use: 'pong' }] },
          pong: { goal: 'Pong', steps: [{ use: 'ping' }] },
        },
      },
      'vm/odd.yaml': 'provider: lume\n',
      'models.config.yaml': 'verifier: { api: olama }\n',
    });
    const { exitCode, output } = await project.cli('check');
    expect(exitCode).toBe(2);
    for (const problem of [
      /a.suite.yaml:9:9 +Unknown variable \$\{custmer\}. Did you mean "customer"\?/,
      /no flow named "logn". Did you mean "login"\?/,
      /app.yaml:\d+:9 +These flows use each other in a cycle: ping > pong > ping/,
      /The secret KEY goes to the keyboard/,
      /"example.com" is neither a URL nor a file/,
      /An irreversible step needs a check/,
      /b.suite.yaml:3:5 +The test "one" has no check/,
      /The image playbooks\/app\/gone.png is missing/,
      /Unknown variable \$\{nobody\}/,
      /vm\/odd.yaml:1:1 +The lume provider needs "base"/,
      /models.config.yaml:1:18 +"api" needs one of ollama, openai/,
    ])
      expect(output).toMatch(problem);
  });
});

describe('run', () => {
  test.each([
    [['--grep', 'other'], /No test's name matches/],
    [['--var', 'custmer=x'], /Did you mean "customer"/],
    [['--retries', 'many'], /whole number/],
    [['--vm', 'linx'], /Did you mean "linux"/],
    [['--vnc', 'localhost:5901'], /--vnc needs the form/],
    [['--reverify'], /needs a verifier/],
    [['missing.suite.yaml'], /no file or folder/],
  ])('with %j exits with 2 before it starts a desktop', async (flags, message) => {
    const { exitCode, output } = await makeProject({
      'a.suite.yaml': suite([SEE], { vars: { customer: 'Acme' } }),
    }).cli('run', '.', ...flags);
    expect({ exitCode, output }).toEqual({ exitCode: 2, output: expect.stringMatching(message) });
    expect(output).not.toContain('Starting');
  });

  test('refuses guest commands on a plain VNC desktop, and an unset secret, without connecting', async () => {
    let connections = 0;
    const { port } = await listen(() => connections++);
    const run = await makeProject({
      'a.suite.yaml': suite([{ launch: 'mousepad' }, SEE], { secrets: ['UNSET_KEY'] }),
    }).run('--vnc', `vnc://127.0.0.1:${port}`);
    expect(run.exitCode).toBe(2);
    expect(run.results.errors.map(({ code }) => code)).toEqual(['BAD_OPTION', 'GUEST_COMMANDS_MISSING']);
    expect(connections).toBe(0);
  });

  test('exits with 3 when the desktop is not there, and shows no password', async () => {
    const { port } = await listen((socket) => socket.destroy());
    const project = makeProject({ 'a.suite.yaml': suite([SEE]) });
    const run = await project.run('--vnc', `vnc://:sesame@127.0.0.1:${port}`);
    expect(run).toMatchObject({ exitCode: 3, statuses: ['error'] });
    expect(JSON.stringify([run.output, project.snapshot('deskhand-results')])).not.toContain('sesame');
  });
});

test.each([
  ['suite', 'examples/invoices.suite.yaml'],
  ['suite', 'examples/mousepad.suite.yaml'],
  ['suite', 'examples/textedit.suite.yaml'],
  ['playbook', 'playbooks/invoices.yaml'],
  ['models', 'models.config.yaml'],
  ['desktop', 'vm/macos.yaml'],
])('the %s schema takes %s, and not a misspelt key', (kind, file) => {
  const read = (path) => parse(readFileSync(join(ROOT, path), 'utf8'));
  const validate = new Ajv({ allowUnionTypes: true, code: { optimize: false } }).compile(
    read(`schemas/${kind}.schema.json`),
  );
  expect(validate(read(file)), JSON.stringify(validate.errors)).toBe(true);
  expect(validate({ ...read(file), versoin: 1 })).toBe(false);
});

test.each([['run', '.', '--vm'], ['run'], ['doctor'], ['vm', 'start']])(
  'an address in the wrong place, after "%s", is not shown with its password',
  async (...words) => {
    const { exitCode, output } = await makeProject({ 'a.suite.yaml': suite([SEE]) }).cli(
      ...words,
      'vnc://:canary@127.0.0.1:1',
    );
    expect([exitCode, output.includes('canary')]).toEqual([2, false]);
  },
);
