import { symlinkSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { Ajv } from 'ajv';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tokensIn } from '../../bench/lib/mcp-client.ts';
import { parseStep } from '../../src/authoring/suite-file.ts';
import { stepShape } from '../../src/language/step.ts';
import { Variables } from '../../src/language/variables.ts';
import { isUnder } from '../../src/mcp/paths.ts';
import { permit } from '../../src/mcp/permissions.ts';
import { fromApp } from '../../src/mcp/reply.ts';
import { startMcp } from '../support/mcp.ts';
import { makeProject, suiteFor, temporaryFolder } from '../support/project.ts';

const GRANTS = {
  allowShell: false,
  places: ['https://shop.example/cart'],
  launches: ['mousepad note-0.txt'],
  secrets: ['PIN'],
};
const VARIABLES = Variables.of(Object.entries({ host: 'evil.example', up: '..', 'run.id': '1234567890' }), [
  'PIN',
  'KEY',
]);
const judge = (step) => () => permit(GRANTS, parseStep(JSON.stringify(step), 'a.suite.yaml'), VARIABLES, 'linux');

test.each([
  { open: 'https://SHOP.example:443/orders?id=1' },
  { open: 'examples/invoices.html' },
  { launch: 'mousepad "note-${run.id}.txt"' },
  { put: { from: 'README.md', to: '~/in/' } },
  { press: 'mod+s', file: '~/notes.txt' },
  { upload: { target: 'Import', file: 'README.md' } },
  { get: 'Downloads/*.csv' },
  { type: '${PIN}' },
  { type: 'File: notes' },
])('%j needs no flag', (step) => expect(judge(step)).not.toThrow());

test.each([
  ...[
    'https://shop.example.evil.example',
    'https://shop.example@evil.example',
    'https://shop.example:8443',
    'http://shop.example',
    'https://${host}',
  ].map((open) => [{ open }, 'open']),
  ...['file:///etc/passwd', 'javascript:alert(1)', 'view-source:https://shop.example', '/etc/passwd', '.gitignore'].map(
    (open) => [{ open }, 'open'],
  ),
  [{ put: '/etc/passwd' }, 'open'],
  [{ click: { image: '../other.png' } }, 'open'],
  [{ if: { see: { image: '/other.png' } }, press: 'a' }, 'open'],
  [{ launch: 'mousepad /etc/passwd' }, 'launch'],
  [{ launch: { app: 'sh', args: ['-c', 'true'] } }, 'launch'],
  [{ launch: { app: 'mousepad note-0.txt', env: { LD_PRELOAD: 'a.so' } } }, 'launch'],
  [{ upload: { target: 'Import', file: '/etc/passwd' } }, 'open'],
  [{ shell: 'true' }, 'shell'],
  [{ press: 'ctrl+alt+t' }, 'shell'],
  [{ type: 'file:///etc/passwd\n' }, 'open'],
  ...['/tmp/x', '~/../x', '${up}/x', '.profile', '~/.ssh/authorized_keys'].map((to) => [
    { put: { from: 'README.md', to } },
    'shell',
  ]),
  [{ get: '/etc/passwd' }, 'shell'],
  [{ requires: { file: { path: '/etc/passwd', contains: 'root' } }, press: 'a' }, 'shell'],
  [{ extract: { found: 'text' }, file: '${found}' }, 'shell'],
])('%j needs --allow-%s', (step, flag) => expect(judge(step)).toThrow(`--allow-${flag}`));

test('a secret that was not granted is refused, also when it is passed to a flow', () => {
  for (const step of [{ type: '${KEY}' }, { type: { totp: 'KEY' } }, { use: { flow: 'a', with: { b: '${KEY}' } } }])
    expect(judge(step)).toThrow('--secret KEY');
});

test('no path that counts as inside a folder leads out of it, through links or not', () => {
  const [{ folder }, outside] = [makeProject({ 'in/a': '' }), temporaryFolder()];
  symlinkSync(outside, join(folder, 'out'));
  symlinkSync(join(outside, 'new'), join(folder, 'dangling'));
  symlinkSync(join(folder, 'in'), join(folder, 'alias'));
  const parts = fc.array(fc.constantFrom('..', '.', 'in', 'out', 'dangling', 'alias', 'new', '.git'), { maxLength: 5 });
  fc.assert(
    fc.property(parts, (each) => {
      const path = resolve(folder, ...each);
      const [first, ...rest] = path.slice(folder.length + 1).split(sep);
      const isInside =
        `${path}/`.startsWith(`${folder}/`) && !['out', 'dangling', '.git'].includes(first) && !rest.includes('.git');
      expect(isUnder(folder, path)).toBe(isInside);
    }),
  );
});

test('nothing that an app shows ends the marking of its text', () => {
  const pieces = fc.array(fc.constantFrom('<', '/', ' ', '\n', 'app_content', 'APP_CONTENT', '>', 'x'));
  fc.assert(
    fc.property(pieces, (each) => void expect(fromApp([each.join('')]).match(/<[\s/]*app_content/gi)).toHaveLength(2)),
  );
});

test('the tools are few and small, name what the project allows, and their examples are steps', async () => {
  const project = makeProject(
    {
      'a.suite.yaml': suiteFor(
        '${base}/start',
        { one: [{ launch: 'mousepad', see: 'x' }] },
        { vars: { base: 'https://shop.example' }, secrets: ['PIN', 'UNSET'] },
      ),
      'broken.suite.yaml': 'tests: [',
    },
    { PIN: 'canary-4471' },
  );
  const { client } = await startMcp(makeProject({}, project.env), '--project', project.folder);
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(['screen', 'step', 'save_test', 'save_flow', 'run', 'failure']);
  expect(tokensIn(JSON.stringify(tools))).toBeLessThan(3800);
  const { description, inputSchema } = tools[1];
  expect(description).toMatch(/https:\/\/shop.example\. .*mousepad\. .*\$\{PIN\}\.$/);
  const { properties } = inputSchema.properties.step;
  expect(Object.keys(stepShape.schema.properties)).toEqual(expect.arrayContaining(Object.keys(properties)));
  const examples = Object.entries(properties).flatMap(([key, each]) =>
    (each.description.replace(/(LABEL or )?TARGET|TEXT|REGEX/g, '"a"').match(/\{"[^{}]*(\{[^{}]*\})?\}/g) ?? []).map(
      (json) => ({ [key]: JSON.parse(json) }),
    ),
  );
  // Codex takes the descriptions out of a schema of this size.
  for (const each of Object.values(properties)) expect(description).toContain(each.description);
  expect(examples.length).toBeGreaterThan(8);
  const validate = new Ajv().compile(inputSchema);
  for (const step of examples)
    expect([validate({ step }), !!parseStep(JSON.stringify(step), 'a.yaml')]).toEqual([true, true]);
});

test('bad arguments get a remedy, and start no desktop', async () => {
  const mcp = await startMcp(makeProject(), '--vnc', 'vnc://127.0.0.1:1');
  const answers = [
    [await mcp.step({ clik: 'Save' }), /^Unknown key "clik". Did you mean "click"/],
    [await mcp.step({ type: 'x'.repeat(30_000) }), /may have 20000 characters/],
    [await mcp.call('run', { paths: ['..'] }), /outside the project/],
    [await mcp.call('run', {}), /There is no \*.suite.yaml/],
    [await mcp.call('save_flow', { service: '../x', goal: 'a' }), /service/],
    [await mcp.call('save_test', { file: '../x.suite.yaml', name: 'a' }), /outside the project/],
  ];
  for (const [answer, text] of answers)
    expect(answer).toMatchObject({ isError: true, text: expect.stringMatching(text) });
});

test('standard output holds the protocol alone, and the end of the input ends the server', async () => {
  const child = makeProject({ 'broken.suite.yaml': 'tests: [' }).start('mcp');
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'a', version: '1' } };
  child.stdin.write(`not JSON\n${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params })}\n`);
  child.stdout.once('data', () => child.stdin.end());
  const { exitCode, stdout, stderr } = await child;
  expect([exitCode, JSON.parse(stdout).result.serverInfo.name, stderr]).toEqual([
    0,
    'deskhand',
    expect.stringContaining('broken.suite.yaml'),
  ]);
});
