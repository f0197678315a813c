// Whatever is taken for a scroll bar gets dragged. The DOM says where the real ones are.
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { browserOptions, capture, openPage } from '../../bench/lib/browser.ts';
import { whole } from '../../src/core/geometry.ts';
import { sceneOf } from '../../src/scene/scene.ts';
import { scrollBarAt } from '../../src/scene/controls/scroll-bar.ts';

let browser;
beforeAll(async () => {
  browser = await chromium.launch({ ...browserOptions(), ignoreDefaultArgs: ['--hide-scrollbars'] });
});
afterAll(() => browser.close());

const box = (x, y, width, height, style, inner = '') =>
  `<div style="position:absolute;left:${x}px;top:${y}px;width:${width}px;height:${height}px;${style}">${inner}</div>`;
const lines = (count) => '<p>Some words in a line</p>'.repeat(count);
const pane = (inner) => box(100, 100, 500, 400, 'border:1px solid #999;overflow:auto', inner);
const groove = (x, y, width, height, knob) =>
  box(x, y, width, height, 'background:#ddd;border-radius:10px', box(...knob, 'background:#777;border-radius:8px'));

/** In CSS pixels, where the bar for the point (300, 300) runs. */
async function barOf(body, axis, scale, scheme) {
  const page = await openPage(browser, { scale });
  await page.setContent(
    `<body style="font:15px 'Liberation Sans'"><style>:root { color-scheme: ${scheme} }</style>${body}`,
  );
  const frame = await capture(page);
  await page.close();
  const bar = scrollBarAt(frame, { x: 300 * scale, y: 300 * scale }, axis, whole(frame), sceneOf(frame).unit);
  return bar && bar.across / scale;
}

const LOOKS = [
  [1, 'light'],
  [2, 'light'],
  [1, 'dark'],
];

test.each(LOOKS)('at %ix in a %s theme, the bar of the pane under the point is found', async (...look) => {
  const near = (px) => expect.toSatisfy((across) => Math.abs(across - px) < 6);
  expect(await barOf(pane(lines(60)), 'y', ...look)).toEqual(near(593));
  expect(await barOf(pane(`<div style="width:1500px">${lines(4)}</div>`), 'x', ...look)).toEqual(near(493));
  const beside = box(400, 200, 300, 200, 'border:1px solid #999;overflow:auto', lines(30));
  expect(await barOf(lines(80) + beside, 'y', ...look)).toEqual(near(1272));
});

test.each(LOOKS)('at %ix in a %s theme, nothing that holds a value is taken for one', async (...look) => {
  const lookalikes = {
    slider: [
      'y',
      `<input type=range style="position:absolute;left:470px;top:60px;height:280px;writing-mode:vertical-lr;accent-color:#777">`,
    ],
    'knob in an upright groove': ['y', groove(400, 120, 16, 160, [3, 40, 10, 30])],
    'knob in a groove': ['x', groove(120, 300, 200, 16, [60, 3, 30, 10])],
    switch: ['x', groove(180, 300, 44, 20, [3, 3, 22, 14])],
    'event beside a grid line': [
      'y',
      box(400, 0, 1, 400, 'background:#ccc') + box(382, 150, 14, 90, 'background:#888'),
    ],
    'last row of a list': ['x', box(20, 380, 200, 14, 'background:#888')],
  };
  for (const [name, [axis, inner]] of Object.entries(lookalikes))
    expect(await barOf(pane(lines(4) + inner), axis, ...look), name).toBeUndefined();
});
