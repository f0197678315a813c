import { join } from 'node:path';
import { loadSuiteToExtend, textOfStep } from '../../authoring/suite-file.ts';
import { asDeskhandError } from '../../core/errors.ts';
import { displayPath } from '../../core/files.ts';
import { count } from '../../core/names.ts';
import { describeCheck, describeStep } from '../../language/step-text.ts';
import { html, type Markup } from '../../report/markup.ts';
import { playbookChange } from '../../report/page/changes.ts';
import { failureView } from '../../report/page/failure.ts';
import { Gallery } from '../../report/page/gallery.ts';
import { stepList } from '../../report/page/steps.ts';
import type { Debugger } from '../debugger.ts';
import type { DraftTest } from '../recording/draft.ts';
import type { Suggestion } from '../review.ts';
import type { Studio } from '../studio.ts';

/** Gives the address at which the page may fetch a picture. */
export type AddressOf = (path: string) => string;

const button = (label: string, command: string, fields: object = {}, title = ''): Markup =>
  html`<button type="button" data-command="${command}" data-fields="${JSON.stringify(fields)}" ${title && html`aria-label="${title}" title="${title}"`}>${label}</button>`;

export const problemView = (error: unknown): Markup =>
  html`<pre class="why">${asDeskhandError(error).describe()}</pre>`;

export function statusPanel({ busyWith, notice, isRecording, isBehind }: Studio): Markup {
  if (busyWith) return html`<p class="busy">${busyWith}…</p>`;
  if (isBehind && !notice?.isProblem) return html`<p><small>Working out the last steps… You need not wait.</small></p>`;
  if (notice)
    return notice.isProblem ? html`<pre class="why">${notice.text}</pre>` : html`<p class="passed">${notice.text}</p>`;
  return html`<p><small>${isRecording ? 'Use the desktop. Each action becomes a step.' : 'Rest the pointer on the desktop to see what Deskhand sees.'}</small></p>`;
}

export function toolbarPanel({ file, isRecording }: Studio, suites: readonly string[]): Markup {
  const options = [...new Set([...suites, file])].map(
    (each) => html`<option value="${each}" ${each === file && 'selected'}>${displayPath(each)}</option>`,
  );
  const recording = isRecording
    ? html`<button type="button" class="recording" data-command="stop-recording">■ Stop recording</button>`
    : button('● Record', 'record');
  return html`<select data-command="open" aria-label="Suite">${options}</select>${button('New desktop', 'open')}${recording}`;
}

export function draftPanel({ draft, file }: Studio): Markup {
  if (draft.steps.length === 0)
    return html`<p><small>No step yet. Press Record, and use the desktop. To open your app, run a step such as <code>open: https://…</code> below.</small></p>`;
  const item = ({ id: number, step, problem }: DraftTest['steps'][number]): Markup => {
    const id = String(number);
    const checks = step.checks.map(
      (check, index) =>
        html`<li><code class="passed">${describeCheck(check)}</code>${button('×', 'remove-check', { id, index }, 'Remove this check')}</li>`,
    );
    return html`<li><details id="step-${id}"><summary><code>${step.action ? describeStep({ ...step, checks: [] }) : 'Check'}</code></summary>
<form data-command="edit" data-fields="${JSON.stringify({ id })}"><textarea name="text" aria-label="Step" rows="3">${textOfStep(step, file)}</textarea><button>Change</button>${button('Remove step', 'remove', { id })}</form></details>
<ul class="checks">${checks}</ul>${problem && html`<p class="warning">${problem}</p>`}</li>`;
  };
  return html`<ol class="draft">${draft.steps.map(item)}</ol>`;
}

export async function testsPanel({ file }: Studio): Promise<Markup> {
  const { tests } = await loadSuiteToExtend(file);
  const items = tests.map(
    ({ name }) =>
      html`<li><span>${name}</span>${button('Run', 'run', { name }, `Run ${name}`)}${button('Step through', 'debug', { name }, `Step through ${name}`)}</li>`,
  );
  return items.length > 0
    ? html`<ul class="tests">${items}</ul>`
    : html`<p><small>${displayPath(file)} has no test yet.</small></p>`;
}

export function runPanel(running: Debugger | undefined, addressOf: AddressOf): Markup {
  if (!running) return html``;
  const { records, failure, attempt, test, state, verdict } = running;
  const gallery = new Gallery('', (file) => addressOf(join(attempt.options.out, file)));
  const outcome = state === 'ended' ? verdict : state;
  return html`<h3>${test.name}: <b class="${outcome}">${outcome}</b></h3>${stepList(records, gallery)}${failureView({ error: failure, steps: records.slice(-1) }, gallery)}`;
}

/** Apart from the steps that have run, so that a new picture does not undo an edit. */
export function controlsPanel(running: Debugger | undefined, file: string): Markup {
  if (!running || running.state === 'ended') return html``;
  const [next, ...later] = running.plan.slice(running.next);
  const rest = html`<ol start="${running.next + 2}" class="skipped">${later.map(({ step }) => html`<li><code>${describeStep(step)}</code></li>`)}</ol>`;
  if (running.state === 'running' || !next)
    return html`<p class="buttons">${button('Pause', 'pause')}${button('Stop', 'stop')}</p>${rest}`;
  return html`<form data-command="step"><label>Next step${next.hook && `, of ${next.hook}`}. An edit is only tried, and not saved.
<textarea name="text" rows="3">${textOfStep(next.step, file)}</textarea></label><button>Step</button>${button('Continue', 'continue')}${button('Skip', 'skip')}${button('Stop', 'stop')}</form>${rest}`;
}

export function reviewPanel(suggestions: readonly Suggestion[], out: string, addressOf: AddressOf): Markup {
  const gallery = new Gallery('', addressOf);
  const item = ({ id, title, update, pictures }: Suggestion): Markup => {
    const marks = { differences: pictures?.differences };
    const figures = pictures && [
      pictures.old && gallery.figure('Baseline', pictures.old, marks),
      gallery.figure('Proposed', pictures.proposed, marks),
    ];
    return html`<section class="test"><h3>${title}</h3>${update && playbookChange(update)}${figures && html`<div class="screens">${figures}</div>`}<p class="buttons">${button('Accept', 'accept', { id })}${button('Reject', 'reject', { id })}</p></section>`;
  };
  return html`<p>${count(suggestions.length, 'proposal')} from the run under <code>${displayPath(out)}</code>. ${suggestions.length > 0 && 'Accept one only if the app is right as it shows.'}</p>${suggestions.map(item)}`;
}
