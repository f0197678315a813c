import { expect, test } from 'vitest';
import { DESKTOP_APPS } from '../../bench/corpus/desktop-apps.ts';
import { FINAL, TUNING } from '../../bench/corpus/splits.ts';
import { truthOfTree } from '../../bench/corpus/tree-truth.ts';
import { WEB_APPS } from '../../bench/corpus/web-walk.ts';

const SCREEN = { x: 0, y: 0, width: 1280, height: 900 };
const boxOf = ([x, y, width, height]) => ({ x, y, width, height });
const node = (role, name, box, children = [], more = {}) => ({
  id: name,
  role,
  name,
  box: boxOf(box),
  states: ['sensitive', 'editable'],
  value: null,
  children,
  ...more,
});
const windowAt = (box) => ({ box: boxOf(box), client: boxOf(box), isPopup: false });
const truthOf = (tops, toolkit = 'qt') =>
  truthOfTree({ windows: tops.map(({ box }) => windowAt(Object.values(box))), tops }, SCREEN, { scale: 1, toolkit });
const main = () =>
  node(
    'frame',
    'Main',
    [0, 0, 800, 600],
    [node('push button', 'Export', [20, 20, 90, 28]), node('push button', 'Covered', [320, 260, 90, 28])],
  );

test('the apps that are kept aside are in the corpus, and each is in one split', () => {
  const apps = Object.keys({ ...DESKTOP_APPS, ...WEB_APPS });
  expect([...TUNING, ...FINAL].filter((app) => !apps.includes(app))).toEqual([]);
  expect(TUNING.filter((app) => FINAL.includes(app))).toEqual([]);
});

test('a dialog hides what it covers, puts the rest behind it, and gives its field the label that the tree names', () => {
  const dialog = node(
    'dialog',
    'Rename',
    [300, 200, 400, 200],
    [node('label', 'Name:', [320, 230, 50, 24]), node('text', '', [380, 230, 200, 24], [], { labelledBy: 'Name:' })],
  );
  const { controls, layers } = truthOf([main(), dialog]);
  expect(controls.map(({ text, label, isBehind }) => [text ?? label, !!isBehind])).toEqual([
    ['Export', true],
    ['Name:', false],
  ]);
  expect(layers).toMatchObject([{ kind: 'dialog' }]);
  expect(truthOf([main()]).controls.map(({ text }) => text)).toEqual(['Export', 'Covered']);
});

test('a control that a Qt panel has scrolled out of view is left out', () => {
  const boxes = [node('check box', 'Shown', [10, 10, 120, 20]), node('check box', 'Below', [10, 300, 120, 20])];
  const { controls } = truthOf([
    node('frame', 'Main', [0, 0, 800, 600], [node('filler', '', [0, 0, 400, 200], boxes)]),
  ]);
  expect(controls.map(({ label }) => label)).toEqual(['Shown']);
});
