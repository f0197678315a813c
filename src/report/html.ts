import { createHash } from 'node:crypto';
import { formatDuration } from '../core/progress.ts';
import {
  breaksFailOn,
  decidingAttempt,
  everyStep,
  failureOf,
  STATUSES,
  type AttemptResult,
  type RunResult,
  type TestResult,
} from '../runner/results.ts';
import { bugReport } from './bug.ts';
import { html, Markup } from './markup.ts';
import { playbookChange } from './page/changes.ts';
import { failureView } from './page/failure.ts';
import { Gallery } from './page/gallery.ts';
import { browserScript } from './page/scripts.ts';
import { stepList } from './page/steps.ts';
import { STYLE } from './page/style.ts';
import { describeTrend } from './trend.ts';
import { describeAttempt, describeCalls, describeFailure, describeRun, describeUpdate } from './wording.ts';

const OWN_FILE = /^[a-z0-9-]+\/files\/[^/]+$/;

/** One page, which holds its pictures from under `out`. */
export function renderHtml(result: RunResult, out: string): string {
  const rank = (test: TestResult): number =>
    failureOf(test) ? Number(test.status === 'error') : ({ passed: 3, skipped: 4 }[test.status as string] ?? 2);
  const gallery = new Gallery(out);
  const tests = result.tests.toSorted((a, b) => rank(a) - rank(b));
  const whys = new Map(tests.map((test) => [test, failureView(decidingAttempt(test), gallery)]));
  const updates = result.playbooks.filter(describeUpdate);
  const filters = STATUSES.map((status) => {
    const amount = tests.filter((test) => test.status === status).length;
    return (
      amount > 0 &&
      html`<label class="${status}"><input type="checkbox" value="${status}" checked> <span>${amount}</span> ${status}</label>`
    );
  });
  const scripts = [browserScript('pictures'), browserScript('report')];
  const hashes = scripts.map((script) => `'sha256-${createHash('sha256').update(script).digest('base64')}'`);
  // Whatever a name or a model's reply holds, the page runs its own scripts alone and reaches no network.
  const policy = `default-src 'none'; img-src 'self' data: file:; style-src 'unsafe-inline'; script-src ${hashes.join(' ')}`;
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width">
<title>Deskhand: ${describeRun(result)}</title>
<style>${STYLE}</style>
<h1 class="${result.exitCode === 0 ? 'passed' : 'failed'}">${describeRun(result)}</h1>
<small>Run ${result.runId}, started <time datetime="${result.startedAt}">${result.startedAt}</time>. Keys: j and k for rows, n and p for tests, Enter to open, / to search, Escape to show all, d for the theme.</small>
${failureList(tests)}
<nav class="filters">${filters}<input type="search" placeholder="Search names, steps and errors" aria-label="Search"><output></output><button id="theme">Light or dark</button></nav>
${result.errors.map((error) => html`<pre class="why">${describeFailure(error)}</pre>`)}
${result.warnings.map((warning) => html`<p class="warning">${warning}</p>`)}
${tests.map((test) => section(test, whys.get(test), result, gallery))}
${updates.length > 0 && html`<h2>${result.frozen ? 'Changes saved for review' : 'Changes to playbooks'}</h2>`}
${updates.map(playbookChange)}
${gallery.data}
${scripts.map((script) => html`<script type="module">${new Markup(script)}</script>`)}
</html>`.source;
}

function failureList(tests: readonly TestResult[]): Markup | false {
  const items = tests.filter(failureOf).map((test) => {
    const [reason] = failureOf(test)!.message.split('\n');
    return html`<li><b class="${test.status}">${test.status}</b> <a href="#test-${test.id}">${test.name}</a> <i>${describeTrend(test.history)}</i> <small>${reason}</small></li>`;
  });
  return items.length > 0 && html`<ol class="failures">${items}</ol>`;
}

function section(test: TestResult, reason: Markup | undefined, result: RunResult, gallery: Gallery): Markup {
  const { id, status, name, file, line, durationMs, attempts, tags, skipReason } = test;
  const deciding = decidingAttempt(test);
  // The one that decides comes first, under its failure. The others follow in the order in which they ran.
  const title = (each: AttemptResult): Markup =>
    html`${describeAttempt(test, each)}: <b class="${each.status}">${each.status}</b>`;
  const others = attempts
    .filter((each) => each !== deciding)
    .map(
      (each) =>
        html`<details class="attempt" ${status === 'flaky' && 'open'}><summary>${title(each)}</summary>${failureView(each, gallery)}${stepList(each.steps, gallery)}</details>`,
    );
  const healed = everyStep(deciding?.steps ?? []).filter((step) => step.status === 'healed');
  const repairs = result.playbooks.filter(
    (update) => update.diff && healed.some(({ steps }) => steps.some(({ position }) => position.file === update.file)),
  );
  const details = [
    describeTrend(test.history),
    ...tags,
    `${file}:${line}`,
    formatDuration(durationMs),
    describeCalls([test]),
  ].filter(Boolean);
  return html`<details class="test" id="test-${id}" data-status="${status}" ${status !== 'passed' && 'open'}><summary><b class="${status}">${status}</b> ${name}<small>${details.join(' · ')} · <a href="#test-${id}">link</a></small></summary>
${skipReason && html`<p>${skipReason}</p>`}${breaksFailOn(test, result.failOn) && html`<p class="failed">--fail-on does not allow this.</p>`}${others.length > 0 && html`<h3>${title(deciding!)}, which decides</h3>`}${reason}${repairs.map(playbookChange)}${dataOf(test)}${stepList(deciding?.steps ?? [], gallery)}${others}
${failureOf(test) && html`<details><summary>Bug report in Markdown</summary><button class="copy">Copy</button><pre>${bugReport(test, result)}</pre></details>`}
</details>`;
}

/** What went into the test, and what came out. */
function dataOf(test: TestResult): Markup | false {
  const pairs = (values: object = {}): Markup[] =>
    Object.entries(values).map(([name, value]) => html`<code>${name} = ${JSON.stringify(value)}</code><br>`);
  const files = everyStep(decidingAttempt(test)?.steps ?? []).flatMap(({ file }) =>
    file && OWN_FILE.test(file) ? file : [],
  );
  const links = [...new Set(files)].map(
    (file) =>
      html`<a href="${file.split('/').map(encodeURIComponent).join('/')}" download>${file.split('/').at(-1)}</a><br>`,
  );
  const rows = Object.entries({ Variables: pairs(test.vars), Extracted: pairs(test.values), 'Saved files': links })
    .filter(([, items]) => items.length > 0)
    .map(([title, items]) => html`<dt>${title}</dt><dd>${items}</dd>`);
  return rows.length > 0 && html`<dl>${rows}</dl>`;
}
