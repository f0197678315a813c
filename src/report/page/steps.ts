import { formatPosition } from '../../core/errors.ts';
import { centre, formatPoint } from '../../core/geometry.ts';
import { formatDuration } from '../../core/progress.ts';
import type { StepRecord } from '../../engine/trace/record.ts';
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

/** `cause` is the earlier step whose action this one checks. */
export function screens(step: StepRecord, gallery: Gallery, cause?: StepRecord): Markup {
  const { after, comparison, checks, status, rivals } = step;
  const marks = { differences: comparison?.differences, evidence: checks.flatMap(({ box }) => box ?? []), rivals };
  const outcome = comparison ? 'Actual' : status === 'failed' ? 'When it failed' : 'After';
  const result = after && gallery.figure(rivals ? `${outcome}, with ${rivals.length} matches` : outcome, after, marks);
  const baseline = comparison && gallery.figure('Baseline', comparison.baseline, { differences: marks.differences });
  const inputs = inputScreens(cause ?? step, cause ? `Before the earlier step ${cause.text}` : 'Before', gallery);
  return html`<div class="screens">${comparison ? [baseline, result, inputs] : [inputs, result]}</div>`;
}

/** Each click is drawn on the screen that it was aimed at. */
function inputScreens({ before, targets }: StepRecord, caption: string, gallery: Gallery): (Markup | false)[] {
  const pictures = targets.length > 0 ? targets.map(({ on }) => on ?? before) : [before];
  const distinct = new Map(pictures.flatMap((picture) => (picture ? [[picture.file, picture] as const] : [])));
  return [...distinct.values()].map((picture, at) => {
    const clicks = targets.filter((_, index) => pictures[index]?.file === picture.file).map(({ point }) => point);
    return gallery.figure(at === 0 ? caption : `Click ${at + 1}`, picture, { clicks });
  });
}

function describeEvidence({ text, by, on, box, turnedTrue }: StepRecord['checks'][number]): string {
  const grounds = on ? `: ${on}` : box ? `, at ${formatPoint(centre(box))}` : '';
  return `${text} ${turnedTrue ? 'turned true' : 'held'}. Decided by the ${by}${grounds}`;
}
