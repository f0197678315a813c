import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, test } from 'vitest';
import { scriptedOllama } from '../support/ollama.ts';
import { makeProject } from '../support/project.ts';
import { SHOP_MOVES, shopNavigator } from '../support/shop-navigator.ts';

async function projectWith(role, answer, more = {}) {
  const { url } = await scriptedOllama(answer, { [role]: {} });
  return makeProject({ 'models.config.yaml': { [role]: { api: 'ollama', url, model: role, ...more } } });
}
const navigatorFor = async (moves) => projectWith('navigator', await shopNavigator(moves), { dialect: 'ui-tars-1.0' });

test('a navigator that makes the right moves does all ten goals, and each replays with other data', async () => {
  const project = await navigatorFor(SHOP_MOVES);
  const { exitCode, output } = await project.cli('models', 'test');
  const { tests } = JSON.parse(project.read('deskhand-results/models-test/cold/results.json'));
  const failed = tests.filter(({ status }) => status !== 'passed');
  expect(output, JSON.stringify(failed)).toMatch(/^\| All +\| 10 of 10 +\| \d+ +\|.*\| 10 of 10 +\|/m);
  expect(output).toContain('The navigator is navigator (ollama).');
  expect(output).not.toContain('127.0.0.1');
  expect(exitCode).toBe(0);
  expect(project.learnt()).toEqual({});

  const { flows } = project.yaml('deskhand-results/models-test/playbooks/shop.yaml');
  const stepsOf = (start) => Object.values(flows).find(({ goal }) => goal.startsWith(start)).steps;
  expect(stepsOf('Delete')).toMatchObject([
    { click: { icon: 'more', row: '${victim}' } },
    { click: { text: 'Delete' }, appears: 'Delete this customer' },
    { click: { text: 'Delete' } },
  ]);
  expect(stepsOf('Add')[0]).toMatchObject({ click: { icon: 'add' }, appears: 'New customer' });
}, 900_000);

test("a goal counts by the page's state, and not by its message", async () => {
  const project = await navigatorFor({ ...SHOP_MOVES, Northwind: [{ text: 'Settings' }, { text: 'Save' }] });
  const { stdout } = await project.cli('models', 'test', '--goals', '1', '--json');
  expect(JSON.parse(stdout).at(-1)).toMatchObject({
    status: 'warn',
    detail: '0 of 1 were done cold, and 0 replayed with no model.',
    goals: [{ cold: { outcome: 'wrong', calls: 3 } }],
  });
});

test.each([
  ['pass', 'fail', { passedWrongScreen: true, passedRightScreen: true }],
  ['fail', 'warn', { passedWrongScreen: false, passedRightScreen: false }],
])('the goals of a verifier that always says %s end in %s', async (verdict, status, verifier) => {
  const project = await projectWith('verifier', () => JSON.stringify({ observed: 'It is so.', verdict }));
  const { stdout } = await project.cli('models', 'test', '--goals', '1', '--json');
  expect(JSON.parse(stdout).at(-1)).toMatchObject({ name: 'goals', status, goals: [{ verifier }] });
});

test('with no desktop, the questions still count and the goals are reported as not measured', async () => {
  const project = await navigatorFor(SHOP_MOVES);
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  project.write('vm/linux.yaml', { provider: 'vnc', url: `vnc://127.0.0.1:${server.address().port}` });
  const { exitCode, output } = await project.cli('models', 'test');
  expect([exitCode, output]).toEqual([0, expect.stringMatching(/hit 4 of 4.*They could not be measured/s)]);
});
