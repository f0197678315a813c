// How often `see` and `notSee` pass when they must not, and fail when they must not.
import { fullnessOf, signOfLoading } from '../src/scene/page/loading.ts';
import { objectionToAbsence, findText } from '../src/scene/text/search.ts';
import { createReader } from '../src/reader/readers.ts';
import { capture, launchBrowser, openPage } from './lib/browser.ts';
import { describeApp, renderApp } from './lib/pages.ts';
import { Tally, viewOf } from './lib/tally.ts';

/** For each digit, those that look most like it. */
const CONFUSED = ['86', '74', '73', '85', '19', '68', '58', '12', '03', '08'];
const MESSAGES = ['Payment declined', 'Error 502', 'Unsaved changes', 'Access denied', 'Could not connect'];

function nearMisses(value) {
  const digits = [...value.matchAll(/\d/g)];
  const at = (index, put, cut = 1) => value.slice(0, index) + put + value.slice(index + cut);
  const swapped = digits.flatMap(({ 0: digit, index }) => [...CONFUSED[digit]].map((other) => at(index, other)));
  return [...swapped, at(digits[0].index, '1', 0), at(digits[0].index, ''), at(digits.at(-1).index, ''), `${value}0`];
}

export async function run() {
  const [reader, tally, browser] = [createReader(), new Tally(), await launchBrowser()];
  const see = async (view, text) => (await findText(view, { text }, {})).length > 0;
  const notSee = async (view, text) =>
    !(await objectionToAbsence(view, { text })) &&
    !(await signOfLoading(view, [])) &&
    !['blank', 'shell'].includes(await fullnessOf(view));
  for (let seed = 1201; seed <= 1216; seed++) {
    const page = await openPage(browser, { scale: seed % 8 === 0 ? 2 : 1 });
    const app = describeApp(seed);
    const show = async (html) => {
      await page.setContent(html);
      return viewOf(await capture(page), reader);
    };
    const count = (row, passed, right, text) =>
      tally.count(row, 'Passed', passed, passed !== right && `seed ${seed}, ${app.font} ${app.size}: ${text}`);

    const view = await show(renderApp({ ...app, banner: 'Unsaved draft, not published' }));
    const values = app.rows.flatMap(({ amount, number }) => [amount, number]);
    for (const text of [...values, ...app.actions]) count('see, text is there', await see(view, text), true, text);
    for (const text of [
      ...values.flatMap(nearMisses).filter((each) => !values.includes(each)),
      'Saved',
      'saved draft',
      'Published',
    ])
      count('see, near miss', await see(view, text), false, text);
    for (const text of [...values, ...app.actions])
      count('notSee, text is there', await notSee(view, text), false, text);
    for (const text of MESSAGES) count('notSee, text is absent', await notSee(view, text), true, text);

    const faint = MESSAGES.map(
      (text, index) => `<span style="opacity:${[0.07, 0.1, 0.15, 0.25, 0.4][index]};margin-right:50px">${text}</span>`,
    );
    const withFaint = await show(renderApp(app).replace('</header>', `</header><section>${faint.join('')}</section>`));
    for (const text of MESSAGES) count('notSee, text is faint', await notSee(withFaint, text), false, text);

    const emptied = (content) => renderApp(app).replace(/<main>.*<\/main>/s, `<main>${content}</main>`);
    const skeleton = '<div style="height:18px;margin:22px;background:#8883"></div>'.repeat(9);
    const unready = {
      blank: '<body>',
      shell: emptied(''),
      skeleton: emptied(skeleton),
      notice: emptied('<p style="margin:200px">Loading…</p>'),
      wait: renderApp({ ...app, banner: 'Please wait...' }),
    };
    for (const [name, html] of Object.entries(unready))
      count('notSee, blank or loading', await notSee(await show(html), 'Error'), false, name);
    await page.close();
  }
  await Promise.all([reader.close(), browser.close()]);
  return [tally.table('Check')];
}
