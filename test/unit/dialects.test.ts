import { actionParser } from '@ui-tars/action-parser';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Progress } from '../../src/core/progress.ts';
import { parseComputerUseReply } from '../../src/models/dialects/computer-use-reply.ts';
import { imageSize } from '../../src/models/dialects/grid.ts';
import { parseUiTarsReply } from '../../src/models/dialects/ui-tars-reply.ts';
import { nextMoves, pointAt } from '../../src/models/navigator.ts';
import { blankFrame } from '../../src/image/frame.ts';
import { modelFor, scriptedOllama, sizeOfPng } from '../support/ollama.ts';

const at = { across: 412, down: 236 };
const to = { across: 10, down: 20 };
const press = (key, ...modifiers) => ({ kind: 'press', chord: { modifiers, key } });
const call = (values) => `<tool_call>${JSON.stringify({ name: 'computer_use', arguments: values })}</tool_call>`;
const PARTS = [
  "'",
  '"',
  '\\',
  '\n',
  'Action: ',
  "point='(1,2)'",
  ')',
  ', ',
  'a',
  '\n\n',
  '</tool_call>',
  '<think>',
  '}',
];
const awkwardText = fc.array(fc.constantFrom(...PARTS), { minLength: 1 }).map((parts) => parts.join(''));

describe('a UI-TARS reply', () => {
  test.each([
    "Thought: Go.\nAction: click(start_box='(412,236)')",
    "Action: click(start_box='<|box_start|>(412, 236)<|box_end|>')[EOS]",
    "Reflection: Hm.\nAction_Summary: Go.\nAction：click(start_box='[400, 220, 424, 252]')",
    "Action_Summary: 点击保存\nAction: left_click(start_box='[412,236]')",
    "Action: click(start_box='412, 236, 412, 236')",
    "click(point='<point>412 236</point>')",
    "click(point='<|box_start|>(412,236)<|box_end|>')",
    "click(point='(412,236)')",
    "click(start_box='<bbox>412 236</bbox>')",
    "click(end_box='(412,236)')",
    "Action: left_single(start_box='<bbox>400 220 424 252</bbox>'",
    "1. First, look.\nclick(point='<point>412 236</point>",
    "<Thought>Go.</Thought>\n<Output>\nAction_Summary: Go.\nAction: click(start_box='(412,236)')\n</Output>",
    "<think>Action: wait()</think>\n<computer_env>\nAction: click(point='<point>412 236</point>')\n</computer_env>",
    '<seed:tool_call><function=click><parameter=point><point>412 236</point></parameter></function></seed:tool_call>',
  ])('%j is a click', (reply) => {
    expect(parseUiTarsReply(reply).moves).toEqual([{ kind: 'click', at }]);
  });

  const BOX = "start_box='(412,236)'";
  test.each([
    ...['left_double', 'double_click'].map((name) => [`${name}(${BOX})`, { kind: 'doubleClick', at }]),
    ...['right_single', 'right_click'].map((name) => [`${name}(${BOX})`, { kind: 'rightClick', at }]),
    ...['hover', 'mouse_move'].map((name) => [`${name}(${BOX})`, { kind: 'hover', at }]),
    [`middle_click(${BOX})`, { kind: 'middleClick', at }],
    ...['drag', 'left_click_drag', 'select'].map((name) => [
      `${name}(${BOX}, end_box='(10,20)')`,
      { kind: 'drag', from: at, to },
    ]),
    ["drag(start_point='<point>412 236</point>', end_point='<point>10 20</point>')", { kind: 'drag', from: at, to }],
    ["hotkey(key='ctrl shift s')", press('s', 'ctrl', 'shift')],
    ["hotkey(hotkey='arrowleft')", press('left')],
    ["press(key='page down')", press('pagedown')],
    ["type(text='It's')", { kind: 'type', text: "It's" }],
    ["type(content='a\nb\\n')", { kind: 'type', text: 'a\nb\n' }],
    [`scroll(${BOX}, direction='left')`, { kind: 'scroll', direction: 'left', at }],
    ["scroll(start_box='[]', direction='down')", { kind: 'scroll', direction: 'down' }],
    ['wait()', { kind: 'wait' }],
    ["finished(content='Done.')", { kind: 'finished' }],
    ['call_user()', { kind: 'give-up' }],
  ])('%j is understood', (action, move) => {
    expect(parseUiTarsReply(`Thought: Go.\nAction: ${action}`)).toEqual({ thought: 'Go.', moves: [move] });
  });

  test('may hold several actions, and a place to type at', () => {
    expect(parseUiTarsReply(`Action: type(content='a', ${BOX})\n\nhotkey(key='enter')`).moves).toEqual([
      { kind: 'click', at },
      { kind: 'type', text: 'a' },
      press('enter'),
    ]);
  });

  test.each([
    'I am done.',
    "Action: click(start_box='')",
    "Action: click(start_box='(x1,y1)')",
    "Action: shell(command='ls')",
    "Action: hotkey(key='hyper q')",
    "Action: open_app(app_name='Terminal')",
    `Action: click(${BOX})\n\nexplode()`,
  ])('%j is unusable', (reply) => {
    expect(parseUiTarsReply(reply)).toBeTypeOf('string');
  });

  const typing = (text) =>
    `Thought: Type.\nAction: type(content='${text.replace(/['\\]/g, '\\$&').replaceAll('\n', '\\n')}')`;
  test('types any text unchanged', () => {
    fc.assert(
      fc.property(awkwardText, (text) => {
        expect(parseUiTarsReply(typing(text)).moves).toEqual([{ kind: 'type', text }]);
      }),
    );
  });

  const upstream = (prediction) => actionParser({ prediction, factor: 1000 }).parsed[0];
  test('means what it does to @ui-tars/action-parser, save for the text that that one breaks', () => {
    const KINDS = { click: 'click', left_double: 'doubleClick', right_single: 'rightClick' };
    const SPELLINGS = [
      (x, y) => `start_box='(${x},${y})'`,
      (x, y) => `start_box='<|box_start|>(${x},${y})<|box_end|>'`,
      (x, y) => `start_box='[${x}, ${y}, ${x + 20}, ${y + 8}]'`,
      (x, y) => `start_box='<bbox>${x} ${y} ${x + 20} ${y + 8}</bbox>'`,
      (x, y) => `point='<point>${x} ${y}</point>'`,
    ];
    const [names, spellings] = [fc.constantFrom(...Object.keys(KINDS)), fc.constantFrom(...SPELLINGS)];
    fc.assert(
      fc.property(names, spellings, fc.nat(950), fc.nat(950), (name, spell, x, y) => {
        const reply = `Thought: Go on.\nAction: ${name}(${spell(x, y)})`;
        const theirs = upstream(reply);
        const [left, top, right, bottom] = JSON.parse(theirs.action_inputs.start_box);
        const middle = { across: expect.closeTo(500 * (left + right)), down: expect.closeTo(500 * (top + bottom)) };
        expect(parseUiTarsReply(reply)).toEqual({
          thought: theirs.thought,
          moves: [{ kind: KINDS[theirs.action_type], at: middle }],
        });
      }),
    );
    expect(upstream(typing('plain words')).action_inputs.content).toBe('plain words');
    for (const text of ['Action: none', 'the point=3', "it's"])
      expect(upstream(typing(text)).action_inputs.content).not.toBe(text);
  });
});

describe('a computer-use reply', () => {
  const coordinate = [412, 236];
  test.each([
    ...Object.entries({
      left_click: 'click',
      right_click: 'rightClick',
      middle_click: 'middleClick',
      double_click: 'doubleClick',
      triple_click: 'tripleClick',
      mouse_move: 'hover',
    }).map(([action, kind]) => [
      { action, coordinate },
      { kind, at },
    ]),
    [
      { action: 'left_click_drag', coordinate },
      { kind: 'pull', to: at },
    ],
    [{ action: 'key', keys: ['Control', 's'] }, press('s', 'ctrl')],
    [
      { action: 'scroll', pixels: -300 },
      { kind: 'scroll', direction: 'down' },
    ],
    [
      { action: 'hscroll', pixels: 5, coordinate },
      { kind: 'scroll', direction: 'right', at },
    ],
    [{ action: 'wait', time: 2 }, { kind: 'wait' }],
    [{ action: 'answer', text: 'Done' }, { kind: 'finished' }],
    [{ action: 'terminate', status: 'success' }, { kind: 'finished' }],
    [{ action: 'terminate', status: 'failure' }, { kind: 'give-up' }],
  ])('%j is understood, in JSON and in tags', (values, move) => {
    const tags = Object.entries(values).map(
      ([key, value]) =>
        `<parameter=${key}>\n${typeof value === 'string' ? value : JSON.stringify(value)}\n</parameter>`,
    );
    for (const written of [
      call(values),
      `<tool_call>\n<function=computer_use>\n${tags.join('\n')}\n</function>\n</tool_call>`,
    ])
      expect(parseComputerUseReply(`Action: Go.\n${written}`)).toEqual({ thought: 'Go.', moves: [move] });
  });

  test.each([
    [{ action: 'hotkey', keys: ['ctrl', 's'] }, [press('s', 'ctrl')]],
    [{ action: 'left_click' }, [{ kind: 'in-place', gesture: 'click' }]],
    [{ action: 'drag', coordinate: [412, 236], coordinate2: [10, 20] }, [{ kind: 'drag', from: at, to }]],
    [{ action: 'type', text: 'Oslo', clear: 1, enter: 1 }, [press('a', 'mod'), { kind: 'type', text: 'Oslo\n' }]],
    [{ action: 'type', text: 'Oslo', clear: 0, enter: 0 }, [{ kind: 'type', text: 'Oslo' }]],
    ...['interact', 'call_user'].map((action) => [{ action, text: 'Please sign in' }, [{ kind: 'give-up' }]]),
    [{ action: 'terminate', status: 'fail' }, [{ kind: 'give-up' }]],
  ])("GUI-Owl's %j is understood", (values, moves) => expect(parseComputerUseReply(call(values)).moves).toEqual(moves));

  test.each([
    'Done.',
    '<tool_call>{"name":</tool_call>',
    call({ action: 'left_click', coordinate: 'here' }),
    call({ action: 'shell' }),
  ])('%j is unusable', (reply) => expect(parseComputerUseReply(reply)).toBeTypeOf('string'));

  test('types any text unchanged', () => {
    fc.assert(
      fc.property(awkwardText, (text) => {
        expect(parseComputerUseReply(call({ action: 'type', text })).moves).toEqual([{ kind: 'type', text }]);
      }),
    );
  });
});

test('no text makes either parser throw', () => {
  const pieces = fc.constantFrom(...PARTS, 'click(', 'start_box=', '<tool_call>', '{', '<function=', '<Output>', '12');
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 30 }), (parts) => {
      for (const parse of [parseUiTarsReply, parseComputerUseReply]) expect(parse(parts.join(''))).toBeTruthy();
    }),
  );
});

test('at any screen size, the image is one that no known server resizes', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1024, max: 2880 }), fc.integer({ min: 768, max: 1800 }), (width, height) => {
      const size = imageSize({ patch: 28, coordinates: 'pixels' }, { width, height }, 640);
      expect([size.width % 28, size.height % 28]).toEqual([0, 0]);
      expect(size.width * size.height).toBeGreaterThanOrEqual(802_816);
      expect(size.width * size.height).toBeLessThanOrEqual(1_003_520);
    }),
  );
});

test.each([
  [{ dialect: 'ui-tars-1.5' }, 'pixels'],
  [{ dialect: 'ui-tars-1.0' }, 'thousandths'],
  [{ dialect: 'computer-use', maxWidth: 800 }, 'thousandths'],
  [{ dialect: 'computer-use', coordinates: 'pixels' }, 'pixels'],
])('with %j a click lands within 2 px, from 1024x768 to 2880x1800', async (choice, unit) => {
  let share;
  const { url } = await scriptedOllama(({ messages }) => {
    const size = sizeOfPng(Buffer.from(messages.at(-1).images[0], 'base64'));
    expect(size[0]).toBeLessThanOrEqual(choice.maxWidth ?? Infinity);
    const coordinate = size.map((side) => Math.round(share * (unit === 'pixels' ? side : 1000)));
    return choice.dialect === 'computer-use'
      ? call({ action: 'left_click', coordinate })
      : `click(start_box='(${coordinate})')`;
  });
  for (const size of ['1024x768', '1280x800', '1920x1080', '2880x1800'])
    for (share of [0.1234, 0.9376]) {
      const [width, height] = size.split('x').map(Number);
      const { x, y } = await pointAt(modelFor({ url, ...choice }), 'it', blankFrame({ width, height }), new Progress());
      expect(Math.max(Math.abs(x - share * width), Math.abs(y - share * height))).toBeLessThanOrEqual(2);
    }
});

test('an unusable reply is asked again once, and then shown', async () => {
  const replies = ['Hm.', 'Action: wait()', 'Hm.', 'I would rather not.'];
  const { url } = await scriptedOllama(() => replies.shift());
  const situation = { instruction: 'Go', turns: [], os: 'linux' };
  const ask = () => nextMoves(modelFor({ url }), situation, blankFrame({ width: 1280, height: 800 }), new Progress());
  expect((await ask()).moves).toEqual([{ kind: 'wait' }]);
  await expect(ask()).rejects.toThrow(/unusable, twice over.*It said: I would rather not/s);
});
