// Differences of a pixel or two that depend on the moment of a frame, and must not decide anything.
import { expect, test } from 'vitest';
import { hasOtherButton } from '../../src/scene/page/toolbar.ts';
import { showsWholeAsTyped } from '../../src/scene/text/last-caret.ts';
import { icon, show } from '../support/shown-page.ts';

const CARET = '<i style="display:inline-block;width:1px;height:18px;margin:0 0 -4px -1px;background:#000"></i>';

test.each([
  ['Acme Freight|', 'Acme Freight', true],
  ['Acme Freight', 'Acme Freight', true],
  ['Spring staff|', 'Spring staff', true],
  ['Spring staff|', 'Spring staf', false],
  ['Acme Freight|', 'Acme Freigh', false],
  ['Old Freight|', 'Freight', false],
  ['Acme rural', 'Acme rura', false],
  ['Acme rural|', 'Acme rura', false],
])('a field with %s holds just "%s": %s', async (shown, typed, isWhole) => {
  const { view, boxes } = await show(
    `<p data-id="field" style="font-size:16px;padding:8px;width:300px">${shown.replace('|', CARET)}</p>`,
  );
  expect(await showsWholeAsTyped({ ...view, bounds: boxes[0].box }, typed)).toBe(isWhole);
});

test.each([
  ['plus', 0, false],
  ['plus', 1, false],
  ['plus', -1, false],
  ['cross', 0, true],
  ['cross', 1, true],
])(
  'a toolbar whose plus has become a %s, %i px further right, has another button: %s',
  async (shape, shift, isOther) => {
    const toolbar = (button, left) =>
      show(
        `<p style="margin:0">https://shop.example/orders ${icon(button, 'button', `style="position:absolute;left:${left}px"`)}</p>`,
      );
    const old = await toolbar('plus', 700);
    const now = await toolbar(shape, 700 + shift);
    expect(await hasOtherButton(now.view, old.view.frame)).toBe(isOther);
  },
);
