import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { differencesFromLock } from '../../src/core/locked-files.ts';
import { decodeAnchor } from '../../src/playbook/anchor-file.ts';
import { readResults } from '../../src/runner/results-file.ts';
import { readTimes } from '../../src/runner/shards.ts';
import { buildServer } from '../../src/serve/http.ts';
import { KeyStore } from '../../src/serve/keys.ts';
import { parseWorkflows } from '../../src/language/workflows.ts';
import { BaselineStore } from '../../src/baseline/store.ts';
import { surfaceOf } from '../released/surface.ts';
import { ledger, memoryApp } from '../support/memory-desktop.ts';
import { memoryProject } from '../support/memory-project.ts';
import { NO_CALLS, ROOT } from '../support/project.ts';

/** What differs between the projects that the releases wrote. */
const RELEASES = [
  { release: '45e1ab9', flow: 'create-invoice', anchors: 4, journalAnchors: 4, requestId: '82846316807639' },
  { release: '69435cb', flow: 'create-an-invoice-for', anchors: 7, journalAnchors: 6, requestId: '60493150768710' },
];

const folderOf = (release) => join(ROOT, 'test/released', release);
const released = (release, path) => readFileSync(join(folderOf(release), path), 'utf8');

function setUp(release) {
  const app = memoryApp(ledger());
  const project = memoryProject(app, {});
  cpSync(join(folderOf(release), 'project'), project.folder, { recursive: true });
  const find = (pattern) => Object.keys(project.snapshot('.')).filter((path) => pattern.test(path));
  return { app, project, find, json: (path) => JSON.parse(project.read(path)) };
}

describe.each(RELEASES)('what release $release stored', ({ release, flow, anchors, journalAnchors }) => {
  test('suite, workflows, playbook, models, desktops, baseline and the lock of skills pass check', async () => {
    const { project } = setUp(release);
    expect(await project.cli('check', '.', 'models.yaml')).toMatchObject({
      exitCode: 0,
      output: '7 files checked, 0 problems.',
    });
    project.write('skills/billing/SKILL.md', 'Changed.');
    expect((await project.cli('check')).output).toContain('skills/billing/SKILL.md has changed');
  });

  test('the playbook replays with no model, and its score carries on', async () => {
    const { app, project } = setUp(release);
    expect(await project.run('--grep', 'creates')).toMatchObject({ statuses: ['passed'], calls: NO_CALLS });
    expect(app.events).toEqual(['saved Acme']);
    expect(project.yaml('playbooks/billing.yaml').flows[flow].streak).toBe(3);
  });

  test('anchors keep their whole label', async () => {
    const { project, find } = setUp(release);
    expect(find(/^playbooks.*png$/)).toHaveLength(anchors);
    for (const path of find(/^playbooks.*png$/)) {
      const bytes = readFileSync(join(project.folder, path));
      const start = bytes.indexOf('tEXtdeskhand\0');
      const written = bytes.toString('latin1', start + 13, start + 4 + bytes.readUInt32BE(start - 4));
      expect((await decodeAnchor(bytes)).label).toEqual(JSON.parse(written));
    }
  });

  test('a baseline opens whole, and a new sample leaves its files as they are', async () => {
    const { project, find, json } = setUp(release);
    const store = new BaselineStore('baselines');
    const before = project.learnt();
    // A record of version 1 lists its samples, and one of version 2 holds a single sample.
    const { key, sample, samples = [sample] } = json(find(/^baselines.*json$/)[0]);
    const [first] = await store.load(key);
    expect({ ...first, frame: undefined }).toEqual(samples[0]);
    await store.add(key, {
      ...first,
      run: 'later',
      frame: { ...first.frame, data: first.frame.data.map((value) => value | 1) },
    });
    expect((await store.load(key)).map(({ run }) => run)).toEqual([first.run, 'later']);
    expect(project.learnt()).toMatchObject(before);
  });

  test('a journal and repairs give the playbooks that the release made of them', async () => {
    const { project, find } = setUp(release);
    await project.cli('playbook', 'apply', 'frozen');
    expect(project.read('playbooks/billing.yaml')).toBe(released(release, 'after-repairs.yaml'));
    rmSync('playbooks', { recursive: true });
    await project.cli('run', '--grep', 'nothing', '--out', 'killed');
    expect(project.read('playbooks/billing.yaml')).toBe(released(release, 'after-journal.yaml'));
    expect(find(/^playbooks.*png$/)).toHaveLength(journalAnchors);
  });

  test('a recording is decided again as it was', async () => {
    const { project, json } = setUp(release);
    const { exitCode, output } = await project.cli(
      'recording',
      'verify',
      `results/${json('results/results.json').recording}`,
    );
    expect(exitCode, output).toBe(0);
  });

  test('results and times open whole, and name the same tests as today', async () => {
    const { project, json } = setUp(release);
    expect(await readResults('results')).toEqual(json('results/results.json'));
    cpSync('results', 'deskhand-results', { recursive: true });
    const { tests } = (await project.run('--last-failed')).results;
    expect(tests.map(({ name }) => name)).toEqual(['edits a client']);
    expect((await readTimes('results/times.json', [])).get(tests[0].id)).toBe(
      json('results/results.json').tests[2].durationMs,
    );
  });

  test('the lock of prompts lists the same files', () => {
    const { json } = setUp(release);
    const names = Object.keys(json('prompts.lock.json').sha256);
    expect(differencesFromLock(new Map(), 'prompts.lock.json')).toEqual(
      names.sort().map((name) => `${name} is missing`),
    );
  });
});

// The baseline of 45e1ab9 shows a real browser, so only the later release's can match the in-memory desktop.
test('the suite of release 69435cb gives the verdicts that it gave then, with no model', async () => {
  const { project, json } = setUp('69435cb');
  const statuses = json('results/results.json').tests.map(({ status }) => status);
  const run = await project.run();
  expect(run, run.output).toMatchObject({ statuses, calls: NO_CALLS });
});

describe.each(RELEASES)('what release $release offered', ({ release, requestId }) => {
  test('every command, flag, default, export and key of a file is still there', async () => {
    const today = await surfaceOf(ROOT);
    expect(
      released(release, 'surface.txt')
        .trimEnd()
        .split('\n')
        .filter((line) => !today.includes(line)),
    ).toEqual([]);
  });

  test('code that was written against its types still compiles', async () => {
    const { project } = setUp(release);
    project.write(
      'user.mts',
      `import type * as Old from '${folderOf(release)}/api-types.js';
      import { DeskhandError, openSession, type Desk, type Session, type SessionOptions, type StepOptions, type Target } from '${ROOT}dist/index.js';
      export const open: (options: Old.SessionOptions) => Promise<Old.Session> = openSession;
      export const given = (desk: Desk, session: Session): [Old.Desk, Old.Session] => [desk, session];
      export const taken = (...all: [Old.SessionOptions, Old.StepOptions, Old.Target]): [SessionOptions, StepOptions, Target] => all;
      export const about = (error: DeskhandError): unknown[] => [error.code === 'CHECK_FAILED', error.position?.line, error.fault, error.describe()];`,
    );
    const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', '--target', 'es2023'];
    expect((await execa(join(ROOT, 'node_modules/.bin/tsc'), [...flags, 'user.mts'], { reject: false })).stdout).toBe(
      '',
    );
  });

  test('the routes are the same, and an idempotency key still gives its first answer', async () => {
    const { project } = setUp(release);
    const file = parseWorkflows(project.read('billing.workflows.yaml'), 'billing.workflows.yaml');
    const server = buildServer({
      file,
      dispatcher: { state: 'ready' },
      keys: new KeyStore('keys/billing'),
      objectionsTo: async () => [],
      token: 'letmein',
    });
    expect((await server.inject('/openapi.json')).json().paths).toMatchObject(
      JSON.parse(released(release, 'openapi.json')).paths,
    );
    expect((await server.inject('/health')).json()).toMatchObject({ status: 'ready' });
    const headers = { authorization: 'Bearer letmein', 'idempotency-key': 'order-17' };
    const answer = await server.inject({
      method: 'POST',
      url: '/workflows/create',
      headers,
      payload: { customer: 'Acme' },
    });
    expect([answer.statusCode, answer.json()]).toMatchObject([
      200,
      { firstRequestId: requestId, values: { state: 'stored' } },
    ]);
  });
});
