import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decisionOn } from '../../src/engine/gate/gate.ts';
import { parseChord } from '../../src/core/keys.ts';
import { Secrets } from '../../src/core/secrets.ts';
import { rateOf } from '../../src/eval/statistics.ts';
import { DEFAULT_LIMITS } from '../../src/language/suite.ts';
import { anyText } from '../support/arbitraries.ts';

const MODEL = { by: { batch: 1 } };
const at = { x: 50, y: 50 };
const press = (keys) => ({ kind: 'press', chord: parseChord(keys) });
const typed = (text, kind = 'written') => ({ kind: 'type', pieces: [{ kind, text }], enter: 'enter' });
const decide = (intent, { limits, ...more } = {}) =>
  decisionOn({
    ...{ intent, by: 'person', os: 'linux', fence: 'none', windows: [{ x: 0, y: 0, width: 100, height: 100 }] },
    ...more,
    limits: { ...DEFAULT_LIMITS, ...limits },
  });

test.each([
  [{ kind: 'drag', from: at, to: { x: 100, y: 50 } }, {}, 'window'],
  [press('a'), { obstacle: 'Terminal is in front.' }, 'window'],
  [typed('abc'), { limits: { text: 2 } }, 'text length'],
  [typed('a\x1b'), MODEL, 'control characters'],
  [typed('a\n', 'value'), {}, 'values press no key'],
  [{ kind: 'scroll', at, direction: 'down', notches: 51 }, {}, 'scroll'],
  [{ kind: 'click', at }, { by: { batch: 9 } }, 'batch'],
  [{ kind: 'middleClick', at }, MODEL, 'buttons'],
  [{ kind: 'middleClick', at }, {}, undefined],
  [{ kind: 'rightClick', at }, { limits: { buttons: ['left'] } }, 'buttons'],
  ...['ctrl+alt+t', 'alt+f2', 'alt+tab', 'super', 'ctrl+shift+j', 'f12', 'ctrl+o', 'ctrl+l', 'alt+f4'].map((keys) => [
    press(keys),
    MODEL,
    'keys',
  ]),
  ...['cmd+space', 'mod+tab', 'cmd+alt+i', 'ctrl+up', 'cmd+q'].map((keys) => [
    press(keys),
    { ...MODEL, os: 'macos' },
    'keys',
  ]),
  ...['ctrl+a', 'mod+shift+z', 'shift+tab', 'escape', 'alt+left', 'f5', 'f'].map((keys) => [
    press(keys),
    MODEL,
    undefined,
  ]),
  [press('ctrl+o'), { ...MODEL, limits: { keys: [parseChord('mod+o')] } }, undefined],
  [press('ctrl+c'), { ...MODEL, secretTyped: true }, 'secrets'],
  [press('alt+tab'), {}, undefined],
  [press('alt+tab'), { fence: 'region' }, 'keys'],
  [press('ctrl+o'), { fence: 'apps' }, undefined],
])('%j with %j is refused by the rule %s', (intent, petition, rule) => {
  expect(/rule "(.*?)"/.exec(decide(intent, petition).refused)?.[1]).toBe(rule);
});

test('a secret is a batch of its own, and so is what follows an Enter between pinned apps', () => {
  const pieces = [
    { kind: 'written', text: 'a\nb\t' },
    { kind: 'secret', name: 'KEY' },
    { kind: 'written', text: '\n' },
  ];
  const [a, b] = ['a', 'b'].map((text) => ({ kind: 'type', text }));
  expect(decide({ kind: 'type', pieces, enter: 'enter' }, { fence: 'apps' }).batches).toEqual([
    [a, press('enter')],
    [b, press('tab')],
    { secret: 'KEY' },
    [press('enter')],
  ]);
});

test('a secret is scrubbed in its escaped and encoded forms, and scrubbing twice changes nothing', () => {
  fc.assert(
    fc.property(anyText, (text) => {
      const value = `KE${text}secret`;
      const secrets = new Secrets(['KEY', 'SHORT'], { KEY: value, SHORT: 'EY' });
      for (const form of [
        value,
        JSON.stringify(value).slice(1, -1),
        encodeURIComponent(value),
        Buffer.from(value).toString('base64'),
      ])
        expect(secrets.scrub(secrets.scrub(`<${form}>`))).toBe('<${KEY}>');
    }),
  );
});

test('a rate has its Wilson interval', () => {
  expect([rateOf(0, 10), rateOf(5, 10), rateOf(20, 20)].map(({ interval }) => interval)).toEqual([
    [0, 0.278],
    [0.237, 0.763],
    [0.839, 1],
  ]);
});
