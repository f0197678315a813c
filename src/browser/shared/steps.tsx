import type { JSX } from 'preact';
import { useContext, useState } from 'preact/hooks';
import type { FailureView, ScreensView, StepView } from '../../report/view/types.ts';
import { Comparison } from './comparison.tsx';
import { Figures } from './figures.tsx';
import { Icon } from './icon.tsx';
import { Source } from './source.tsx';
import { StatusIcon } from './status.tsx';
import { Marked, Sought, Yaml } from './text.tsx';

/** What a search goes through in a step and in those inside it. Its place and its means are no part of that. */
export const textsOfStep = (step: StepView): string[] => [
  step.text,
  ...step.remarks.slice(1),
  ...step.warnings,
  ...(step.thought ? [step.thought] : []),
  ...step.steps.flatMap(textsOfStep),
];

export function Screens({ screens }: { screens: ScreensView }): JSX.Element {
  return (
    <>
      {screens.comparison && <Comparison comparison={screens.comparison} />}
      <Figures figures={screens.figures} />
    </>
  );
}

export function StepList({ steps }: { steps: readonly StepView[] }): JSX.Element {
  return (
    <ol class="steps">
      {steps.map((step, index) => (
        <StepRow key={index} step={step} />
      ))}
    </ol>
  );
}

/** It starts open if it leads to a failure, a repair, a warning, or what is being searched for. */
function StepRow({ step }: { step: StepView }): JSX.Element {
  const { status, text, hook, duration, remarks, warnings, thought, steps } = step;
  const sought = useContext(Sought);
  const [choice, setChoice] = useState<boolean>();
  const hidesMatch =
    !!sought &&
    textsOfStep(step)
      .slice(1)
      .some((each) => sought.test(each));
  const isOpen =
    choice ?? (hidesMatch || status === 'healed' || warnings.length > 0 || (status === 'failed' && steps.length > 0));
  return (
    <li class={status}>
      <button type="button" class="step-row" aria-expanded={isOpen} onClick={() => setChoice(!isOpen)}>
        <Icon name="chevron" />
        <StatusIcon status={status} />
        <code>
          <Yaml text={text} />
        </code>
        {hook && <span class="badge dim">{hook}</span>}
        <span class="duration">{duration}</span>
      </button>
      {isOpen && (
        <div class="step-detail">
          {thought && (
            <p>
              The model thought:{' '}
              <i>
                <Marked text={thought} />
              </i>
            </p>
          )}
          {remarks.map((remark) => (
            <p class="dim">
              <Marked text={remark} />
            </p>
          ))}
          {warnings.map((warning) => (
            <p class="note warn">
              <Marked text={warning} />
            </p>
          ))}
          {steps.length > 0 ? <StepList steps={steps} /> : <Screens screens={step} />}
          {steps.length > 0 && step.comparison && <Comparison comparison={step.comparison} />}
        </div>
      )}
    </li>
  );
}

/** Where it failed, why, and the lines around that. */
export function FailureCard({ failure: { place, step, message, source } }: { failure: FailureView }): JSX.Element {
  return (
    <section class="failure">
      <div class="why">
        {step && (
          <code class="failed-step">
            <Yaml text={step} />
          </code>
        )}
        <pre>
          <Marked text={message} />
        </pre>
        {place && <span class="dim">{place}</span>}
      </div>
      {source && <Source {...source} marks={[{ firstLine: source.line, lastLine: source.line, kind: 'failed' }]} />}
    </section>
  );
}
