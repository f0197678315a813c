import { join } from 'node:path';
import { execa } from 'execa';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fingerprint } from '../../src/core/names.ts';
import { parsePlaybook } from '../../src/language/playbook.ts';
import { stepLines } from '../../src/language/step-text.ts';
import { checkAgainstLog } from '../../src/playbook/condense.ts';
import { afterRun, flowFingerprint, isReplayed } from '../../src/playbook/confidence.ts';
import { hintsFor } from '../../src/playbook/hints.ts';
import { Journal } from '../../src/playbook/journal.ts';
import { revise } from '../../src/playbook/revise.ts';
import { PlaybookStore } from '../../src/playbook/store.ts';
import { writeBack } from '../../src/playbook/write-back.ts';
import { someText, steps } from '../support/arbitraries.ts';
import { makeProject, ROOT } from '../support/project.ts';

const PATH = '/project/playbooks/app.yaml';
const FOLDER = '/project/playbooks';
const SOURCE = `# Reviewed on Friday.
service: app   # not "App"
notes: ['One note']

flows:
  # The important one.
  create:
    goal: "Create it"
    confidence: 0.50   # by hand
    streak: 2
    steps:
    - &open { click: 'New' }

    # Slow at night.
    - click: Save     # the blue one
      timeout: 20s
    - type: 007

  other: { goal: Other, locked: true, steps: [*open] }
# The end.
`;
const flowsIn = (source) => parsePlaybook(source, PATH).flows;
const about = (source, flow) => ({ service: 'app', flow, ran: flowFingerprint(flowsIn(source).get(flow), FOLDER) });
const replayed = (source, flow, success) => ({ kind: 'replayed', ...about(source, flow), success });
const discovered = (goal, lines, more = {}) => ({
  kind: 'discovered',
  service: 'app',
  goal,
  variables: {},
  images: {},
  log: lines.map((each) => ({ lines: each, thought: '' })),
  ...more,
});
const revised = (source, ...outcomes) => revise(source, PATH, 'app', outcomes).source;
const withoutRan = (source) => source.replace(/^ +(ran|learntChecks): \w+\r?\n/gm, '');

describe('confidence', () => {
  test('rises from the third success in a row, and falls by 0.2', () => {
    let score = { confidence: 0.5, streak: 1 };
    const seen = [true, true, true, true, true, true, false, true, true, true].map((success) =>
      Object.values((score = afterRun(score, success))).join(),
    );
    expect(seen).toEqual(['0.5,2', '0.65,3', '0.8,3', '0.95,3', '1,3', '1,3', '0.8,0', '0.8,1', '0.8,2', '0.95,3']);
    expect(afterRun({ confidence: 0.1, streak: 0 }, false).confidence).toBe(0);
  });

  test('moves once a run, and a trusted flow stops changing its file', () => {
    const success = replayed(SOURCE, 'create', true);
    expect(flowsIn(revised(SOURCE, success, success, success)).get('create').confidence).toBe(0.65);
    expect(flowsIn(revised(SOURCE, success, replayed(SOURCE, 'create', false))).get('create').confidence).toBe(0.3);
    const trusted = Array(4)
      .fill()
      .reduce((source) => revised(source, success), SOURCE);
    expect(revised(trusted, success)).toBe(trusted);
  });

  test('below 0.3 makes a hint, unless the flow is locked or edited, the run is frozen or there is no navigator', () => {
    const failure = replayed(SOURCE, 'create', false);
    const distrusted = revised(revised(SOURCE, failure), failure);
    const replays = (source, run = {}) =>
      isReplayed(flowsIn(source).get('create'), FOLDER, { frozen: false, hasNavigator: true, ...run });
    expect(replays(distrusted)).toBe(false);
    expect(replays(distrusted.replace('# the blue one', '# only a comment'))).toBe(false);
    expect(replays(distrusted.replace('click: Save', 'click: Store'))).toBe(true);
    expect(replays(distrusted.replace('    steps:', '    locked: true\n    steps:'))).toBe(true);
    expect([replays(distrusted, { frozen: true }), replays(distrusted, { hasNavigator: false })]).toEqual([true, true]);
  });
});

describe('write-back', () => {
  const asSaved = fc.tuple(fc.constantFrom('', '\uFEFF'), fc.constantFrom('\n', '\r\n'), fc.boolean()).map(
    ([mark, eol, ends]) =>
      (text) =>
        mark + (ends ? text : text.trimEnd()).replaceAll('\n', eol),
  );

  test('of a score changes those values and no other byte', () => {
    fc.assert(
      fc.property(asSaved, (saved) => {
        const source = saved(SOURCE);
        expect(withoutRan(revised(source, replayed(source, 'create', true)))).toBe(
          saved(SOURCE.replace('0.50', '0.65').replace('streak: 2', 'streak: 3')),
        );
      }),
      { numRuns: 30 },
    );
  });

  test('of any new flow only inserts, and reads back as it was logged', () => {
    fc.assert(
      fc.property(
        asSaved,
        fc.constantFrom(SOURCE, '', '# Empty.\n', 'flows: {}\n', 'flows:\nnotes:\n'),
        someText,
        fc.array(steps, { minLength: 1, maxLength: 3 }),
        (saved, text, goal, log) => {
          const lines = log.map((step) => stepLines(step));
          const after = revised(saved(text), discovered(goal, lines));
          const flow = [...flowsIn(after).values()].at(-1);
          expect(flow).toMatchObject({ goal, confidence: 0.5, streak: 1, steps: log });
          if (text === SOURCE) expect(after.replace(/(?<=\[\*open\] \}\r?\n).*(?=# The end)/s, '')).toBe(saved(text));
        },
      ),
    );
  });

  test('of a repair keeps the steps around it, with their comments', () => {
    fc.assert(
      fc.property(asSaved, fc.array(steps, { minLength: 1, maxLength: 2 }), (saved, repair) => {
        const source = saved(SOURCE);
        const kept = flowsIn(source)
          .get('create')
          .steps.slice(0, 2)
          .map((step) => stepLines(step));
        const after = revised(source, {
          kind: 'healed',
          ...about(source, 'create'),
          steps: [...kept, ...repair.map((step) => stepLines(step))],
          images: {},
        });
        expect(flowsIn(after).get('create').steps.slice(2)).toMatchObject(repair);
        expect(withoutRan(after).split('20s')[0]).toBe(source.replace('streak: 2', 'streak: 1').split('20s')[0]);
        expect(after.split('  other:')[1]).toBe(source.split('  other:')[1]);
      }),
    );
  });

  test('never changes the steps of a locked flow, an edited one, or one that shares them by an alias', () => {
    const repair = (flow) => ({ kind: 'healed', ...about(SOURCE, flow), steps: [['click: Elsewhere']], images: {} });
    expect(revised(SOURCE, repair('other'))).not.toContain('Elsewhere');
    expect(revised(SOURCE, repair('create'))).toBe(SOURCE);
    const edited = SOURCE.replace('007', '008');
    expect(revised(edited, replayed(SOURCE, 'create', false), discovered('Create it', [['click: Elsewhere']]))).toBe(
      edited,
    );
  });

  test('never restores the full log over a correction, and keeps replaying one that works', () => {
    const edited = { name: 'short', steps: [['click: B']], notes: [] };
    let source = revised('', discovered('Go', [['click: A'], ['click: B']], { edited })).replace(
      'click: B',
      'click: C',
    );
    for (const success of [false, false]) source = revised(source, replayed(source, 'short', success));
    expect(flowsIn(source).get('short')).toMatchObject({
      confidence: 0.1,
      steps: [{ action: { target: { text: 'C' } } }],
    });
    source = source.replace('click: C', 'click: D');
    source = revised(source, replayed(source, 'short', true));
    expect(isReplayed(flowsIn(source).get('short'), FOLDER, { frozen: false, hasNavigator: true })).toBe(true);
  });

  test('brings the full log back when the shortened flow fails', () => {
    const edited = { name: 'short', steps: [['click: B']], notes: [] };
    const source = revised('', discovered('Go', [['click: A'], ['click: B']], { edited }));
    expect(flowsIn(revised(source, replayed(source, 'short', false))).get('short').steps).toHaveLength(2);
    expect(flowsIn(revised(source, replayed(source, 'short', true))).get('short')).not.toHaveProperty('fullLog');
  });
});

describe('the reasoner', () => {
  const log = discovered('Greet ${name}', [['click: Help'], ['type: ${name}'], ['type: ToAcme']], {
    variables: { name: 'Acme' },
  });
  const edit = (summary) => checkAgainstLog({ name: 'Greet!', ...summary }, log)?.steps.flat();

  test('may drop steps and name values', () => {
    expect(edit({ keep: [2, 3], typed: [{ step: 3, text: 'To${name}' }] })).toEqual([
      'type: ${name}',
      'type: To${name}',
    ]);
  });

  test.each([[[]], [[2, 4]], [[3, 2]], [[2, 2]], [[1, 3]], [[1, 2]]])(
    'cannot keep %j: it adds, reorders, repeats, or loses a variable or the last step',
    (keep) => {
      expect(edit({ keep })).toBeUndefined();
    },
  );

  test.each(['${PASSWORD}', 'To${name}\n', 'rm -rf'])('cannot have %j typed instead', (text) => {
    expect(edit({ keep: [2, 3], typed: [{ step: 3, text }] })).toEqual(['type: ${name}', 'type: ToAcme']);
  });
});

test('a briefing has related flows, no guest command, and a bounded size', () => {
  const flows = Array.from(
    { length: 300 },
    (_, index) => `  f${index}: { goal: Send invoice ${index}, steps: [{ shell: secret-tool }, { click: Send }] }`,
  );
  const text = hintsFor(
    parsePlaybook(
      ['notes: [Be quick]', 'flows:', '  x: { goal: Log out, steps: [{ click: Exit }] }', ...flows].join('\n'),
      PATH,
    ),
    'Delete an invoice',
  );
  expect(text).toMatch(/^Note: Be quick\nFor "Send invoice 0" this works: Click "Send".\n/);
  expect(text).not.toMatch(/Exit|secret-tool/);
  expect(text.length).toBeLessThan(2800);
});

describe('on disk', () => {
  function setUp(source) {
    const project = makeProject({ 'playbooks/app.yaml': source });
    return {
      project,
      store: new PlaybookStore(join(project.folder, 'playbooks')),
      journal: new Journal(join(project.folder, 'journal/a.jsonl')),
    };
  }

  test('a playbook that does not parse is reported, and neither it nor the journal is lost', async () => {
    const { project, store, journal } = setUp('flows: [unclosed');
    journal.add(discovered('Go', [['click: A']]));
    await expect(writeBack(store, journal)).rejects.toMatchObject({ code: 'BAD_FILE' });
    expect(project.read('playbooks/app.yaml')).toBe('flows: [unclosed');
    expect((await Journal.open(journal.path)).outcomes).toHaveLength(1);
  });

  test('a journal that is cut short anywhere gives its whole entries, and one that was applied is not applied again', async () => {
    const { project, store, journal } = setUp(SOURCE);
    journal.add(replayed(SOURCE, 'create', false));
    journal.add(discovered('Go', [['click: A']]));
    const written = project.read('journal/a.jsonl');
    await fc.assert(
      fc.asyncProperty(fc.nat(written.length), async (length) => {
        project.write('cut.jsonl', written.slice(0, length));
        expect((await Journal.open(join(project.folder, 'cut.jsonl'))).outcomes).toEqual(
          journal.outcomes.slice(0, written.slice(0, length).split('}\n').length - 1),
        );
      }),
    );
    journal.noteWriting('app', fingerprint(SOURCE));
    const applied = revised(SOURCE, ...journal.outcomes);
    project.write('playbooks/app.yaml', applied);
    await writeBack(store, await Journal.open(journal.path));
    expect(project.read('playbooks/app.yaml')).toBe(applied);
  });

  test('writers that run at once, and are killed at any moment, lose nothing that they had finished', async () => {
    const { project } = setUp(SOURCE);
    const writer = (name) => `
      import { Journal } from '${ROOT}/dist/playbook/journal.js';
      import { PlaybookStore } from '${ROOT}/dist/playbook/store.js';
      import { writeBack } from '${ROOT}/dist/playbook/write-back.js';
      for (let turn = 0; ; turn++) {
        const journal = new Journal('journal/${name}.jsonl');
        journal.add({ ...${JSON.stringify(discovered('', [['click: A']]))}, goal: '${name} ' + turn });
        await writeBack(new PlaybookStore('playbooks'), journal);
        console.log('${name} ' + turn);
      }`;
    const finished = await Promise.all(
      ['a', 'b', 'c'].map(async (name, index) => {
        const child = execa(process.execPath, ['--input-type=module', '-e', writer(name)], {
          cwd: project.folder,
          reject: false,
          lines: true,
        });
        let lines = 0;
        child.stdout.on('data', () => ++lines === 5 && setTimeout(() => child.kill('SIGKILL'), 7 * index));
        return (await child).stdout;
      }),
    );
    const goals = [...flowsIn(project.read('playbooks/app.yaml')).values()].map(({ goal }) => goal);
    expect(finished.flat().length).toBeGreaterThanOrEqual(15);
    expect(goals).toEqual(expect.arrayContaining(['Create it', ...finished.flat()]));
  });
});
