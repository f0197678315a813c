import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { CREATE_FLOW, CREATE_STEP, ledger, startApp } from '../support/app.ts';
import { CREATE_MOVES, startModels } from '../support/models.ts';
import { makeProject, NO_CALLS, suiteFor } from '../support/project.ts';
import { startOllama, TEXT, VISION } from './servers.ts';

let roles, ollama;
beforeAll(async () => {
  if (process.env.DESKHAND_MODELS) return void (roles = parse(readFileSync(process.env.DESKHAND_MODELS, 'utf8')));
  ollama = await startOllama();
  const role = (model) => ({ api: 'ollama', url: ollama.url, model });
  roles = { navigator: role(VISION), verifier: role(VISION), reasoner: role(TEXT) };
});
afterAll(() => ollama?.stop());

const VERIFIED = { expect: 'The page has the heading "Billing" and a list of clients' };
const projectFor = (app, steps, models) =>
  makeProject({
    'app.suite.yaml': suiteFor(app.url, { one: steps }, { vars: { customer: 'Acme' }, budget: { actions: 8 } }),
    'models.config.yaml': models,
  });

/** Whatever the models say, the run is green only if the app agrees, and a red one teaches nothing. */
async function learnsOrFailsCleanly(app, project) {
  const cold = await project.run();
  console.log(cold.output);
  if (cold.exitCode !== 0) {
    expect(cold.exitCode, cold.output).toBe(1);
    expect([
      'MODEL_REPLY_UNUSABLE',
      'NAVIGATOR_GAVE_UP',
      'NO_PROGRESS',
      'BUDGET_SPENT',
      'CHECK_FAILED',
      'REFUSED',
    ]).toContain(cold.errors[0].code);
    expect(project.learnt()).toEqual({});
    return cold;
  }
  expect(app.events).toContain('saved Acme');
  expect(Object.values(project.yaml('playbooks/app.yaml').flows)).toMatchObject([{ goal: CREATE_FLOW.goal }]);
  const warm = await project.run('--var', 'customer=Hooli');
  console.log(warm.output);
  expect(warm, warm.output).toMatchObject({ exitCode: 0, calls: NO_CALLS });
  expect(app.events.at(-1)).toBe('saved Hooli');
  return cold;
}

test('three real models discover, verify, write back and replay, or fail cleanly', async () => {
  const app = await startApp(ledger());
  const cold = await learnsOrFailsCleanly(app, projectFor(app, [CREATE_STEP, VERIFIED], roles));
  expect(cold.calls.navigator).toBeGreaterThan(0);
  expect(cold.results.tests[0].tokens.input).toBeGreaterThan(300);
});

test('behind a scripted navigator, the real verifier and reasoner get their turn', async () => {
  const app = await startApp(ledger());
  const scripted = await startModels(app);
  scripted.moves = [...CREATE_MOVES];
  const project = projectFor(app, [CREATE_STEP, VERIFIED], { ...roles, ...scripted.config('navigator') });
  const { calls, exitCode } = await learnsOrFailsCleanly(app, project);
  expect(calls.verifier).toBeGreaterThan(0);
  expect(calls.reasoner).toBe(exitCode === 0 ? 1 : 0);
});

test('a broken app is red, whatever the verifier thinks of it', async () => {
  const app = await startApp(ledger({ deadSave: true }));
  const steps = [...CREATE_FLOW.steps, { expect: 'The page says "Invoice stored"', timeout: '3s' }];
  expect(await projectFor(app, steps, roles).run()).toMatchObject({ exitCode: 1, errors: [{ code: 'CHECK_FAILED' }] });
});
