import type { Check } from '../../language/step.ts';
import type { StepContext } from '../context.ts';
import { refuse } from '../gate/gate.ts';
import { StepChecks } from './step-checks.ts';

/** A step's `requires`. Only the present screen counts, and it proves nothing about any action. */
export class Requirement {
  private readonly checks: StepChecks;

  constructor(
    private readonly context: StepContext,
    written: readonly Check[],
  ) {
    this.checks = new StepChecks({ ...context, presentOnly: true }, written);
  }

  async await(timeoutMs = this.context.timeoutMs): Promise<void> {
    const unmet = await this.checks.firstUnmet(timeoutMs);
    if (unmet) refuse('requires', `${unmet}\nThe action was not sent.`);
  }

  /** Once more, on a fresh frame, when the target has been found. */
  confirm(): Promise<void> {
    return this.await(0);
  }
}
