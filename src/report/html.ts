import type { StepRecord } from '../agent/trace.ts';
import { formatPosition } from '../core/errors.ts';
import { formatDuration } from '../core/progress.ts';
import type { PlaybookUpdate } from '../playbook/write-back.ts';
import { isGreen, type AttemptResult, type Failure, type RunResult, type TestResult } from '../runner/results.ts';
import { html, Markup } from './markup.ts';
import { describeCalls, describeFailure, describeMeans, describeRun, describeUpdate } from './wording.ts';

const STYLE = new Markup(`
:root { color-scheme: light dark; --good: light-dark(#1a7f37, #56d364); --bad: light-dark(#c22, #ff7b72); --warn: light-dark(#8a5a00, #e3b341); --dim: light-dark(#59636e, #9aa4af) }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.4rem; margin-bottom: 0 } h2, h3 { font-size: 1.05rem }
details { border: 1px solid #8885; border-radius: 6px; padding: .5rem 1rem; margin: .6rem 0 } summary { cursor: pointer }
pre { background: #8881; padding: .7rem; white-space: pre-wrap; overflow-wrap: anywhere } code, pre { font: 13px/1.5 ui-monospace, monospace }
ol { padding-left: 1.6rem } li p { margin: 0 } small, .skipped { color: var(--dim) }
.passed, ins { color: var(--good) } .healed, .flaky, .warning { color: var(--warn) } .failed, .blocked, .uncertain, .error, del { color: var(--bad) }
ins, del { text-decoration: none } .screen { position: relative; display: inline-block } .screen img { display: block; max-width: 100%; outline: 1px solid #8885 }
.screen svg { position: absolute; inset: 0; fill: none; stroke: #e0f; stroke-width: 3 }`);

/** One page that needs no network and runs no script. Screenshots are linked from beside it. */
export function renderHtml(result: RunResult): string {
  const rank = ({ status }: TestResult): number =>
    status === 'skipped' ? 3 : status === 'passed' ? 2 : Number(isGreen(status));
  const updates = result.playbooks.filter(describeUpdate);
  return html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width" />
      <title>Deskhand: ${describeRun(result)}</title>
      <style>${STYLE}</style>
      <h1 class="${result.exitCode === 0 ? 'passed' : 'failed'}">${describeRun(result)}</h1>
      <small>Run ${result.runId}, started ${result.startedAt}</small>
      ${result.errors.map(failure)} ${result.warnings.map((warning) => html`<p class="warning">${warning}</p>`)}
      ${result.tests.toSorted((a, b) => rank(a) - rank(b)).map(test)}
      ${updates.length > 0 && html`<h2>${result.frozen ? 'Changes saved for review' : 'Changes to playbooks'}</h2>`} ${updates.map(update)}
    </html>`.source;
}

function test(each: TestResult): Markup {
  const { status, name, file, line, durationMs, attempts } = each;
  const attempt = ({ error, steps }: AttemptResult, index: number): Markup =>
    html`${attempts.length > 1 && html`<h3>Attempt ${index + 1}</h3>`}${error && failure(error)}${list(steps)}`;
  return html`<details ${status !== 'passed' && 'open'}>
    <summary><b class="${status}">${status}</b> ${name} <small>${file}:${line}, ${formatDuration(durationMs)}, ${describeCalls([each])}</small></summary>
    ${attempts.map(attempt)}
  </details>`;
}

function failure(each: Failure): Markup {
  const { screenshot, differences = [], candidate } = each;
  const boxes = differences.map(
    ({ x, y, width, height }) => html`<rect x="${x - 3}" y="${y - 3}" width="${width + 6}" height="${height + 6}" />`,
  );
  const overlay =
    candidate &&
    html`<svg viewBox="0 0 ${candidate.key.width} ${candidate.key.height}" aria-label="Differences from the baseline">${boxes}</svg>`;
  return html`<pre>${describeFailure(each)}</pre>
    ${screenshot && html`<a class="screen" href="${screenshot}"><img src="${screenshot}" alt="The screen when the step failed" loading="lazy" />${overlay}</a>`}`;
}

function list(steps: readonly StepRecord[]): Markup | false {
  const item = (step: StepRecord): Markup =>
    html`<li>
      <span class="${step.status}">${step.status}</span> <code>${step.text}</code>
      <small>${[step.hook, describeMeans(step), formatDuration(step.durationMs), formatPosition(step.position)].filter(Boolean).join(', ')}</small>
      ${step.thought && html`<p><i>${step.thought}</i></p>`} ${step.notes.map((note) => html`<p><small>${note}</small></p>`)}
      ${step.warnings.map((warning) => html`<p class="warning">${warning}</p>`)} ${list(step.steps)}
    </li>`;
  return steps.length > 0 && html`<ol>${steps.map(item)}</ol>`;
}

function update(each: PlaybookUpdate): Markup {
  const lines = each.diff
    .split(/(?<=\n)/)
    .map((line) =>
      /^\+(?!\+\+)/.test(line) ? html`<ins>${line}</ins>` : /^-(?!--)/.test(line) ? html`<del>${line}</del>` : line,
    );
  return html`<p><code>${each.file}</code>: ${describeUpdate(each)}</p>
    ${each.diff && html`<pre>${lines}</pre>`}`;
}
