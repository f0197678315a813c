import type { StepRecord } from '../../agent/trace/record.ts';
import { formatPosition } from '../../core/errors.ts';
import { centre, formatPoint } from '../../core/geometry.ts';
import { formatDuration } from '../../core/progress.ts';
import { html, type Markup } from '../markup.ts';
import { describeMeans } from '../wording.ts';
import type { Gallery } from './gallery.ts';

const MARKS = { passed: '✓', healed: '~', skipped: '–', failed: '✗' };

/** The flows that lead to a failure or a repair are open. */
export function stepList(steps: readonly StepRecord[], gallery: Gallery): Markup | false {
  const item = (step: StepRecord): Markup => {
    const { status, text, hook, durationMs, position, thought, checks, values = {}, notes, warnings } = step;
    const details = [hook, describeMeans(step), formatDuration(durationMs), formatPosition(position)].filter(Boolean);
    const isOpen = status === 'healed' || warnings.length > 0 || (status === 'failed' && step.steps.length > 0);
    const remarks = [
      ...checks.map(describeEvidence),
      ...Object.entries(values).map(([name, value]) => `${name} = ${JSON.stringify(value)}`),
      ...notes,
    ];
    return html`<li><details ${isOpen && 'open'}><summary><b class="${status}" title="${status}">${MARKS[status]}</b> <code>${text}</code><small>${details.join(' · ')}</small></summary>${
      thought && html`<p>The model thought: <i>${thought}</i></p>`
    }${remarks.map((remark) => html`<p><small>${remark}</small></p>`)}${warnings.map((warning) => html`<p class="warning">${warning}</p>`)}${screens(step, gallery)}${stepList(step.steps, gallery)}</details></li>`;
  };
  return steps.length > 0 && html`<ol>${steps.map(item)}</ol>`;
}

export function screens({ before, after, comparison, targets, checks, status }: StepRecord, gallery: Gallery): Markup {
  const [clicks, evidence] = [targets.map(({ point }) => point), checks.flatMap(({ box }) => box ?? [])];
  const differences = comparison?.differences;
  const figures = [
    comparison && gallery.figure('Baseline', comparison.baseline, { differences }),
    !comparison && before && gallery.figure('Before', before, { clicks }),
    after &&
      gallery.figure(comparison ? 'Actual' : status === 'failed' ? 'When it failed' : 'After', after, {
        differences,
        evidence,
      }),
    comparison && before && gallery.figure('Before', before, { clicks }),
  ];
  return html`<div class="screens">${figures}</div>`;
}

function describeEvidence({ text, by, on, box, turnedTrue }: StepRecord['checks'][number]): string {
  const grounds = on ? `: ${on}` : box ? `, at ${formatPoint(centre(box))}` : '';
  return `${text} ${turnedTrue ? 'turned true' : 'held'}. Decided by the ${by}${grounds}`;
}
