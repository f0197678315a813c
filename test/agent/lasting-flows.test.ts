// Flows and repairs on a list with row menus and dialogs, which must hold when its data changes.
import { describe, expect, test } from 'vitest';
import { CREATE_FLOW, CREATE_STEP } from '../support/app.ts';
import { ledger, memoryApp } from '../support/memory-desktop.ts';
import { memoryProject } from '../support/memory-project.ts';
import { startModels } from '../support/models.ts';
import { NO_CALLS, suiteFor } from '../support/project.ts';

const NAMES = ['Falcon', 'Heron', 'Osprey'];
const OWNERS = ['Ingrid', 'Tomas', 'Priya', 'Jorge', 'Mei'];

/** Each row has a menu, whose "Delete" opens a dialog with another "Delete". */
const experiments =
  ({ names = NAMES, confirm = 'Delete', banner = false } = {}) =>
  (app) => {
    const state = { names, status: '' };
    const rows = () =>
      state.names.flatMap((name, row) => [
        { text: name, at: [300, 260 + 50 * row] },
        { text: OWNERS[row], at: [480, 260 + 50 * row] },
        { button: 'Actions', id: `menu-${name}`, at: [860, 260 + 50 * row], onClick: () => (state.menu = name) },
      ]);
    const ask = () => Object.assign(state, { victim: state.menu, menu: undefined });
    const menu = () => [
      { button: 'Archive', id: 'archive', at: [980, 260], onClick: () => app.record(`archived ${state.menu}`) },
      { button: 'Delete', id: 'ask', at: [980, 302], onClick: ask },
    ];
    const remove = () => {
      app.record(`deleted ${state.victim}`);
      state.names = state.names.filter((name) => name !== state.victim);
      Object.assign(state, { victim: undefined, status: 'It has been removed' });
    };
    const dialog = [
      { panel: [380, 170], at: [420, 280] },
      { text: 'Remove this experiment?', size: 22, at: [444, 296] },
      { text: 'Its runs are removed with it.', at: [444, 340] },
      { button: 'Cancel', id: 'cancel', at: [600, 394], onClick: () => (state.victim = undefined) },
      { button: confirm, id: 'confirm', at: [690, 394], onClick: remove },
    ];
    return () => [
      ...(banner ? [{ button: 'Dismiss', id: 'dismiss', at: [1100, 110] }] : []),
      { text: 'Experiments', size: 32, at: [300, 140] },
      { text: 'NAME', at: [300, 215] },
      { text: 'OWNER', at: [480, 215] },
      ...rows(),
      { button: 'Next', id: 'next', at: [860, 540] },
      ...(state.status ? [{ text: state.status, at: [300, 600] }] : []),
      ...(state.menu ? menu() : []),
      ...(state.victim ? dialog : []),
    ];
  };

const GOAL = 'Delete the experiment ${victim}';
const DELETE = { do: GOAL, appears: 'has been removed', timeout: '3s' };
const MOVES = ['click menu-Heron', 'click ask', 'click confirm'];
const OTHER_DATA = { names: ['Avocet', 'Osprey Two', 'Kite', 'Osprey', 'Wren'] };

async function setUp({ page = experiments(), steps = [DELETE], flow, roles = ['navigator'], suite = {} } = {}) {
  const app = memoryApp(page);
  const models = await startModels(app);
  const project = memoryProject(app, {
    'app.suite.yaml': suiteFor(app.url, { only: steps }, { vars: { victim: 'Heron', customer: 'Acme' }, ...suite }),
    'models.config.yaml': models.config(...roles),
    ...(flow && { 'playbooks/app.yaml': { flows: { flow } } }),
  });
  const written = () => Object.values(project.yaml('playbooks/app.yaml').flows)[0];
  async function expectReplayWithOtherData(options = {}) {
    app.page = experiments({ ...OTHER_DATA, ...options });
    const run = await project.run('--var', 'victim=Osprey');
    expect(run, run.output).toMatchObject({ statuses: ['passed'], calls: NO_CALLS });
    expect(app.events.at(-1)).toBe('deleted Osprey');
  }
  return { app, models, project, written, expectReplayWithOtherData };
}

describe('learning', () => {
  test("a dialog's step is guarded by its title, and names nothing that is behind it", async () => {
    const { models, project, written, expectReplayWithOtherData } = await setUp();
    models.moves = [...MOVES];
    await project.run();
    expect(written().steps).toEqual([
      { click: { text: 'Actions', row: '${victim}', keyColumn: 'NAME', image: expect.any(String) } },
      { click: { text: 'Delete', image: expect.any(String) }, appears: 'Remove this experiment' },
      { click: { text: 'Delete', image: expect.any(String) } },
    ]);
    await expectReplayWithOtherData();
  });

  test.each([
    ['Delete an experiment', false],
    ['Delete the experiment Heron', true],
  ])('a row of data is written down only if the goal names it: %s', async (goal, isLearnt) => {
    const { models, project } = await setUp({ steps: [{ ...DELETE, do: goal }] });
    models.moves = [...MOVES];
    const run = await project.run();
    expect(run.statuses).toEqual(['passed']);
    expect(project.has('playbooks/app.yaml')).toBe(isLearnt);
    expect(run.output.includes('name that row in the goal')).toBe(!isLearnt);
  });
});

describe('the reasoner', () => {
  const isChoice = ({ text }) => text.includes('Descriptions:');
  async function learnWith(choose, options = {}) {
    const made = await setUp({ roles: ['navigator', 'reasoner'], ...options });
    made.models.moves = options.moves ?? [...MOVES];
    made.models.reasoner = (request) => (isChoice(request) ? choose(request) : { name: 'delete', keep: [1, 2, 3] });
    return { ...made, run: await made.project.run(...(options.flags ?? [])) };
  }
  const preferTitle = ({ text }) => ({ choice: Number(/^(\d)\. .*within/m.exec(text)?.[1] ?? 1) });

  test('sees a picture of each step, and the description that it chooses is written with its anchor', async () => {
    const { models, project, written, expectReplayWithOtherData } = await learnWith(preferTitle);
    const asked = models.requests.filter(isChoice);
    expect(asked.map(({ images }) => images.length)).toEqual(asked.map(() => 1));
    expect(asked.map(({ text }) => text).join()).not.toMatch(/Falcon|Tomas|Osprey/);
    expect(written().steps[2]).toMatchObject({ click: { text: 'Delete', within: 'Remove this experiment?' } });
    expect((await project.cli('check')).exitCode).toBe(0);
    expect((await project.cli('playbook', 'prune')).output).not.toContain('.png');
    await expectReplayWithOtherData();
  });

  test.each([[{ choice: 9 }], [{ choice: 0 }], [{ choice: 'click: Archive' }], ['no JSON']])(
    'cannot write anything else by the reply %j',
    async (reply) => {
      const { written } = await learnWith(() => reply);
      expect(written().steps[2]).toEqual({ click: { text: 'Delete', image: expect.any(String) } });
    },
  );

  test('chooses for a repair too, and a recording of that can be verified', async () => {
    const steps = [{ click: { text: 'Actions', row: '${victim}' } }, { click: 'Delete' }, { click: 'Erase' }];
    const options = { flow: { goal: GOAL, steps }, moves: ['click confirm'], flags: ['--record'] };
    const { project, written, run } = await learnWith(preferTitle, options);
    expect(run.statuses, run.output).toEqual(['healed']);
    expect(written().steps[2]).toMatchObject({ click: { text: 'Delete', within: 'Remove this experiment?' } });
    const verified = await project.cli('recording', 'verify', `deskhand-results/${run.results.recording}`);
    expect(verified.exitCode, verified.output).toBe(0);
  });
});

describe('repairs', () => {
  const OPEN = { click: { text: 'Actions', row: '${victim}' } };

  test.each(['learnt', 'written by hand'])(
    'a click on a menu item is not taken for the later step with the same words, in a flow that was %s',
    async (origin) => {
      const byHand = { goal: GOAL, steps: [OPEN, { click: 'Delete' }, { click: 'Delete' }] };
      const made = await setUp({ flow: origin === 'learnt' ? undefined : byHand });
      const { app, models, project, written } = made;
      models.moves = [...MOVES];
      if (origin === 'learnt') await project.run();
      project.write(
        'playbooks/app.yaml',
        project.read('playbooks/app.yaml').replace(/(text|click): Delete/, '$1: Erase'),
      );
      app.events.length = 0;
      models.moves = ['click ask', 'click confirm'];
      const run = await project.run();
      expect(run, run.output).toMatchObject({ statuses: ['healed'], calls: { navigator: 1 } });
      expect(app.events).toEqual(['deleted Heron']);
      expect(written().steps).toHaveLength(3);
      await made.expectReplayWithOtherData();
    },
  );

  test("a later step that the navigator has done is not done again on the next row's button", async () => {
    const page = (app) => {
      const names = [...NAMES];
      const remove = () => app.record(`deleted ${names.pop()}`);
      return () => [
        { text: 'Experiments', size: 32, at: [300, 140] },
        ...names.map((name, row) => ({ text: name, at: [300, 260 + 50 * row] })),
        { button: 'Delete', id: 'last', at: [600, 200 + 50 * names.length], onClick: remove },
      ];
    };
    const flow = { goal: GOAL, steps: [{ click: 'More' }, { click: 'Delete' }] };
    const { app, models, project } = await setUp({ page, flow });
    models.moves = ['click last'];
    expect((await project.run()).statuses).toEqual(['failed']);
    expect(app.events).toEqual(['deleted Osprey']);
  });

  test('the button of a later step is still kept from a navigator that would pass over the missing one', async () => {
    const { app, models, project, written } = await setUp();
    models.moves = [...MOVES];
    await project.run();
    const { steps } = written();
    const agreeing = [...steps.slice(0, 2), { click: 'I understand' }, steps[2]];
    project.write('playbooks/app.yaml', { flows: { flow: { goal: GOAL, steps: agreeing } } });
    models.moves = ['click confirm'];
    expect((await project.run()).statuses).toEqual(['failed']);
    expect(app.events).toEqual(['deleted Heron']);
  });

  test("a landmark behind the flow's own dialog is repaired, and the prompt has the goal and the dialog but not that landmark", async () => {
    const steps = [
      OPEN,
      { click: 'Delete', see: 'Remove this experiment' },
      { click: { text: 'Delete', near: 'Next' } },
    ];
    const { app, models, project, written, expectReplayWithOtherData } = await setUp({ flow: { goal: GOAL, steps } });
    models.moves = ['click confirm'];
    const run = await project.run();
    expect(run.statuses, run.output).toEqual(['healed']);
    const [{ text }] = models.requests;
    expect(text).toContain('The goal is: Delete the experiment Heron');
    expect(text).toContain('Look for it in the dialog "Remove this experiment?"');
    expect(text).toContain('and then finish: Click "Delete".');
    expect(app.events).toEqual(['deleted Heron']);
    expect(written().steps[2]).toEqual({ click: { text: 'Delete', image: expect.any(String) } });
    await expectReplayWithOtherData();
  });

  test.each([
    ['Heron', 'healed', ['deleted Heron']],
    ['Falcon', 'failed', []],
  ])('a repair for Heron that opens the menu of %s ends as %s', async (name, status, events) => {
    const steps = [{ click: { text: 'More', row: '${victim}' } }, { click: 'Delete' }, { click: 'Delete' }];
    const { app, models, project } = await setUp({ flow: { goal: GOAL, steps } });
    models.moves = [`click menu-${name}`];
    const run = await project.run();
    expect([run.statuses, app.events], run.output).toEqual([[status], events]);
  });

  test('a banner with a "Dismiss" button is not called a dialog', async () => {
    const steps = [OPEN, { click: 'Erase' }, { click: 'Yes' }];
    const page = experiments({ banner: true, confirm: 'Yes' });
    const { models, project } = await setUp({ page, flow: { goal: GOAL, steps } });
    models.moves = ['click ask'];
    expect((await project.run()).statuses).toEqual(['healed']);
    expect(models.requests.map(({ text }) => text).join()).not.toContain('in the way');
  });

  test('a real dialog is still called one', async () => {
    const { models, project } = await setUp({ page: ledger({ popup: true }), steps: [CREATE_STEP], flow: CREATE_FLOW });
    models.moves = ['click later'];
    expect((await project.run()).statuses).toEqual(['healed']);
    expect(models.requests[0].text).toContain('An unexpected dialog is in the way');
  });

  test.each([
    [['click customer', 'finished()'], false],
    [['click customer', "type(content='Hooli')", 'finished()'], true],
  ])('after a repair of a fill by the moves %j, the flow goes on: %s', async (moves, isKept) => {
    const steps = [CREATE_FLOW.steps[0], { fill: { target: 'Client', text: 'Hooli' } }, { click: 'Save' }];
    const flow = { goal: 'Bill Hooli', steps };
    const { app, models, project, written } = await setUp({
      page: ledger(),
      steps: [{ ...CREATE_STEP, do: flow.goal }],
      flow,
    });
    models.moves = moves;
    const run = await project.run();
    expect(run.output.includes('it did not enter "Hooli"'), run.output).toBe(!isKept);
    expect([run.statuses, app.events]).toEqual(isKept ? [['healed'], ['saved Hooli']] : [['failed'], []]);
    expect(written().steps[1].fill.target).toEqual(isKept ? expect.objectContaining({ label: 'Customer' }) : 'Client');
  });
});

describe("a flow's score", () => {
  const WRONG = { see: 'Paid in full', timeout: '500ms' };
  const unchecked = { do: CREATE_STEP.do };
  const proof = { see: CREATE_STEP.see };
  test.each([
    ['a later check', [CREATE_STEP, WRONG], 0.8],
    ['a later expect', [CREATE_STEP, { expect: 'The invoice is paid', timeout: '500ms' }], 0.8],
    ['a check after the one that proved it', [unchecked, proof, WRONG], 0.8],
    ['a later check, when it is used by name', [{ use: 'flow', ...proof }, WRONG], 0.8],
    ['its own check', [{ ...unchecked, ...WRONG }], 0.6],
    ['the first check after it', [unchecked, WRONG], 0.6],
  ])('after a failure of %s', async (_, steps, confidence) => {
    const flow = { ...CREATE_FLOW, confidence: 0.8 };
    const { models, project, written } = await setUp({ page: ledger(), steps, flow, roles: ['verifier'] });
    models.verifier = () => ({ verdict: 'fail' });
    const run = await project.run();
    expect(run.statuses, run.output).toEqual(['failed']);
    expect(written().confidence).toBe(confidence);
  });
});
