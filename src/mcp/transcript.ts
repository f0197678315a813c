import { warningOfResult } from '../authoring/unchecked.ts';
import { DeskhandError } from '../core/errors.ts';
import { count } from '../core/names.ts';
import { syntaxOf } from '../language/actions.ts';
import { describeAction } from '../language/step-text.ts';
import { isReadOnly, templatesOf, type Step } from '../language/step.ts';
import { variablesIn } from '../language/variables.ts';

interface PassedStep {
  /** Counted from 1 since the last save. */
  number: number;
  step: Step;
  hasWarning: boolean;
  /** The number of the step whose check turned true after this action. */
  provenBy?: number;
}

/** The steps to save, and what there is to say about them. */
export interface Selection {
  steps: Step[];
  secrets: string[];
  warnings: string[];
  /** None of them drew a warning, which "strict" would make a failure. */
  isStrict: boolean;
  /** A check turned true after the last action. */
  endsProven: boolean;
  /** They began on a new desktop, and not where the steps that were last saved had ended. */
  startsClean: boolean;
}

/** These only lead up to another action, or read their own value back. */
const needsNoCheck = ({ action }: Step): boolean =>
  ['fill', 'select', 'deselect', 'slide', 'check', 'uncheck', 'hover', 'scroll'].includes(action!.kind) ||
  ['guest', 'host'].includes(syntaxOf(action!).by);

/** The steps that have passed since the last save. */
export class Transcript {
  private passed: PassedStep[] = [];
  /** What happened to the app between them that a replay will lack. */
  private gaps: string[] = [];
  private lastAction: PassedStep | undefined;
  private startsClean = true;

  /** `isProven`: a check has turned true since the last input. Returns the step's number. */
  add(step: Step, hasWarning: boolean, isProven: boolean): number {
    const entry: PassedStep = { number: this.passed.length + 1, step, hasWarning };
    this.passed.push(entry);
    if (!isReadOnly(step)) this.lastAction = entry;
    if (isProven && this.lastAction) this.lastAction.provenBy ??= entry.number;
    return entry.number;
  }

  noteGap(what: string): void {
    this.lastAction = undefined;
    this.gaps.push(`${this.isEmpty ? 'Before step 1' : `After step ${this.passed.length}`}, ${what}`);
  }

  get isEmpty(): boolean {
    return this.passed.length === 0;
  }

  clear(why: 'saved' | 'restarted'): void {
    this.startsClean = why === 'restarted';
    this.passed = [];
    this.gaps = [];
    this.lastAction = undefined;
  }

  select(skipped: readonly number[], allSecrets: readonly string[]): Selection {
    const unknown = skipped.find((number) => number > this.passed.length);
    if (unknown)
      throw new DeskhandError(
        'BAD_OPTION',
        `There is no step ${unknown}: ${count(this.passed.length, 'step')} passed since the last save.`,
      );
    const kept = this.passed.filter(({ number }) => !skipped.includes(number));
    if (kept.length === 0)
      throw new DeskhandError('BAD_OPTION', 'No step has passed since the last save. Run some with "step".');
    const steps = kept.map(({ step }) => step);
    const actions = kept.filter(({ step }) => !isReadOnly(step));
    const isProven = ({ provenBy }: PassedStep): boolean => provenBy !== undefined && !skipped.includes(provenBy);
    const named = steps.flatMap((step) => templatesOf(step).typed).flatMap(variablesIn);
    const secrets = allSecrets.filter((name) => named.includes(name));
    const unchecked = actions.filter(
      (each) => !isProven(each) && (!needsNoCheck(each.step) || each === actions.at(-1)),
    );
    const warnings = [
      ...unchecked.map(
        ({ number, step }) =>
          `Nothing checks step ${number} (${describeAction(step.action)}): no check turned true between it and the next action.`,
      ),
      warningOfResult(steps, secrets) ?? [],
      ...this.gaps,
    ].flat();
    return {
      steps,
      secrets,
      warnings,
      isStrict: !kept.some(({ hasWarning }) => hasWarning),
      endsProven: actions.length > 0 && isProven(actions.at(-1)!),
      startsClean: this.startsClean,
    };
  }
}
