import { createHash } from 'node:crypto';
import { formatDuration } from '../core/progress.ts';
import type { PlaybookUpdate } from '../playbook/write-back.ts';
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
import { Gallery } from './page/gallery.ts';
import { SCRIPT } from './page/script.ts';
import { screens, stepList } from './page/steps.ts';
import { STYLE } from './page/style.ts';
import { describeCalls, describeFailure, describeRun, describeUpdate } from './wording.ts';

/** Whatever a name or a model's reply holds, the page runs its own script alone and reaches no network. */
const POLICY = `default-src 'none'; img-src 'self' data: file:; style-src 'unsafe-inline'; script-src 'sha256-${createHash('sha256').update(SCRIPT).digest('base64')}'`;

/** One page, which holds its pictures from under `out`. */
export function renderHtml(result: RunResult, out: string): string {
  const rank = (test: TestResult): number =>
    failureOf(test) ? Number(test.status === 'error') : ({ passed: 3, skipped: 4 }[test.status as string] ?? 2);
  const gallery = new Gallery(out);
  const tests = result.tests.toSorted((a, b) => rank(a) - rank(b));
  const whys = new Map(tests.map((test) => [test, why(decidingAttempt(test), gallery)]));
  const updates = result.playbooks.filter(describeUpdate);
  const filters = STATUSES.map((status) => {
    const amount = tests.filter((test) => test.status === status).length;
    return (
      amount > 0 &&
      html`<label class="${status}"><input type="checkbox" value="${status}" checked> ${amount} ${status}</label>`
    );
  });
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width">
<title>Deskhand: ${describeRun(result)}</title>
<style>${STYLE}</style>
<h1 class="${result.exitCode === 0 ? 'passed' : 'failed'}">${describeRun(result)}</h1>
<small>Run ${result.runId}, started ${result.startedAt}. Keys: j and k for rows, n and p for tests, Enter to open, / to search, d for the theme.</small>
<nav>${filters}<input type="search" placeholder="Search names, steps and errors" aria-label="Search"><button id="theme">Light or dark</button></nav>
${result.errors.map((error) => html`<pre class="why">${describeFailure(error)}</pre>`)}
${result.warnings.map((warning) => html`<p class="warning">${warning}</p>`)}
${tests.map((test) => section(test, whys.get(test), result, gallery))}
${updates.length > 0 && html`<h2>${result.frozen ? 'Changes saved for review' : 'Changes to playbooks'}</h2>`}
${updates.map(change)}
${gallery.data}
<script>${new Markup(SCRIPT)}</script>
</html>`.source;
}

function section(test: TestResult, reason: Markup | undefined, result: RunResult, gallery: Gallery): Markup {
  const { status, name, file, line, durationMs, attempts, tags, skipReason } = test;
  const deciding = decidingAttempt(test);
  const attempt = (each: AttemptResult, index: number): Markup =>
    html`${attempts.length > 1 && html`<h3>Attempt ${index + 1}</h3>`}${each !== deciding && why(each, gallery)}${stepList(each.steps, gallery)}`;
  const healed = everyStep(deciding?.steps ?? []).filter((step) => step.status === 'healed');
  const repairs = result.playbooks.filter(
    (update) => update.diff && healed.some(({ steps }) => steps.some(({ position }) => position.file === update.file)),
  );
  const details = [...tags, `${file}:${line}`, formatDuration(durationMs), describeCalls([test])];
  return html`<details class="test" id="test-${test.id}" data-status="${status}" ${status !== 'passed' && 'open'}><summary><b class="${status}">${status}</b> ${name}<small>${details.join(' · ')}</small></summary>
${skipReason && html`<p>${skipReason}</p>`}${breaksFailOn(test, result.failOn) && html`<p class="failed">--fail-on does not allow this.</p>`}${reason}${repairs.map(change)}${attempts.map(attempt)}
${failureOf(test) && html`<details><summary>Bug report in Markdown</summary><button class="copy">Copy</button><pre>${bugReport(test, result)}</pre></details>`}
</details>`;
}

/** A check that stands alone fails because of the action before it, so that one's screen is shown too. */
function why(attempt: AttemptResult | undefined, gallery: Gallery): Markup | undefined {
  if (!attempt?.error) return undefined;
  const { error } = attempt;
  const steps = everyStep(attempt.steps);
  const index = steps.findIndex(({ status, text, after }) => status === 'failed' && text === error.step && after);
  const step = steps[index];
  const cause = steps.slice(0, index + 1).findLast(({ before }) => before);
  const after = step?.after && { ...step.after, file: error.screenshot ?? step.after.file };
  return html`<pre class="why">${describeFailure(error)}</pre>${step ? screens({ ...step, before: cause?.before, targets: cause?.targets ?? [], after }, gallery) : error.screenshot && gallery.figure('When it failed', { file: error.screenshot })}`;
}

function change(update: PlaybookUpdate): Markup {
  const lines = update.diff
    .split(/(?<=\n)/)
    .map((line) =>
      /^\+(?!\+\+)/.test(line) ? html`<ins>${line}</ins>` : /^-(?!--)/.test(line) ? html`<del>${line}</del>` : line,
    );
  return html`<p><code>${update.file}</code>: ${describeUpdate(update)}</p>${update.diff && html`<pre>${lines}</pre>`}`;
}
