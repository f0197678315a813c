import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withVariables } from '../../src/authoring/flow-file.ts';
import { loadSuiteToExtend, parseStep, textOfStep, withTest } from '../../src/authoring/suite-file.ts';
import { EventWriter } from '../../src/desktop/gestures.ts';
import { standardKeyboard } from '../../src/desktop/keyboard.ts';
import { keyEvent } from '../../src/desktop/rfb/client-messages.ts';
import { parseSuite } from '../../src/language/suite.ts';
import { GestureReader } from '../../src/studio/recording/gestures.ts';
import { anyText } from '../support/arbitraries.ts';
import { makeProject } from '../support/project.ts';

test('the events that a gesture is sent as are read back as that gesture', () => {
  const keyboard = standardKeyboard('linux');
  const writer = new EventWriter(keyboard, false);
  const point = (from) =>
    fc.record({ x: fc.integer({ min: from, max: from + 300 }), y: fc.integer({ min: 1, max: 700 }) });
  const gestures = fc.oneof(
    fc.record({
      kind: fc.constant('click'),
      at: point(0),
      button: fc.constant('left'),
      count: fc.integer({ min: 1, max: 3 }),
    }),
    fc.record({
      kind: fc.constant('click'),
      at: point(0),
      button: fc.constant('right'),
      count: fc.constant(1),
      modifiers: fc.constant(['shift']),
    }),
    fc.record({ kind: fc.constant('drag'), from: point(0), to: point(400) }),
    fc.record({
      kind: fc.constant('scroll'),
      at: point(0),
      direction: fc.constantFrom('up', 'down', 'left'),
      notches: fc.integer({ min: 1, max: 9 }),
    }),
    fc.record({
      kind: fc.constant('press'),
      chord: fc.record({
        modifiers: fc.constantFrom(['mod'], ['mod', 'shift']),
        key: fc.constantFrom('s', 'enter', 'f5'),
      }),
    }),
    fc.record({ kind: fc.constant('type'), text: fc.stringMatching(/^[!-~é€][ -~é€]{0,12}$/) }),
  );
  fc.assert(
    fc.property(fc.array(gestures, { maxLength: 6 }), (sent) => {
      const reader = new GestureReader(
        new Map([
          [0xffe1, 'shift'],
          [0xffe3, 'mod'],
        ]),
      );
      const read = [];
      for (const gesture of sent) {
        reader.cut();
        const events =
          gesture.kind === 'type'
            ? [...gesture.text].flatMap((each) => writer.strike(keyboard.character(each)))
            : writer.eventsFor(gesture);
        for (const reading of events.flatMap(({ message }) => reader.read(message, 0) ?? []))
          read.splice(read.length - Number(reading.continues), 1, reading.gesture);
      }
      expect(read).toEqual(sent);
    }),
  );
});

test.each([
  '',
  '# Only a comment',
  'service: shop\ntests: []\n',
  'tests:\n# none yet\nbefore:\n  - see: Shop\n',
  '\uFEFFsecrets: [OLD] # mine\r\ntests:\r\n- name: one   # first\r\n  steps: [{ see: A }]\r\n\r\n# The end',
  'tests: [{ name: one, steps: [{ see: A }] }]\n',
  'secrets: [\n  A, # staging\n  B, # ask first\n  ]\ntests: [\n  { name: one, steps: [{ see: A }] }, # first\n  { name: two, steps: [{ see: B }] },\n  ]\n',
])('a test is added to %j, and the comments and the other tests stay', async (source) => {
  const file = `${makeProject({ 'a.suite.yaml': source }).folder}/a.suite.yaml`;
  const old = await loadSuiteToExtend(file);
  fc.assert(
    fc.property(fc.oneof(anyText, fc.constant('one')), anyText, (name, text) => {
      fc.pre(!!name.trim() && !!text.trim());
      const checks = [{ kind: 'see', query: { text: text.trim() } }];
      const added = withTest(source, file, old, { name, steps: [{ checks }], secrets: ['PIN'] });
      const { tests, secrets } = parseSuite(added.source, file);
      expect(tests).toMatchObject([
        ...old.tests.map(({ name }) => ({ name })),
        { name: added.name, steps: [{ checks }] },
      ]);
      expect(secrets).toEqual([...old.secrets, 'PIN']);
      expect(added.source.match(/# \w[^\r\n]*/g) ?? []).toEqual(
        expect.arrayContaining(source.match(/# \w[^\r\n]*/g) ?? []),
      );
    }),
    { numRuns: 25 },
  );
});

test('a flow has its variables in place of their values, and is refused if one is not used', () => {
  const steps = [
    'fill: { target: Name, text: Acme }',
    'type: ${PIN}',
    'click: { text: Edit, row: Acme }\nsee: Acme saved',
  ].map((text) => parseStep(text, 'a.yaml'));
  const flowFor = (name) =>
    withVariables({ goal: 'Add ${name}', values: new Map([['name', name]]), secrets: ['PIN'], steps });
  expect(flowFor('Acme').map((step) => textOfStep(step, 'a.yaml'))).toEqual([
    'fill: { target: Name, text: "${name}" }',
    'type: ${PIN}',
    'click: { text: Edit, row: "${name}" }\nsee: ${name} saved',
  ]);
  expect(() => flowFor('Globex')).toThrow(/would do the same for any/);
});

test.each([
  ['Cyrillic, by its old keysyms', [0x6f0, 0x6d2, 0x6c9], 'При'],
  ['Greek, Polish and the euro', [0x7e1, 0x1b3, 0x20ac], 'αł€'],
  ['dead keys', [0x43, 0xfe51, 0x65, 0xfe5a, 0x73, 0xfe52, 0x20, 0x65], 'Céš^e'],
])('typing is recorded as its characters: %s', (_, keysyms, text) => {
  const reader = new GestureReader(new Map());
  const readings = keysyms.flatMap((each) =>
    [true, false].flatMap((down) => reader.read(keyEvent(each, down), 0) ?? []),
  );
  expect(readings.at(-1).gesture).toEqual({ kind: 'type', text });
});

test.each(['tests: [', 'tests: soon', '- a list', 'service: a\n\ttests:'])(
  'a suite with a mistake is not taken for one that has no test yet: %j',
  async (source) => {
    const { folder } = makeProject({ 'a.suite.yaml': source });
    await expect(loadSuiteToExtend(`${folder}/a.suite.yaml`)).rejects.toMatchObject({
      code: 'BAD_FILE',
      position: { line: expect.any(Number) },
    });
  },
);

test.each([
  ['a step that is switched off', 'tests:\n  - name: one\n    steps:\n      - see: A\n\n      # - see: B\n'],
  ['a text that keeps its blank lines', 'tests:\n  - name: one\n    steps:\n      - type: |+\n          A\n\n'],
])('a new test comes after %s', async (_, source) => {
  const file = `${makeProject({ 'a.suite.yaml': source }).folder}/a.suite.yaml`;
  const steps = [parseStep('type: "a\\u00a0"', file)];
  const added = withTest(source, file, await loadSuiteToExtend(file), { name: 'two', steps, secrets: [] }).source;
  expect(added.slice(0, source.length)).toBe(source);
  expect(parseSuite(added, file).tests[1].steps[0].action.text).toBe('a\u00a0');
});

test("the keypad's arrows are recorded, and a key with no name is told of", () => {
  const [keypadLeft, capsLock, menu] = [0xff96, 0xffe5, 0xff67];
  let unnamed = 0;
  const reader = new GestureReader(new Map(), () => unnamed++);
  const readings = [0x61, keypadLeft, capsLock, 0x42, menu].flatMap((key) => reader.read(keyEvent(key, true), 0) ?? []);
  expect(readings.map(({ gesture }) => gesture.text ?? gesture.chord.key)).toEqual(['a', 'left', 'B']);
  expect(unnamed).toBe(1);
});
