import { fingerprint } from '../core/names.ts';
import { isFlow } from '../language/actions.ts';
import { goalKey, type Flow } from '../language/playbook.ts';
import { stepLines } from '../language/step-text.ts';
import { personsChecks } from './own-checks.ts';

export interface Score {
  confidence: number;
  streak: number;
}

export const NEW_FLOW: Score = { confidence: 0.5, streak: 1 };
export const MIN_REPLAY_CONFIDENCE = 0.3; // A new flow survives one failure, and not two.
const FULL_STREAK = 3; // Successes in a row, from which on each one raises the confidence.
const CONFIDENCE_STEPS = { success: 0.15, failure: 0.2 }; // Two failures demote a new flow to a hint.

export function scoreOf({ confidence = NEW_FLOW.confidence, streak = 0 }: Flow): Score {
  return { confidence, streak };
}

export function afterRun({ confidence, streak }: Score, success: boolean): Score {
  const rounded = (value: number): number => Math.min(1, Math.max(0, Math.round(value * 100) / 100));
  if (!success) return { confidence: rounded(confidence - CONFIDENCE_STEPS.failure), streak: 0 };
  return {
    confidence: rounded(confidence + (streak + 1 >= FULL_STREAK ? CONFIDENCE_STEPS.success : 0)),
    streak: Math.min(FULL_STREAK, streak + 1),
  };
}

/** Comments, quoting and layout do not change it. `folder` holds the playbook. */
export function flowFingerprint(flow: Pick<Flow, 'goal' | 'steps'>, folder: string): string {
  return linesFingerprint(
    flow.goal,
    flow.steps.map((step) => stepLines(step, folder)),
  );
}

export function linesFingerprint(goal: string, steps: readonly string[][]): string {
  // The letter keeps YAML readers from taking it for a number.
  return `h${fingerprint([goalKey(goal), steps], 7)}`;
}

/** Otherwise the flow is only a hint to the navigator. */
export function isReplayed(flow: Flow, folder: string, run: { frozen: boolean; hasNavigator: boolean }): boolean {
  const editedByAPerson = flow.ran !== flowFingerprint(flow, folder);
  // As a hint, an irreversible step would lose its guard. One may also lie in a flow that this one calls.
  const isGuarded = flow.steps.some(({ action, irreversible }) => irreversible || isFlow(action));
  const isTrusted = scoreOf(flow).confidence >= MIN_REPLAY_CONFIDENCE || flow.locked === true || editedByAPerson;
  // A check that keeps failing is what a bug looks like.
  return isGuarded || personsChecks(flow).length > 0 || isTrusted || run.frozen || !run.hasNavigator;
}
