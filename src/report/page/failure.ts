import type { StepRecord } from '../../engine/trace/record.ts';
import { everyStep, type AttemptResult } from '../../runner/results.ts';
import { html, type Markup } from '../markup.ts';
import { describeFailure } from '../wording.ts';
import type { Gallery } from './gallery.ts';
import { screens } from './steps.ts';

/** The message, and the screens that explain it. */
export function failureView(
  attempt: Pick<AttemptResult, 'error' | 'steps'> | undefined,
  gallery: Gallery,
): Markup | undefined {
  if (!attempt?.error) return undefined;
  const { error } = attempt;
  const steps = everyStep(attempt.steps);
  const index = steps.findIndex(({ status, text, after }) => status === 'failed' && text === error.step && after);
  const step = steps[index];
  const message = html`<pre class="why">${describeFailure(error)}</pre>`;
  if (!step) return html`${message}${error.screenshot && gallery.figure('When it failed', { file: error.screenshot })}`;
  const shown: StepRecord = { ...step, after: { ...step.after!, file: error.screenshot ?? step.after!.file } };
  // A check that stands alone fails because of the action before it. A target that is missing does not.
  const cause = !step.before && error.code === 'CHECK_FAILED' && steps.slice(0, index).findLast(({ before }) => before);
  return html`${message}${screens(shown, gallery, cause || undefined)}`;
}
