// Does the steps of steps.json as a Playwright user would, and writes the time that each took.
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';

const startsWith = (name) => ({ name: new RegExp(`^\\s*${name}(\\s+\\d+)?\\s*$`, 'i') });
const shown = (page, text) => page.getByText(text).filter({ visible: true });

function control(page, target, dom) {
  if (dom) return page.locator(dom).first();
  if (target.row) return page.getByRole('row', { name: target.row }).getByRole('checkbox');
  return page.getByLabel(new RegExp(`^\\s*${target}:?\\s*$`));
}

const clickable = (page, name) =>
  page.getByRole('button', startsWith(name)).or(page.getByRole('link', startsWith(name)));

const STEPS = {
  open: (page, url) => page.goto(url),
  click: (page, name, dom) => (dom ? page.locator(dom) : clickable(page, name)).first().click(),
  fill: (page, { target, text }, dom) => control(page, target, dom).fill(text),
  select: (page, { target, option }, dom) => control(page, target, dom).selectOption({ label: option }),
  check: (page, target) => control(page, target).check(),
  uncheck: (page, target) => control(page, target).uncheck(),
  async see(page, texts) {
    for (const text of [texts].flat()) await expect(shown(page, text).first()).toBeVisible();
  },
  appears: (page, text) => STEPS.see(page, text),
  notSee: (page, text) => expect(shown(page, text)).toHaveCount(0),
  value: (page, { target, is }, dom) => expect(control(page, target, dom)).toHaveValue(is),
  checked: (page, target) => expect(control(page, target)).toBeChecked(),
};

test('steps', async ({ page }) => {
  const times = [];
  for (const { dom, ...step } of JSON.parse(readFileSync('steps.json', 'utf8'))) {
    const start = performance.now();
    for (const [key, value] of Object.entries(step)) await STEPS[key](page, value, dom);
    times.push(performance.now() - start);
  }
  writeFileSync('times.json', JSON.stringify(times));
});
