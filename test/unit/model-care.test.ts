import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { GB } from '../../src/core/names.ts';
import { Progress } from '../../src/core/progress.ts';
import { Secrets } from '../../src/core/secrets.ts';
import { Schedule } from '../../src/models/memory/schedule.ts';
import { createModels } from '../../src/models/model.ts';
import { configOf, scriptedOllama, sizeOfPng } from '../support/ollama.ts';
import { makeProject, ROOT } from '../support/project.ts';

const rolesAt = (url, ...roles) => Object.fromEntries(roles.map((role) => [role, { api: 'ollama', url, model: role }]));

test.each([
  [64, ['load navigator', 'load verifier', 'load reasoner']],
  [32, ['load navigator', 'load verifier', 'unload verifier', 'load reasoner']],
  [
    20,
    [
      'load navigator',
      'unload navigator',
      'load verifier',
      'unload verifier',
      'load navigator',
      'unload navigator',
      'load reasoner',
    ],
  ],
])('in %i GB beside a VM, a model is unloaded only when another needs its room', async (memoryGb, history) => {
  const sizes = { navigator: { size: 6.6 * GB }, verifier: { size: 6.1 * GB }, reasoner: { size: 8.1 * GB } };
  const ollama = await scriptedOllama(() => 'Hi', sizes);
  const config = configOf({ ...rolesAt(ollama.url, ...Object.keys(sizes)), memoryGb });
  const schedule = new Schedule(config, async () => 8 * GB);
  const models = createModels(config, new Secrets([], {}), schedule);
  const ask = (role) => models[role].ask({ messages: [{ role: 'user', text: 'Hello' }], maxTokens: 5 }, new Progress());
  await ask('navigator');
  await Promise.all([ask('verifier'), ask('verifier'), ask('verifier')]);
  await ask('navigator');
  await ask('reasoner');
  expect(ollama.history).toEqual(history);
  const reported = schedule.loads.flatMap(({ model, unloaded }) => [
    ...unloaded.map((each) => `unload ${each}`),
    `load ${model}`,
  ]);
  expect(reported).toEqual(history);
});

describe('deskhand models', () => {
  test('pull gets what is missing, with progress, and status then shows the plan', async () => {
    const { url } = await scriptedOllama(() => '', { navigator: {} });
    const project = makeProject({ 'models.config.yaml': rolesAt(url, 'navigator', 'verifier') });
    expect(await project.cli('models', 'status')).toMatchObject({
      exitCode: 3,
      output: expect.stringMatching(/There is no verifier at .*\s+Run: deskhand models pull/),
    });
    const { output } = await project.cli('models', 'pull');
    expect(output).toContain('verifier: verifier, downloading 50% of 2 GB');
    expect(output).not.toContain('navigator, downloading');
    expect(await project.cli('models', 'status')).toMatchObject({
      exitCode: 0,
      output: expect.stringContaining('memory, plan'),
    });
  });

  const PLACES = { Export: [1150, 132], Archive: [130, 712], 'Send invoice': [1130, 712], Notes: [800, 542] };
  /** A model that sees perfectly, and counts in pixels or thousandths whatever it is told. */
  const pointingIn =
    (unit) =>
    ({ messages }) => {
      const { content, images } = messages.at(-1);
      const size = sizeOfPng(Buffer.from(images[0], 'base64'));
      const [, place] = Object.entries(PLACES).find(([name]) => content.includes(`"${name}"`));
      const scaled = place.map((value, axis) =>
        Math.round((value * (unit === 'pixels' ? size[axis] : 1000)) / [1280, 800][axis]),
      );
      return `Action: click(start_box='(${scaled})')`;
    };
  test.each([
    ['pixels', 0, 'hit 4 of 4 targets'],
    ['thousandths', 1, 'Set "dialect: ui-tars-1.0"'],
  ])('test of a ui-tars-1.5 navigator that counts in %s exits with %i', async (unit, exitCode, message) => {
    const { url } = await scriptedOllama(pointingIn(unit), { navigator: {} });
    expect(
      await makeProject({ 'models.config.yaml': rolesAt(url, 'navigator') }).cli('models', 'test', '--goals', '0'),
    ).toMatchObject({
      exitCode,
      output: expect.stringContaining(message),
    });
  });

  test('test warns off a verifier that passes everything', async () => {
    const { url } = await scriptedOllama(() => '{"observed":"Yes","verdict":"pass"}', { verifier: {} });
    expect(
      await makeProject({ 'models.config.yaml': rolesAt(url, 'verifier') }).cli('models', 'test', '--goals', '0'),
    ).toMatchObject({
      exitCode: 1,
      output: expect.stringContaining('it would pass a broken app'),
    });
  });

  test('the presets are valid', async () => {
    const presets = [16, 32, 64].map((size) => join(ROOT, `presets/${size}gb.yaml`));
    expect(await makeProject().cli('check', ...presets)).toMatchObject({ output: '3 files checked, 0 problems.' });
  });
});

test('eval widths recommends the smallest width above any that loses a text', async () => {
  const flags = ['--text', 'Send invoice', '--text', 'Not there', '--widths', '1024,224', '--json'];
  const { stdout } = await makeProject().cli('eval', 'widths', join(ROOT, 'presets/trial.png'), ...flags);
  expect(JSON.parse(stdout)).toMatchObject({
    texts: 1,
    trials: [
      { width: 1280, tokens: 1000 },
      { width: 1024, tokens: 640, lost: [] },
      { lost: [{ text: 'Send invoice' }] },
    ],
    recommended: { width: 1024 },
  });
});
