// Does the steps of steps.json as a Playwright user would, and writes the time that they took after the first.
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';

const named = (page, name) => page.getByLabel(new RegExp(`^\\s*${name}:?\\s*$`));
const button = (page, name) => page.getByRole('button', { name, exact: true });
const isLike = (name) => ({ name: new RegExp(`^${name}$`, 'i') });
const shown = (page, text) => page.getByText(text).filter({ visible: true });
const toggle = (page, target) =>
  target.row ? page.getByRole('row', { name: target.row }).getByRole('checkbox') : named(page, target);

const ACTIONS = {
  open: (page, url) => page.goto(url),
  click: (page, name) =>
    page
      .getByRole('button', isLike(name))
      .or(page.getByRole('link', isLike(name)))
      .first()
      .click(),
  fill: (page, { target, text }) =>
    named(page, target).fill(text.replace(/\$\{(\w+)\}/, (_, name) => process.env[name])),
  select: (page, { target, option }) =>
    named(page, target)
      .or(page.locator(`[name=${target.toLowerCase()}]`))
      .selectOption({ label: option }),
  check: (page, target) => toggle(page, target).check(),
  uncheck: (page, target) => toggle(page, target).uncheck(),
};
const CHECKS = {
  see: (page, query) =>
    query.count
      ? expect(page.getByText(query.text, { exact: true })).toHaveCount(query.count)
      : expect(shown(page, query.matches ? new RegExp(query.matches) : query).first()).toBeVisible(),
  appears: (page, text) => CHECKS.see(page, text),
  notSee: (page, text) => expect(shown(page, text)).toHaveCount(0),
  never: (page, text) => CHECKS.notSee(page, text),
  value: (page, { target, is }) => expect(named(page, target)).toHaveValue(is),
  checked: (page, target) => expect(toggle(page, target)).toBeChecked(),
  unchecked: (page, target) => expect(toggle(page, target)).not.toBeChecked(),
  enabled: (page, name) => expect(button(page, name)).toBeEnabled(),
  disabled: (page, name) => expect(button(page, name)).toBeDisabled(),
  pixels: (page, { color }) =>
    expect(page.locator('#swatch')).toHaveCSS(
      'background-color',
      `rgb(${[...Buffer.from(color.slice(1), 'hex')].join(', ')})`,
    ),
};

for (const { name, steps } of JSON.parse(readFileSync('steps.json', 'utf8')))
  test(name, async ({ page }) => {
    let start;
    for (const step of steps) {
      for (const [key, value] of Object.entries(step))
        await (ACTIONS[key] ?? (process.env.SCREENSHOTS ? undefined : CHECKS[key]))?.(page, value);
      if (process.env.SCREENSHOTS) await expect(page).toHaveScreenshot({ mask: [page.locator('#clock')] });
      start ??= performance.now();
    }
    writeFileSync(`${name}.ms`, `${performance.now() - start}`);
  });
