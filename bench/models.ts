// How often real models are right, on screens with known answers.
import { contains } from '../src/core/geometry.ts';
import { Progress } from '../src/core/progress.ts';
import { Secrets } from '../src/core/secrets.ts';
import { createModels } from '../src/models/model.ts';
import { pointAt } from '../src/models/navigator.ts';
import { judge } from '../src/models/verifier.ts';
import { loadModelsConfig } from '../src/runner/project.ts';
import { askVerifier } from '../src/baseline/second-opinion.ts';
import { createReader } from '../src/reader/readers.ts';
import { boxesOf, capture, launchBrowser, openPage } from './lib/browser.ts';
import { scenesInFolder } from './lib/folder-scenes.ts';
import { ambientFor, describeApp, renderApp } from './lib/pages.ts';
import { median, Tally, viewOf } from './lib/tally.ts';

/** A true and a false statement about a page. None quotes a text, or the reader would decide it. */
const STATEMENTS = [
  ({ rows: [row] }, isTrue) =>
    `The invoice of ${row.name} is ${isTrue ? row.state : row.state === 'Paid' ? 'Void' : 'Paid'}`,
  ({ rows: [, row] }, isTrue) =>
    `The total for ${row.name} is ${row.amount.replace(/\d$/, (digit) => (isTrue ? digit : (+digit + 5) % 10))}`,
  ({ options: [box] }, isTrue) => `The checkbox ${box.label} is ${box.checked === isTrue ? 'ticked' : 'empty'}`,
  (_, isTrue) => (isTrue ? 'A table lists several invoices' : 'A dialog says that the session has expired'),
];
const spread = (items, amount) =>
  items.filter((_, at) => Math.floor((at * amount) / items.length) < Math.floor(((at + 1) * amount) / items.length));

export async function run({ folder, models: file, sample = 40 }) {
  if (!file) throw new Error('Give --models FILE.');
  const { navigator, verifier } = createModels(await loadModelsConfig(file), new Secrets([], {}));
  const browser = await launchBrowser();
  const page = await openPage(browser);
  const tables = [];
  if (navigator) tables.push(await grounding(navigator, spread(await labelsOf(folder, page), sample)));
  if (verifier) tables.push(await verdicts(verifier, page, Math.ceil(sample / 2)));
  await browser.close();
  return tables;
}

async function labelsOf(folder, page) {
  const found = [];
  for await (const { good, labels } of scenesInFolder(folder))
    found.push(...labels.map((label) => ({ ...label, frame: good[0] })));
  for (let seed = 1; !folder && seed <= 8; seed++) {
    await page.setContent(renderApp(describeApp(seed)));
    const frame = await capture(page);
    found.push(...(await boxesOf(page, 'nav .label, button')).map((label) => ({ ...label, frame })));
  }
  return found;
}

async function grounding(navigator, labels) {
  const [tally, times] = [new Tally(), []];
  for (const { text, box, frame } of labels) {
    const [start, calls] = [performance.now(), navigator.calls];
    const point = await pointAt(navigator, `"${text}"`, frame, new Progress()).catch((error) => {
      if (error.code !== 'MODEL_REPLY_UNUSABLE') throw error;
      return error;
    });
    times.push((performance.now() - start) / (navigator.calls - calls));
    const isHit = !!point && contains(box, point);
    tally.count(
      navigator.config.model,
      'Hit',
      isHit,
      !isHit && `"${text}": ${point?.message ?? JSON.stringify(point)}`,
    );
    tally.count(navigator.config.model, 'Unusable reply', point instanceof Error);
  }
  console.log(`A call to the navigator takes ${Math.round(median(times))} ms (median).`);
  return tally.table('Navigator');
}

async function verdicts(verifier, page, pages) {
  const [tally, reader] = [new Tally(), createReader()];
  for (let seed = 1; seed <= pages; seed++) {
    const [app, frames] = [describeApp(seed), []];
    for (const visit of [0, 1]) {
      await page.setContent(renderApp({ ...app, ambient: ambientFor(100 * seed + visit) }));
      frames.push(await capture(page));
    }
    for (const isTrue of [true, false]) {
      const [row, statement] = [`${isTrue} statements`, STATEMENTS[seed % STATEMENTS.length](app, isTrue)];
      const claim = { statement, values: {}, ignore: [] };
      const calls = verifier.calls;
      const { kind, reason } = await askVerifier(verifier, viewOf(frames[0], reader), claim, []);
      const holds = kind === 'holds';
      // It is asked a second time only if it passed the first.
      const passedAtFirst = verifier.calls - calls > 1;
      const again = await judge(verifier, { statement, frame: frames[1], framing: 'plain' }, new Progress());
      tally.count(row, 'Passed on one look', passedAtFirst);
      tally.count(row, 'Passed as `expect` does', holds, holds !== isTrue && `${statement}: ${reason ?? 'passed'}`);
      tally.count(
        'all statements',
        'Verdict changed with the clock and adverts',
        passedAtFirst !== (again.verdict === 'pass'),
      );
    }
  }
  await reader.close();
  return tally.table(`Verifier ${verifier.config.model}`);
}
